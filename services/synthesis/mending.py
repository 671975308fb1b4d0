"""The writer's answer to a round of criticism."""

import asyncio
from collections.abc import Callable
from typing import get_args

from pydantic import BaseModel

from ..language.budget import in_batches, size_of
from ..language.models import LanguageModel, ModelFailed
from .drafting import sentence_of
from .material import Material, Shown, in_turn, papers_of
from .models import Draft, Role, most_words
from .prompts import FIXES

_SHARE_FOR_SENTENCES = 0.4  # of the room; the rest is for their claims


class Faulty(BaseModel):
    sentence: int
    role: Role
    under: str  # its theme's or conflict's headline
    text: str
    ids: list[str]
    fault: str
    most_words: int


class ToMend(Shown):
    faulty: list[Faulty]


async def mend(
    draft: Draft, most: int, material: Material, model: LanguageModel, context: int, warn: Callable[[str], None]
) -> None:
    """Have the sentences that matter most rewritten. A new wording is unchecked."""
    faulty = sorted(_faulty(draft), key=lambda it: get_args(Role).index(it.role))[:most]
    room = FIXES.room(context) - size_of(ToMend(question=material.question, faulty=[]))
    ranked = material.ranked("finding", "method", "limit", "future_work", "aim", "remark")

    async def rewrite(batch: list[Faulty]) -> None:
        cited = in_turn(material.cited(it.ids) for it in batch)
        papers = set(papers_of(cited))
        nearby = in_turn(claims for claims in ranked if claims[0].paper in papers or not papers)
        claims = material.fitting([*cited, *nearby], room - sum(map(size_of, batch)))
        shown = ToMend(question=material.question, papers=material.show(claims), faulty=batch)
        try:
            fixes = {fix.sentence: fix for fix in (await FIXES.ask(model, context, shown)).fixes}
        except ModelFailed as error:
            warn(f"The model failed to mend faults in its synthesis: {str(error).rstrip('.')}.")
            return
        for number in fixes.keys() & {it.sentence for it in batch}:
            old = draft.sentences[number - 1]
            new = sentence_of(old.role, fixes[number], old.group)
            if old.role == "name":
                new.text, new.claims = new.text.rstrip("."), old.claims
            if (new.text, new.claims) == (old.text, old.claims):
                old.given_up = True
            else:
                draft.sentences[number - 1] = new

    await asyncio.gather(*map(rewrite, in_batches(faulty, size_of, int(room * _SHARE_FOR_SENTENCES), most)))
    kept = [sentence for sentence in draft.sentences if sentence.text or sentence.role == "name"]
    draft.withdrawn += len(draft.sentences) - len(kept)
    draft.sentences = kept


def _faulty(draft: Draft) -> list[Faulty]:
    headlines = {(sentence.role, sentence.group): sentence.text for sentence in draft.sentences}
    above: dict[Role, Role] = {"name": "headline", "point": "headline", "side": "conflict"}
    return [
        Faulty(
            sentence=number,
            role=it.role,
            under=headlines.get((above[it.role], it.group), "") if it.role in above else "",
            text=it.text,
            ids=it.claims,
            fault=it.fault.reason,
            most_words=most_words(it.role),
        )
        for number, it in enumerate(draft.sentences, 1)
        if it.fault and not it.given_up
    ]
