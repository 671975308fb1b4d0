"""How closely a claim and one of its paper's figures or tables belong together."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ..claims.models import Claim
from ..claims.standing import sentences
from ..text import one_line, squeezed, stem, stems
from ..writing.models import PaperFigure
from .material import Material

# The quote points to it; a sentence that says the same does; its caption has the quote's words; or it only is the
# paper's figure of the same sort (results for a finding, a design for a method).
Link = Literal["mention", "restatement", "caption", "sort"]

_SAME_POINT = 0.5  # the share of the shorter sentence's words that the other has
_CAPTION_TERMS, _CAPTION_WEIGHT, _CAPTION_SHARE = 3, 1.8, 0.25
_OPENING_SENTENCES = 3  # of a caption; the rest is detail
_NEAR_ENOUGH = 0.7
_HEAD_WORDS = 7  # these say what sort of figure it is
_EARLY = 3  # a paper shows its idea, and its main scores, within its first so many figures or tables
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
_SCOREBOARD = re.compile(  # it sets several methods or groups side by side
    r"\b(?:(?:performance|speed) comparison|learning curves for"
    r"|(?:performance|results) (?:\w+ )?\w+ (?:different|five|all)"
    r"|comparison (?:of|with|between) (?:\w+ )?(?:algorithms|methods|models|systems|treatments|groups))\b",
    re.IGNORECASE,
)
_MEASURES = re.compile(r"\b(?:performances?|scores?|accuracy|returns?|outcomes?)\b", re.IGNORECASE)
_DESIGN = re.compile(
    r"\b(?:overview|architecture|schemat\w+|framework|pipeline of|workflow|flow ?chart|study design|proposed)\b",
    re.IGNORECASE,
)
_INCIDENTAL = re.compile(
    r"\b(?:screen ?shots?|hyper-?parameters?|settings|notations?|nomenclature|abbreviations|photo\w*|statistics"
    r"|examples?|parameters|characteristics|learning rates?|list of|continued|set-?up|frames|snapshots?|ablations?"
    r"|composition|interface)\b",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"\d+\.\d+")
_TUNING = re.compile(r"\b(?:hyper-?parameter|ablation)", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:without|only|except\w*|unless|regardless)\b")  # a general figure may show another case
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
    return set(_terms(text))


@lru_cache(maxsize=2048)  # each caption is set against each claim of its paper
def _terms(text: str) -> frozenset[str]:
    return frozenset(term for term in stems(text) if term[0].isalpha() and len(term) > 1) - _PLAIN


@lru_cache(maxsize=2048)
def _opening(caption: str) -> tuple[str, ...]:
    return tuple(sentences(_LABEL.sub("", one_line(caption)))[:_OPENING_SENTENCES])


def likeness(one: Claim, other: Claim, common: set[str]) -> float:
    """The share of the shorter claim's words that the other has. Those in `common` count half."""
    mine, theirs = terms(one.quote), terms(other.quote)
    return (len(mine & theirs) - len(mine & theirs & common) / 2) / max(min(len(mine), len(theirs)), 4)


def ties_of(material: Material, claim: Claim) -> list[Tie]:
    """The closest first."""
    figures = material.figures.get(claim.paper, [])
    spread = Counter(term for figure in figures for term in terms(figure.caption))
    twins = [other for other in material.pointers(claim.paper) if _restates(other, claim, material)]
    earlier: Counter[bool] = Counter()
    ties, subject = [], material.subject(claim.paper)
    for figure in figures:
        if tie := _tie(claim, figure, twins, subject, spread, earlier[bool(figure.image)]):
            ties.append(tie)
        earlier[bool(figure.image)] += 1
    ties.sort(key=lambda tie: -tie.strength)
    if claim.kind == "method":  # what shows a result is kept for that result
        results = [other for other in material.pointers(claim.paper) if other.kind == "finding"]
        ties = [tie for tie in ties if tie.link == "mention" or not any(_points_to(r, tie.figure) for r in results)]
    # Where the closest cannot be shown, a far weaker one cannot stand in, unless it is a table of scores.
    contest = claim.kind == "finding" and _CONTEST.search(claim.text)
    return [tie for tie in ties if tie.strength >= ties[0].strength - _NEAR_ENOUGH or (contest and tie.figure.rows)]


