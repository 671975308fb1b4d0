"""Mending an outline whose deck has faults. No remedy cuts a word."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from .composing import compose
from .models import Fault, FaultKind, Outline, Point, Remedy, Slide, Table
from .titles import with_unique_titles

_MOST_RESERVE = 3


def repair(outline: Outline, faults: Sequence[Fault], remedies: Collection[Remedy]) -> Outline:
    """Shortening answers text that is too long, and adjusting an overlap; redrawing needs no change here."""
    found: dict[int, set[FaultKind]] = defaultdict(set)
    for fault in faults:
        found[fault.slide].add(fault.kind)
    slides = []
    for number, slide in enumerate(outline.slides, 1):
        too_long = "too_long" in found[number] and "shorten" in remedies
        overlap = "overlap" in found[number] and "adjust" in remedies
        slides += _with_more_room(slide) if too_long or overlap else [slide]
    return Outline(slides=with_unique_titles(slides))


def _with_more_room(slide: Slide) -> list[Slide]:
    """A slide that fits as measured was set wider by its renderer, so it is measured again with room to spare."""
    if compose(slide).body_fits:
        slide = slide.model_copy(update={"reserve": min(slide.reserve + 1, _MOST_RESERVE)})
    return spread(slide)


def spread(slide: Slide) -> list[Slide]:
    """The slide, on as many slides as it needs for everything on it to fit."""
    if compose(slide).body_fits:
        return [slide]
    return [part for half in halves for part in spread(half)] if (halves := _halves(slide)) else [slide]


def _halves(slide: Slide) -> list[Slide]:
    visual, points = slide.visual, slide.points
    if visual and points:
        return [_part(slide, points=points, visual=None), _part(slide, points=[], visual=visual)]
    if isinstance(visual, Table) and len(visual.rows) > 1:
        middle = (len(visual.rows) + 1) // 2
        tables = [visual.model_copy(update={"rows": rows}) for rows in (visual.rows[:middle], visual.rows[middle:])]
        return [_part(slide, visual=table) for table in tables]
    if len(points) > 1 and slide.kind != "title":
        middle = (len(points) + 1) // 2
        return [_part(slide, points=half) for half in (points[:middle], points[middle:])]
    return []


def _claims_shown(slide: Slide) -> set[str | None]:
    cells: list[Point] = [cell for row in slide.visual.rows for cell in row] if isinstance(slide.visual, Table) else []
    return {point.claim for point in (*slide.points, *cells)}


def _part(slide: Slide, **content: object) -> Slide:
    part = slide.model_copy(update=content)
    moved = _claims_shown(slide) - _claims_shown(part)
    part.claims = [claim for claim in slide.claims if claim not in moved] or slide.claims
    return part
