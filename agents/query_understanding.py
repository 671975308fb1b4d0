"""QueryUnderstanding: what kind of request this is, what it asks, and other words for it."""

from ..services.questions.intent import intent_of
from ..services.stages.understanding import refine_queries, understand_question
from .base import PlanAgent, job
from .terms import Atom, Fact


class QueryUnderstanding(PlanAgent):
    role = "query_understanding"

    @job
    async def classify(self) -> Fact:
        return Fact("classified", Atom(intent_of(self.run.manifest.question)))

    @job
    async def understand(self, vocabulary: str) -> Fact:
        await understand_question(self.run, with_synonyms=vocabulary == "synonyms")
        return Fact("understood")

    @job
    async def rewrite(self, round: int, strategies: list[str]) -> Fact:
        return Fact("rewritten", round, refine_queries(self.run, round, strategies))
