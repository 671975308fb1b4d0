"""A language model's view of a paper that the local score leaves in doubt."""

from pydantic import BaseModel, Field

from ..language.models import LanguageModel, Prompt
from ..sources.models import Paper
from ..text import one_line
from .ledger import Assessment
from .scoring import RELEVANT_FROM

_ABSTRACT_LENGTH = 3000
_INSTRUCTIONS = (
    "You screen papers for a literature review. From the title and abstract alone, decide whether the paper reports "
    "work that helps to answer the question. When in doubt, count it as relevant. "
    "Give the reason in one short sentence that says what this paper is about."
)


class _Record(BaseModel):
    question: str
    title: str
    abstract: str


class Relevance(BaseModel):
    reason: str = Field(min_length=1, max_length=400)
    relevant: bool


async def second_opinion(paper: Paper, topic: str, local: Assessment, model: LanguageModel) -> Assessment:
    record = _Record(question=topic, title=paper.title, abstract=paper.abstract[:_ABSTRACT_LENGTH])
    prompt = Prompt(task="screening", instructions=_INSTRUCTIONS, material=record, max_tokens=200)
    reply = await model.ask(prompt, Relevance)
    return Assessment(
        score=max(local.score, RELEVANT_FROM) if reply.relevant else min(local.score, RELEVANT_FROM - 0.01),
        verdict="include" if reply.relevant else "exclude",
        reason=f"Judged by the model: {one_line(reply.reason)}",
        word_share=local.word_share,
    )
