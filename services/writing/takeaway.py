"""Chooses the few claims that open the report."""

import re
from collections.abc import Callable
from itertools import chain, zip_longest

from ..claims.models import Claim, ClaimKind
from .briefing import Briefing

MOST_CLAIMS = 6
_FEWEST_CLAIMS = 3
_ASKS_FOR_MEANS = re.compile(
    r"\bhow (?:to|can|could|should|is|are|was|were|has|have)\b|\b(?:methods|approaches|techniques|strategies|ways)\b",
    re.IGNORECASE,
)


def takeaway_of(briefing: Briefing) -> list[Claim]:
    """At most a claim a paper, in the report's order, and none from a retracted paper.

    Those on the question go first. Main findings join them if they are few, or if every paper fits, since leaving one
    of a handful out could hide the result that differs.
    """
    by_means = _ASKS_FOR_MEANS.search(briefing.review.understanding.question)
    kinds: list[ClaimKind] = ["finding", "method"] if by_means else ["finding"]
    nearest = _in_turn(briefing, lambda paper: [claim for claim in briefing.claims(paper, *kinds) if claim.on_question])
    heard = {claim.paper for claim in nearest}
    others = _in_turn(briefing, lambda paper: [] if paper in heard else briefing.claims(paper, "finding"))
    wanted = MOST_CLAIMS if len(nearest) + len(others) <= MOST_CLAIMS else max(len(nearest), _FEWEST_CLAIMS)
    order = {paper.id: place for place, paper in enumerate(briefing.discussed)}
    return sorted([*nearest, *others][: min(wanted, MOST_CLAIMS)], key=lambda claim: order[claim.paper])


def _in_turn(briefing: Briefing, options: Callable[[str], list[Claim]]) -> list[Claim]:
    """Each paper's first option, taken from each group in turn, its most relevant paper first."""
    by_theme = []
    for theme in briefing.themes:
        papers = sorted((briefing.papers[paper] for paper in theme.papers), key=lambda paper: -paper.relevance_score)
        by_theme.append([claim for paper in papers if not paper.retracted for claim in options(paper.id)[:1]])
    return [claim for claim in chain.from_iterable(zip_longest(*by_theme)) if claim]
