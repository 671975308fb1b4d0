"""The deck's story: which slides it has, and in what order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice
from typing import Literal

from ..claims.models import ClaimKind
from ..errors import BadInput, NoEvidence
from ..text import counted
from ..writing.models import Review
from . import framing, surveys
from .findings import PaperSlides
from .material import Material, in_turn
from .models import Outline, Slide
from .repair import spread
from .titles import with_unique_titles

Part = Literal["overview", "method", "closing", "open", "recap", "timeline", "open_apart"]


def plan_outline(
    review: Review, slides: int = 15, slides_per_paper: int | None = None, focus: Sequence[str] = ()
) -> Outline:
    """A deck of about `slides` slides in all or, whatever its length, one with `slides_per_paper` for each paper."""
    if slides < 1 or (slides_per_paper is not None and slides_per_paper < 1):
        raise BadInput("The number of slides must be 1 or more.")
    material = Material(review)
    if not material.themes:
        raise NoEvidence("No paper on the topic has a checked claim to show. Add papers, or widen the question.")
    planned = _journal_club(material, slides_per_paper) if slides_per_paper else _briefing(material, slides, focus)
    return Outline(slides=with_unique_titles(_keyed(planned)))


def with_references(outline: Outline, review: Review) -> Outline:
    """The outline, ending on the references of exactly those papers that its other slides cite."""
    slides = [slide for slide in outline.slides if slide.kind != "references"]
    appendix = framing.references(Material(review), {paper for slide in slides for paper in slide.papers})
    return outline.model_copy(update={"slides": with_unique_titles([*slides, *_keyed(appendix)])})


def _keyed(slides: Sequence[Slide]) -> list[Slide]:
    seen: Counter[str] = Counter()
    keyed = []
    for slide in slides:
        stem = f"finding:{slide.papers[0]}" if slide.kind == "finding" else slide.kind
        seen[stem] += 1
        keyed.append(slide.model_copy(update={"key": f"{stem}:{seen[stem]}"}))
    return keyed


def drop_slides(outline: Outline, numbers: Collection[int]) -> Outline:
    """Slides count from 1. The references stay as they are, so every citation that is left has its entry."""
    count = len(outline.slides)
    if unknown := sorted(number for number in numbers if not 1 <= number <= count):
        raise BadInput(f"There is no slide {unknown[0]}: the deck has {counted(count, 'slide')}.")
    kept = [slide for number, slide in enumerate(outline.slides, 1) if number not in numbers]
    if not kept:
        raise BadInput("That would leave no slides. Keep at least one.")
    return Outline(slides=kept)


def _journal_club(material: Material, count: int) -> list[Slide]:
    findings = [slide for paper in material.theme_of for slide in PaperSlides(material, paper).journal_club(count)]
    return _assemble(material, findings, ["overview", "method", "closing"])


def _briefing(material: Material, length: int, focus: Sequence[str]) -> list[Slide]:
    """Take from a list of wishes, the most needed first, until the deck is as long as was asked."""
    papers = sorted(material.by_priority(), key=lambda paper: paper not in focus)
    findings = list(islice(in_turn(PaperSlides(material, paper).briefing() for paper in papers[:length]), length))
    first, later = findings[: len(papers)], findings[len(papers) :]
    # One paper's lone caveat does not take the place of another paper's finding.
    naming_open_points = sum(bool(material.claims(paper, "limit", "future_work")) for paper in papers)
    ahead = 4 if naming_open_points > 1 else len(first)
    wishes: list[Slide | Part] = [*first[:1], "method", *first[1:2], "overview", "closing", *first[2:ahead], "open"]
    wishes += [*first[max(ahead, 2) :], "recap", "timeline", "open_apart", *later]

    @cache
    def deck(granted: int) -> list[Slide]:
        chosen = [wish for wish in wishes[:granted] if isinstance(wish, Slide)]
        return _assemble(material, chosen, [wish for wish in wishes[:granted] if not isinstance(wish, Slide)])

    enough = bisect_left(range(len(wishes)), length, lo=1, key=lambda granted: len(deck(granted)))
    return min(deck(max(enough - 1, 1)), deck(enough), key=lambda slides: abs(len(slides) - length))


def _assemble(material: Material, findings: Sequence[Slide], parts: Collection[Part]) -> list[Slide]:
    order = {paper: place for place, paper in enumerate(material.theme_of)}
    featured = {slide.papers[0] for slide in findings}
    said = {claim for slide in findings for claim in slide.claims}
    open_kinds: list[list[ClaimKind]] = [["limit", "future_work"]] if "open" in parts else []
    if "open_apart" in parts:
        open_kinds = [["limit"], ["future_work"]]
    planned = [
        framing.cover(material),
        surveys.overview(material, featured, said) if "overview" in parts and len(order) > 1 else None,
        framing.method(material) if "method" in parts else None,
        surveys.timeline(material) if "timeline" in parts else None,
        *sorted(findings, key=lambda slide: order[slide.papers[0]]),
        surveys.recap(material) if "recap" in parts else None,
        *(surveys.open_points(material, kinds, said) for kinds in open_kinds),
        framing.closing(material) if "closing" in parts else None,
    ]
    slides = [part for slide in planned if slide for part in spread(slide)]
    return [*slides, *framing.references(material, {paper for slide in slides for paper in slide.papers})]
