"""Judges of entailment, for the rewordings that rules cannot settle."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import BaseModel

from ..language.models import LanguageModel, Prompt
from .models import Context, Pair, Verdict

_TOKENS_PER_VERDICT = 30
_SPARE_TOKENS = 300
_INSTRUCTIONS = """You check claims against evidence quoted from a research paper.
Judge each item by its own evidence alone, never by what you know or by another item. In the evidence, "we" and "our" \
mean the paper's authors.
- supported: the evidence states everything that the claim states, with the same conditions and the same certainty
- refuted: the evidence contradicts the claim
- not_enough_info: anything else, such as a claim that adds something, is wider or surer, or turns a link into a cause
Give one verdict for every id."""


class Judge(Protocol):
    async def judge(self, pairs: Sequence[Pair], context: Context | None = None) -> list[Verdict]:
        """One verdict for each pair, in order. Raises LitdeckError if it cannot judge."""
        ...


class Item(Pair):
    id: int


class Items(BaseModel):
    authors: list[str]
    items: list[Item]


class Judgement(BaseModel):
    id: int
    verdict: Verdict


class Judgements(BaseModel):
    verdicts: list[Judgement]


class ModelJudge:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    async def judge(self, pairs: Sequence[Pair], context: Context | None = None) -> list[Verdict]:
        items = [Item(id=number, claim=pair.claim, evidence=pair.evidence) for number, pair in enumerate(pairs, 1)]

        def check(reply: Judgements) -> None:
            if sorted(judgement.id for judgement in reply.verdicts) != [item.id for item in items]:
                raise ValueError(f"give exactly one verdict for each id from 1 to {len(items)}")

        prompt = Prompt(
            task="checking",
            instructions=_INSTRUCTIONS,
            material=Items(authors=context.authors if context else [], items=items),
            max_tokens=_SPARE_TOKENS + _TOKENS_PER_VERDICT * len(items),
        )
        reply = await self._model.ask(prompt, Judgements, check)
        return [judgement.verdict for judgement in sorted(reply.verdicts, key=lambda judgement: judgement.id)]
