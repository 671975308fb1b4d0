"""Cutting any number of claims down to those that one prompt can hold."""

import asyncio
import math

from ..claims.models import Claim
from ..language.budget import in_batches, size_of
from ..language.models import LanguageModel
from .material import Material, Shown, in_turn
from .prompts import SHORTLIST

FEWEST_PER_PAPER = 2  # if that many of each paper's claims fit, their rank decides and no model is asked
_MOST_IN_BATCH = 60
_KEPT_SHARE = 0.3  # of a batch


class Longlist(Shown):
    keep: int


async def shortlist(
    ranked: list[list[Claim]], room: int, material: Material, model: LanguageModel, context: int
) -> list[Claim]:
    """Best first. The model picks from batches, then from its picks, until they fit. Raises ModelFailed."""
    running = in_turn(claims[:FEWEST_PER_PAPER] for claims in ranked)
    batch_room = SHORTLIST.room(context) - size_of(Longlist(question=material.question, keep=_MOST_IN_BATCH))

    async def pick(batch: list[Claim], share: float) -> list[Claim]:
        keep = max(math.floor(len(batch) * share), 1)
        if keep == len(batch):
            return batch
        shown = Longlist(question=material.question, papers=material.show(batch), keep=keep)
        reply = await SHORTLIST.ask(model, context, shown)
        picked = [claim for claim in material.cited(dict.fromkeys(reply.ids)) if claim in batch]
        return (picked or batch)[:keep]

    while (fit := len(material.fitting(running, room))) < len(running):
        share = max(fit / len(running), _KEPT_SHARE)
        batches = in_batches(running, material.size, batch_room, _MOST_IN_BATCH)
        picks = in_turn(await asyncio.gather(*(pick(batch, share) for batch in batches)))
        if len(picks) == len(running):
            break
        running = picks
    return material.fitting([*running, *in_turn(ranked)], room)