def _restates(other: Claim, claim: Claim, material: Material) -> bool:
    """The title's words are all over a paper, so they do not count. Nor does a like sentence with other numbers."""
    if claim.kind != "finding":
        return False
    common = material.subject(claim.paper)
    mine, theirs = terms(claim.text) - common, terms(other.text) - common
    values, others = (set(re.findall(r"\d+\.\d+|\d+(?=%)", each.quote)) for each in (claim, other))
    if values and others:
        return len(values & others) >= min(len(values), 2) and bool(mine & theirs)
    return len(mine & theirs) >= max(3, _SAME_POINT * max(len(mine), len(theirs)))


def _points_to(claim: Claim, figure: PaperFigure) -> bool:
    return squeezed(claim.figure or "") == squeezed(figure.label)


def _tie(
    claim: Claim, figure: PaperFigure, twins: Sequence[Claim], subject: set[str], spread: Counter[str], place: int
) -> Tie | None:
    if _points_to(claim, figure):
        return Tie(figure, "mention", 10)
    if any(_points_to(twin, figure) for twin in twins):
        return Tie(figure, "restatement", 8)
    if claim.figure or _lacks_its_numbers(figure, claim):
        return None
    opening = _opening(figure.caption)[0]
    if (
        _INCIDENTAL.search(opening)
        or (figure.rows and _TUNING.search(caption_of(figure)))
        or _SUPPLEMENTARY.search(figure.label)
    ):
        return None
    said, headed = terms(claim.text), terms(opening)
    shared = said & terms(" ".join(_opening(figure.caption)))
    # A word that every caption has says little about any one of them.
    weight = sum(spread[term] ** -0.5 for term in sorted(shared))
    close = len(shared) >= max(_CAPTION_TERMS, _CAPTION_SHARE * len(said)) and len(said & headed) >= 2
    close &= weight >= _CAPTION_WEIGHT or len(said & headed) >= max(_CAPTION_TERMS, len(headed) / 2)
    results = bool(_RESULTS.search(opening))
    design = bool(_DESIGN.search(" ".join(opening.split()[:_HEAD_WORDS]))) and not results
    strength = min(weight, 3) - 0.15 * place + 0.3 * bool(figure.image)
    if claim.kind == "finding" and not design:
        if close and (results or len(said & headed) >= _CAPTION_TERMS):
            return Tie(figure, "caption", 4 + strength)
        if _CONDITION.search(claim.text) or (figure.rows and place >= _EARLY):
            return None
        scoreboard = _SCOREBOARD.search(opening) or (not figure.image and _MEASURES.search(opening))
        if _CONTEST.search(claim.text) and scoreboard and (shared or place < _EARLY):
            return Tie(figure, "sort", strength)
        if results and len(said & headed) >= _CAPTION_TERMS - bool(_pairs(claim.text) & _pairs(opening)):
            return Tie(figure, "sort", strength - 0.5)
    if claim.kind == "method" and figure.image and not results:
        if close and (design or place < _EARLY):
            return Tie(figure, "caption", 4 + strength)
        if (design and shared and place < _EARLY) or (place == 0 and shared and len((said | subject) & headed) >= 2):
            return Tie(figure, "sort", strength)
    return None


def _lacks_its_numbers(table: PaperFigure, claim: Claim) -> bool:
    """A table with none of the claim's decimals is of another experiment."""
    values = set(_DECIMAL.findall(claim.quote))
    cells = " ".join(cell for row in table.rows for cell in row)
    return bool(cells) and len(values) > 1 and values.isdisjoint(_DECIMAL.findall(cells))


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(stems(text)))
