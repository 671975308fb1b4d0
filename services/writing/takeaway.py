"""Chooses the few claims that open the report."""

import re
from collections.abc import Callable
from itertools import chain, zip_longest

from ..claims.models import Claim, ClaimKind
from .briefing import Briefing

MOST_CLAIMS = 6
_FEW_CLAIMS = 3
_ASKS_FOR_MEANS = re.compile(
    r"\bhow (?:to|can|could|should|is|are|was|were|has|have)\b|\b(?:methods|approaches|techniques|strategies|ways)\b",
    re.IGNORECASE,
)
_ASKS_FOR_AMOUNT = re.compile(r"\bhow (?:much|many|large|big|long|often|far|fast)\b", re.IGNORECASE)


def takeaway_of(briefing: Briefing) -> list[Claim]:
    """At most a claim a paper, in the report's order, and none from a retracted paper.

    Those on the question go first. Main findings stand in if there are none, and join them if every paper fits, since
    leaving one of a handful out could hide the result that differs.
    """
    nearest = _in_turn(briefing, lambda paper: _answering(briefing, paper, "finding"))
    if len(nearest) < _FEW_CLAIMS and _ASKS_FOR_MEANS.search(briefing.review.understanding.question):
        nearest = _in_turn(briefing, lambda paper: _answering(briefing, paper, "finding", "method"))
    heard = {claim.paper for claim in nearest}
    others = _in_turn(briefing, lambda paper: [] if paper in heard else briefing.claims(paper, "finding"))
    wanted = MOST_CLAIMS if len(nearest) + len(others) <= MOST_CLAIMS else len(nearest) or _FEW_CLAIMS
    order = {paper.id: place for place, paper in enumerate(briefing.discussed)}
    return sorted([*nearest, *others][: min(wanted, MOST_CLAIMS)], key=lambda claim: order[claim.paper])


def _answering(briefing: Briefing, paper: str, *kinds: ClaimKind) -> list[Claim]:
    """The claims on the question; if it asks for an amount, those that hold a number."""
    claims = [claim for claim in briefing.claims(paper, *kinds) if claim.on_question]
    if _ASKS_FOR_AMOUNT.search(briefing.review.understanding.question):
        return [claim for claim in claims if re.search(r"\d", claim.text)]
    return claims


def _in_turn(briefing: Briefing, options: Callable[[str], list[Claim]]) -> list[Claim]:
    """Each paper's first option, taken from each group in turn, its most relevant paper first."""
    by_theme = []
    for theme in briefing.themes:
        papers = sorted((briefing.papers[paper] for paper in theme.papers), key=lambda paper: -paper.relevance_score)
        by_theme.append([claim for paper in papers if not paper.retracted for claim in options(paper.id)[:1]])
    return [claim for claim in chain.from_iterable(zip_longest(*by_theme)) if claim]
