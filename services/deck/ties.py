"""How closely a claim and one of its paper's figures or tables belong together."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..claims.models import Claim
from ..text import one_line, squeezed, stem, stems
from ..writing.models import PaperFigure
from .material import Material
from .titles import sentences

# The quote points to it; a sentence that says the same does; its caption has the quote's words; or it only is the
# paper's figure of the same sort (results for a finding, a design for a method).
Link = Literal["mention", "restatement", "caption", "sort"]

_SAME_POINT = 0.5  # the share of the shorter sentence's words that the other has
_CAPTION_TERMS, _CAPTION_WEIGHT, _CAPTION_SHARE = 3, 1.8, 0.25
_EARLY = 3  # a paper shows its idea within its first so many figures
_LABEL = re.compile(r"^(?:fig(?:ure)?|tab(?:le)?|scheme)\.? ?[A-Z]?\.?[\dIVX]+(?:\.\d+)?[.:|—–\- ]*", re.IGNORECASE)
_RESULTS = re.compile(
    r"\b(?:results?|performances?|accuracy|scores?|effects?|curves?|returns?|errors?|efficienc\w+|reduc\w+|increas\w+"
    r"|savings?|outcomes?|rates?|risk|survival|changes?|differences?|compar\w+|versus|vs|improve\w*|outperform\w*)\b",
    re.IGNORECASE,
)
_CONTEST = re.compile(
    r"\b(?:outperform\w*|surpass\w*|exceed\w*|state.of.the.art|better|best|improve[sd]?|competitive|lower \w+ \w+ than"
    r"|solves?|highest|lowest|superior)\b",
    re.IGNORECASE,
)
_SCOREBOARD = re.compile(
    r"\b(?:performances?|scores?|accuracy|learning curves|returns?|outcomes?"
    r"|comparison (?:of|with|between) (?:\w+ )?(?:algorithms|methods|models|systems|treatments|groups))\b",
    re.IGNORECASE,
)
_DESIGN = re.compile(
    r"\b(?:overview|architecture|schemat\w+|framework|pipeline of|workflow|flow ?chart|study design|proposed)\b",
    re.IGNORECASE,
)
_INCIDENTAL = re.compile(
    r"\b(?:screen ?shots?|hyper-?parameters?|settings|notations?|nomenclature|abbreviations|photo\w*|statistics"
    r"|examples?|parameters|characteristics|learning rates?|list of|continued|set-?up|frames|snapshots?|ablations?"
    r"|composition|interface|all \d\d+ \w+ games)\b",
    re.IGNORECASE,
)
_SUPPLEMENTARY = re.compile(r" [A-Z]\.?\d")  # "Figure S5", "Table A.1"
_PLAIN = frozenset(
    map(stem, ["figure", "table", "show", "result", "use", "method", "model", "different", "based", "well", "two"])
)


@dataclass(frozen=True)
class Tie:
    figure: PaperFigure
    link: Link
    strength: float

    @property
    def tight(self) -> bool:
        return self.link != "sort"


def caption_of(figure: PaperFigure) -> str:
    return _LABEL.sub("", one_line(figure.caption))


def terms(text: str) -> set[str]:
    return {term for term in stems(text) if term[0].isalpha() and len(term) > 1} - _PLAIN


def likeness(one: Claim, other: Claim) -> float:
    """The share of the shorter claim's words that the other has."""
    mine, theirs = terms(one.text), terms(other.text)
    return len(mine & theirs) / max(min(len(mine), len(theirs)), 4)


def ties_of(material: Material, claim: Claim) -> list[Tie]:
    """The closest first."""
    figures = material.figures.get(claim.paper, [])
    spread = Counter(term for figure in figures for term in terms(figure.caption))
    twins = [other for other in material.pointers(claim.paper) if _restates(other, claim, material)]
    earlier: Counter[bool] = Counter()
    ties = []
    for figure in figures:
        if tie := _tie(claim, figure, twins, spread, earlier[bool(figure.image)]):
            ties.append(tie)
        earlier[bool(figure.image)] += 1
    return sorted(ties, key=lambda tie: -tie.strength)


def _restates(other: Claim, claim: Claim, material: Material) -> bool:
    """Every sentence of a paper has its title's words, so those do not count. Nor does a like one with other numbers."""
    if claim.kind != "finding":
        return False
    common = terms(material.papers[claim.paper].title)
    mine, theirs = terms(claim.text) - common, terms(other.text) - common
    values, others = (set(re.findall(r"\d+\.\d+|\d+(?=%)", each.quote)) for each in (claim, other))
    if values and others:
        return len(values & others) >= min(len(values), 2) and bool(mine & theirs)
    return len(mine & theirs) >= max(3, _SAME_POINT * max(len(mine), len(theirs)))


def _points_to(claim: Claim, figure: PaperFigure) -> bool:
    return squeezed(claim.figure or "") == squeezed(figure.label)


def _tie(claim: Claim, figure: PaperFigure, twins: Sequence[Claim], spread: Counter[str], place: int) -> Tie | None:
    if _points_to(claim, figure):
        return Tie(figure, "mention", 10)
    if any(_points_to(twin, figure) for twin in twins):
        return Tie(figure, "restatement", 8)
    caption = caption_of(figure)
    opening = sentences(caption)[0]
    if _INCIDENTAL.search(opening) or _SUPPLEMENTARY.search(figure.label):
        return None
    said = terms(claim.text)
    shared = said & terms(caption)
    # A word that every caption has says little about any one of them.
    weight = sum(spread[term] ** -0.5 for term in sorted(shared))
    close = len(shared) >= max(_CAPTION_TERMS, _CAPTION_SHARE * len(said)) and weight >= _CAPTION_WEIGHT
    design = bool(_DESIGN.search(opening)) and not _RESULTS.search(opening)
    strength = min(weight, 3) - 0.15 * place + 0.3 * bool(figure.image)
    if claim.kind == "finding" and not design:
        if close and (_RESULTS.search(opening) or len(said & terms(opening)) >= _CAPTION_TERMS):
            return Tie(figure, "caption", 4 + strength)
        if _CONTEST.search(claim.text) and _SCOREBOARD.search(opening) and (shared or place < _EARLY):
            return Tie(figure, "sort", strength)
        if _RESULTS.search(opening) and len(said & terms(opening)) >= 2:
            return Tie(figure, "sort", strength - 0.5)
    if claim.kind == "method" and figure.image and not _RESULTS.search(opening):
        if close and (design or place < _EARLY):
            return Tie(figure, "caption", 4 + strength)
        if shared and (design or (len(shared) >= 2 and place < _EARLY)):
            return Tie(figure, "sort", strength)
    return None
