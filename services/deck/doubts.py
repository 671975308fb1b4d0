"""The slides that a presenter should check before any other."""

from collections import Counter
from typing import NamedTuple

from .models import Outline, Slide, SlideKind, Table

_OWN_WORDS = "It holds your own words, and is marked so."
_MOST_ALIKE = 2  # slides named for one and the same reason
_AT_STAKE: tuple[SlideKind, ...] = ("answer", "conflict", "finding", "remarks", "closing")


class Doubt(NamedTuple):
    slide: int  # from 1
    title: str
    reason: str


def _by_user(slide: Slide) -> bool:
    cells = [cell for row in slide.visual.rows for cell in row] if isinstance(slide.visual, Table) else []
    return slide.title_by_user or any(point.by_user for point in (*slide.points, *cells))


def worth_checking(outline: Outline, most: int = 4) -> list[Doubt]:
    """In the deck's order. The user's own words come first, then the slides on which the argument hangs."""

    def gravity(numbered: tuple[int, Slide]) -> tuple[bool, bool, int, int]:
        slide = numbered[1]
        retracted = any("retracted" in doubt for doubt in slide.doubts)
        stake = _AT_STAKE.index(slide.kind) if slide.kind in _AT_STAKE else len(_AT_STAKE)
        return not retracted, not _by_user(slide), stake, -len(slide.doubts)

    given: Counter[str] = Counter()
    doubts = []
    for number, slide in sorted(enumerate(outline.slides, 1), key=gravity):
        reasons = [*[_OWN_WORDS] * _by_user(slide), *slide.doubts]
        if reason := next((reason for reason in reasons if given[reason] < _MOST_ALIKE), None):
            given[reason] += 1
            doubts.append(Doubt(number, slide.title, f"{reason[0].upper()}{reason[1:].removesuffix('.')}."))
    return sorted(doubts[:most])
