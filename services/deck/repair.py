"""Mending an outline whose deck has faults. No remedy cuts a word."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from ..writing.citations import NOT_PEER_REVIEWED, RETRACTED
from .composing import compose
from .design import LITDECK, Design
from .models import Fault, FaultKind, Lineage, Outline, Point, Remedy, Slide, Table, ThemeMap, Timeline
from .titles import with_unique_titles

_MOST_RESERVE = 3


def refit(outline: Outline, design: Design) -> Outline:
    """An outline that was planned for one design, on as many slides as it needs in another."""
    slides = []
    for is_references, group in groupby(outline.slides, key=lambda slide: slide.kind == "references"):
        run = list(group)
        if is_references and not all(compose(slide, design).body_fits for slide in run):
            slides += _repacked(run, design)
        else:
            slides += [part for slide in run for part in spread(slide, design)]
    return Outline(slides=with_unique_titles(slides))


def _repacked(references: Sequence[Slide], design: Design) -> list[Slide]:
    """Halving each slide would leave them all half empty."""
    papers = list(dict.fromkeys(paper for slide in references for paper in slide.papers))
    entries = [point for slide in references for point in slide.points]

    def packed(most: int) -> list[Slide]:
        slides: list[Slide] = []
        for entry in entries:
            if slides and len(slides[-1].points) < most:
                fuller = slides[-1].model_copy(update={"points": [*slides[-1].points, entry]})
                if compose(fuller, design).body_fits:
                    slides[-1] = fuller
                    continue
            slides.append(references[0].model_copy(update={"points": [entry], "papers": papers}))
        return slides

    tight = packed(len(entries))
    return min(packed(-(-len(entries) // max(len(tight), 1))), tight, key=len) or list(references)


def repair(
    outline: Outline, faults: Sequence[Fault], remedies: Collection[Remedy], design: Design = LITDECK
) -> Outline:
    """Shortening answers text that is too long, and adjusting an overlap; redrawing needs no change here."""
    found: dict[int, set[FaultKind]] = defaultdict(set)
    for fault in faults:
        found[fault.slide].add(fault.kind)
    slides = []
    for number, slide in enumerate(outline.slides, 1):
        too_long = "too_long" in found[number] and "shorten" in remedies
        overlap = "overlap" in found[number] and "adjust" in remedies
        slides += _with_more_room(slide, design) if too_long or overlap else [slide]
    return Outline(slides=with_unique_titles(slides))


def _with_more_room(slide: Slide, design: Design) -> list[Slide]:
    """A slide that fits as measured was set wider by its renderer, so it is measured again with room to spare."""
    if compose(slide, design).body_fits:
        slide = slide.model_copy(update={"reserve": min(slide.reserve + 1, _MOST_RESERVE)})
    return spread(slide, design)


def spread(slide: Slide, design: Design = LITDECK) -> list[Slide]:
    """The slide, on as many slides as it needs for everything on it to fit."""
    if compose(slide, design).body_fits:
        return [slide]
    return [part for half in halves for part in spread(half, design)] if (halves := _halves(slide)) else [slide]


def _halves(slide: Slide) -> list[Slide]:
    visual, points = slide.visual, slide.points
    if visual and points:
        parts = [_part(slide, points=points, visual=None), _part(slide, points=[], visual=visual)]
        return parts if slide.kind == "finding" else parts[::-1]
    if isinstance(visual, Timeline) and len(visual.moments) > 1:
        middle = (len(visual.moments) + 1) // 2
        spans = visual.moments[:middle], visual.moments[middle:]
        return [_part(slide, visual=visual.model_copy(update={"moments": moments})) for moments in spans]
    if isinstance(visual, ThemeMap) and len(visual.branches) > 1:
        middle = (len(visual.branches) + 1) // 2
        groups = visual.branches[:middle], visual.branches[middle:]
        return [_part(slide, visual=visual.model_copy(update={"branches": branches})) for branches in groups]
    if isinstance(visual, Lineage):  # arrows cannot cross from slide to slide, so the labels lose a line instead
        nodes = [node.model_copy(update={"point": _cautions_only(node.point)}) for node in visual.nodes]
        if nodes == visual.nodes:
            nodes = [node.model_copy(update={"point": node.point.model_copy(update={"text": ""})}) for node in nodes]
        if nodes != visual.nodes and all(node.point.lead for node in nodes):
            return [_part(slide, visual=visual.model_copy(update={"nodes": nodes}))]
    if isinstance(visual, Table) and len(visual.rows) > 1:
        middle = (len(visual.rows) + 1) // 2
        tables = [visual.model_copy(update={"rows": rows}) for rows in (visual.rows[:middle], visual.rows[middle:])]
        return [_part(slide, visual=table) for table in tables]
    if len(points) > 1 and slide.kind != "title":
        middle = (len(points) + 1) // 2
        return [_part(slide, points=half) for half in (points[:middle], points[middle:])]
    return []


def _cautions_only(point: Point) -> Point:
    kept = [mark for mark in (RETRACTED, NOT_PEER_REVIEWED) if mark in point.source.split(", ")]
    return point.model_copy(update={"source": ", ".join(kept)})


def _claims_shown(slide: Slide) -> set[str | None]:
    cells: list[Point] = [cell for row in slide.visual.rows for cell in row] if isinstance(slide.visual, Table) else []
    if isinstance(slide.visual, ThemeMap):
        cells = [member for branch in slide.visual.branches for member in branch.members]
    return {point.claim for point in (*slide.points, *cells)}


def _part(slide: Slide, **content: object) -> Slide:
    part = slide.model_copy(update=content)
    moved = _claims_shown(slide) - _claims_shown(part)
    part.claims = [claim for claim in slide.claims if claim not in moved] or slide.claims
    return part
