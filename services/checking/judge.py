"""Judges of entailment, for the rewordings that rules cannot settle."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from types import GenericAlias
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field, create_model

from ..language.budget import context_of_model, in_batches, room_for_material, size_of
from ..language.models import LanguageModel, ModelFailed, Prompt
from .controls import EXAM, FALSE_CONTROLS
from .models import Context, Pair, Verdict

_TOKENS_PER_VERDICT = 30
_SPARE_TOKENS = 300
_MOST_AUTHORS = 20
_CONTEXT_PER_PAIR = 300  # tokens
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


class JudgeDistrusted(ModelFailed):
    """The model called a known-false claim supported, so its verdicts are worth nothing."""


@dataclass
class _Standing:
    """What a model's exam showed. It sits one for as long as its gateway lives, which is one run."""

    sitting: asyncio.Lock = field(default_factory=asyncio.Lock)
    fooled: int | None = None


_STANDINGS: WeakKeyDictionary[LanguageModel, _Standing] = WeakKeyDictionary()


class ModelJudge:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    async def judge(self, pairs: Sequence[Pair], context: Context | None = None) -> list[Verdict]:
        """A false control follows the pairs: a paper that talks the judge round spoils its own batch and no other."""
        if not pairs:
            return []
        await self.require_exam()
        authors, tokens = context.authors[:_MOST_AUTHORS] if context else [], context_of_model(self._model)
        most = min(len(pairs), tokens // _CONTEXT_PER_PAIR)
        room = max(1, room_for_pairs(tokens, most) - len(json.dumps(authors)))
        batches = in_batches(pairs, lambda pair: min(size_of(pair), room), room, most)  # a larger pair goes alone
        return [verdict for batch in batches for verdict in await self._judge_batch(batch, authors)]

    async def _judge_batch(self, pairs: Sequence[Pair], authors: list[str]) -> list[Verdict]:
        control = FALSE_CONTROLS[len(pairs) % len(FALSE_CONTROLS)]
        *verdicts, on_control = await self._ask([*pairs, control], authors)
        if on_control == "supported":
            raise JudgeDistrusted("the model passed a known-false claim in the same batch, so its verdicts are ignored")
        return verdicts

    async def require_exam(self) -> None:
        """Raises JudgeDistrusted if the model calls any false control supported."""
        standing = _STANDINGS.setdefault(self._model, _Standing())
        async with standing.sitting:
            if standing.fooled is None:
                verdicts = zip(EXAM, await self._ask(EXAM, []), strict=True)
                standing.fooled = sum(verdict == "supported" for pair, verdict in verdicts if pair in FALSE_CONTROLS)
        if standing.fooled:
            raise JudgeDistrusted(
                f"the model passed {standing.fooled} of {len(FALSE_CONTROLS)} known-false test claims, "
                "so its verdicts are ignored; use a stronger model"
            )

    async def _ask(self, pairs: Sequence[Pair], authors: list[str]) -> list[Verdict]:
        items = [Item(id=number, claim=pair.claim, evidence=pair.evidence) for number, pair in enumerate(pairs, 1)]

        def check(reply: Judgements) -> None:
            if sorted(judgement.id for judgement in reply.verdicts) != [item.id for item in items]:
                raise ValueError(f"give exactly one verdict for each id from 1 to {len(items)}")

        prompt = Prompt(
            task="checking",
            instructions=_INSTRUCTIONS,
            material=Items(authors=authors, items=items),
            max_tokens=_SPARE_TOKENS + _TOKENS_PER_VERDICT * len(items),
        )
        reply = await self._model.ask(prompt, _judgements_of(len(items)), check)
        return [judgement.verdict for judgement in sorted(reply.verdicts, key=lambda judgement: judgement.id)]


def room_for_pairs(context: int, pairs: int) -> int:
    """The size that a batch of so many pairs may have, if its prompt is to fit the context."""
    asked = pairs + 1  # with the control
    room = room_for_material(context, _INSTRUCTIONS, _judgements_of(asked), _SPARE_TOKENS + _TOKENS_PER_VERDICT * asked)
    return room - max(map(size_of, FALSE_CONTROLS)) - asked * len(f'"id":{asked},')


@cache
def _judgements_of(count: int) -> type[Judgements]:
    """Bounds in the schema are enforced as the model writes; a small one heeds no others."""
    one = create_model("Judgement", __base__=Judgement, id=(int, Field(ge=1, le=count)))
    verdicts: Any = GenericAlias(list, one), Field(min_length=count, max_length=count)
    return create_model("Judgements", __base__=Judgements, verdicts=verdicts)
