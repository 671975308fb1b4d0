"""The whole check: the quote on its page, then the rules, then a judge for what they leave open."""

import asyncio
from collections.abc import Iterator, Sequence

from ..claims.models import Claim, DroppedClaim
from ..errors import BudgetSpent, LitdeckError, PriceUnknown
from ..reading.models import Document
from ..sources.models import Paper
from .context import context_of
from .judge import Judge
from .models import Check, CheckedClaims, Context, Pair, Verdict
from .pages import quote_is_in
from .rules import check_by_rules

__all__ = ["CheckedClaims", "check_claims", "check_pairs"]

MOST_JUDGED_AT_ONCE = 12
MOST_JUDGED_CHARACTERS = 12_000

_JUDGED: dict[Verdict, str] = {
    "supported": "the judge found that its quote supports it",
    "refuted": "the judge found that its quote contradicts it",
    "not_enough_info": "the judge could not tell from its quote that it holds",
}


async def check_claims(
    claims: list[Claim], paper: Paper, document: Document, judge: Judge | None, method_name: str | None = None
) -> CheckedClaims:
    """Both lists keep the order of `claims`. `method_name` may stand for "our method"."""
    context = await asyncio.to_thread(context_of, paper, document, method_name)
    misplaced = await asyncio.to_thread(lambda: [_misplaced(claim, paper, document) for claim in claims])
    pairs = [Pair(claim=c.text, evidence=c.quote) for c, fault in zip(claims, misplaced, strict=True) if not fault]
    checks = iter(await check_pairs(pairs, judge, context))
    result = CheckedClaims()
    for claim, fault in zip(claims, misplaced, strict=True):
        check = fault or next(checks)
        if check.supported:
            result.passed.append(claim)
        else:
            result.dropped.append(DroppedClaim(claim=claim, reason=check.reason))
    return result


async def check_pairs(pairs: Sequence[Pair], judge: Judge | None, context: Context | None = None) -> list[Check]:
    """One check for each pair, in order. The judge sees only what the rules leave open."""
    checks = await asyncio.to_thread(lambda: [check_by_rules(pair.claim, pair.evidence, context) for pair in pairs])
    for batch in list(_batches(pairs, [at for at, check in enumerate(checks) if check.needs_judge])):
        for at, check in zip(batch, await _judged([pairs[at] for at in batch], judge, context), strict=True):
            checks[at] = check
    return checks


def _misplaced(claim: Claim, paper: Paper, document: Document) -> Check | None:
    if claim.paper != paper.id:
        return Check(verdict="not_enough_info", reason="it cites another paper")
    if quote_is_in(document, claim.quote, claim.page):
        return None
    place = f"on page {claim.page}" if claim.page else "in the paper"
    return Check(verdict="not_enough_info", reason=f"its quote was not found {place}")


def _batches(pairs: Sequence[Pair], places: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    size = 0
    for at in places:
        length = len(pairs[at].claim) + len(pairs[at].evidence)
        if batch and (len(batch) == MOST_JUDGED_AT_ONCE or size + length > MOST_JUDGED_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(at)
        size += length
    if batch:
        yield batch


async def _judged(pairs: list[Pair], judge: Judge | None, context: Context | None) -> list[Check]:
    reason = "it rewords its quote, and there is no model to judge it"
    if judge:
        try:
            return [Check(verdict=verdict, reason=_JUDGED[verdict]) for verdict in await judge.judge(pairs, context)]
        except (BudgetSpent, PriceUnknown):
            raise
        except LitdeckError as error:
            reason = f"it rewords its quote, and the judge failed: {error}"
    return [Check(verdict="not_enough_info", reason=reason, needs_judge=True) for _ in pairs]
