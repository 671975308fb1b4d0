"""QueryUnderstanding: what kind of request this is, what it asks, and other words for it."""

from ..services.questions.intent import intent_of
from ..services.stages import inquiring
from ..services.stages.consulting import consulted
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

    @job
    async def route(self) -> Fact:
        route = inquiring.route(consulted(self.run))
        return Fact("routed", Atom(route.use), Atom("sure" if route.sure else "unsure"))

    @job
    async def route_by_model(self) -> Fact:
        route = await inquiring.reroute(consulted(self.run))
        return Fact("routed", Atom(route.use), Atom("sure"))

    @job
    async def recall(self, use: Atom) -> Fact:
        inquiring.follow_up(consulted(self.run))
        return Fact("meant", use)

    @job
    async def split(self, most: int) -> Fact:
        return Fact("split", inquiring.split(consulted(self.run), most))

    @job
    async def take_note(self) -> Fact:
        inquiring.take_note(consulted(self.run))
        return Fact("noted")
