"""The deck's story: which slides it has, and in what order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import Literal

from ..claims.models import ClaimKind
from ..errors import BadInput, NoEvidence
from ..writing.models import Review
from . import framing, quoting, surveys
from .arguing import ArgumentSlides
from .field import field
from .findings import PaperSlides
from .material import Material, in_turn
from .models import Outline, Slide
from .references import references
from .repair import spread
from .titles import with_unique_titles

# A slide whose content depends on what the others show is wished for by name, and made once they are known.
Part = Literal["problem", "overview", "comparison", "open", "open_apart"]
Wish = Slide | Part | None

_ORDER = (
    *("title", "problem", "answer", "overview", "method", "timeline", "finding", "comparison", "remarks"),
    *("agreements", "conflict", "limits", "gaps", "future_work", "closing"),
)
_FOCUS_SLIDES = 3
_USUAL_LENGTH = 15


def plan_outline(
    review: Review, slides: int = _USUAL_LENGTH, slides_per_paper: int | None = None, focus: Sequence[str] = ()
) -> Outline:
    """A deck of about `slides` slides in all or, whatever its length, one with `slides_per_paper` for each paper.

    The papers in `focus` get more room.
    """
    if slides < 1 or (slides_per_paper is not None and slides_per_paper < 1):
        raise BadInput("The number of slides must be 1 or more.")
    if (synthesis := review.synthesis) and not (synthesis.answer or synthesis.themes or synthesis.conclusions):
        review = review.model_copy(update={"synthesis": None})
    material = Material(review)
    if not material.themes:
        raise NoEvidence("No paper on the topic has a checked claim to show. Add papers, or widen the question.")
    story = _Story(material, [paper for paper in dict.fromkeys(focus) if paper in material.theme_of])
    planned = story.journal_club(slides_per_paper) if slides_per_paper else story.talk(slides)
    return Outline(slides=with_unique_titles(_keyed(planned)))


def with_references(outline: Outline, review: Review) -> Outline:
    """The outline, ending on the references of exactly those papers that its other slides cite."""
    slides = [slide for slide in outline.slides if slide.kind != "references"]
    appendix = references(Material(review), {paper for slide in slides for paper in slide.papers})
    return outline.model_copy(update={"slides": with_unique_titles([*slides, *_keyed(appendix)])})


def _keyed(slides: Sequence[Slide]) -> list[Slide]:
    seen: Counter[str] = Counter()
    keyed = []
    for slide in slides:
        stem = slide.key or (f"finding:{slide.papers[0]}" if slide.kind == "finding" else slide.kind)
        seen[stem] += 1
        keyed.append(slide.model_copy(update={"key": f"{stem}:{seen[stem]}"}))
    return keyed


class _Story:
    def __init__(self, material: Material, focus: Sequence[str]) -> None:
        self._material, self._focus = material, focus
        synthesis = material.review.synthesis
        self._argument = ArgumentSlides(material, synthesis) if synthesis else None
        self._places: dict[str, int] = {}  # of the finding slides, by their key or else their paper
        for place, (_, statements) in enumerate(self._argument.themes if self._argument else [], 1):
            self._places[f"theme:{place}"] = 2 * place
            for claim in (claim for statement in statements for claim in statement.claims):
                self._places.setdefault(claim.paper, 2 * place + 1)
        for paper in material.theme_of:
            self._places.setdefault(paper, 2 * len(self._places))

    def journal_club(self, count: int) -> list[Slide]:
        material, argument = self._material, self._argument
        findings = [
            slide
            for paper in material.theme_of
            for slide in PaperSlides(material, paper).journal_club(count + _FOCUS_SLIDES * (paper in self._focus))
        ]
        opening: Sequence[Wish] = (argument and argument.opening()) or ["overview"]
        return self._assemble([*opening, framing.method(material), *findings, *self._ending()], len(findings))

    def _ending(self) -> list[Wish]:
        if self._argument and (conclusions := self._argument.conclusions()):
            return [conclusions, self._argument.takeaway()]
        return [quoting.closing(self._material)]

    def talk(self, length: int) -> list[Slide]:
        """Take from a list of wishes, the most needed first, until the deck is as long as was asked."""
        material = self._material
        papers = [paper for paper in material.by_priority() if paper not in self._focus][:length]
        pressing = [s for p in self._focus for s in islice(PaperSlides(material, p).briefing(), _FOCUS_SLIDES)]
        turns = in_turn(PaperSlides(material, paper).briefing() for paper in papers)
        findings = list(islice(turns, length))
        # A bare quote does as well in the comparison table, so a paper with a figure to show goes ahead of it.
        findings[: len(papers)] = sorted(
            findings[: len(papers)], key=lambda slide: (not material.on_question(slide.papers[0]), not slide.visual)
        )
        if self._argument:
            standing_in = 0 if self._argument.themes else _FOCUS_SLIDES  # with no theme, papers make the case
            wanted = [*self._synthesis(self._argument, pressing + findings[:standing_in]), *findings[standing_in:]]
        else:
            wanted = self._briefing(pressing, findings[: len(papers)], findings[len(papers) :])
        wishes = [wish for wish in wanted if wish]
        deck: Callable[[int], list[Slide]] = cache(lambda granted: self._assemble(wishes[:granted], length))
        granted = bisect_left(range(len(wishes)), length, lo=1, key=lambda granted: len(deck(granted)))
        best = min(granted, max(granted - 1, 1), key=lambda granted: abs(len(deck(granted)) - length))
        # One slide more is better than one paper alone without its slide.
        last = findings[len(papers) - 1 : len(papers)] if len(material.theme_of) <= length else []
        completes = not self._argument and wishes[best : best + 1] == last and len(deck(best)) <= length
        return deck(best + 1) if completes and length >= _USUAL_LENGTH else deck(best)

    def _briefing(self, pressing: list[Slide], first: list[Slide], later: list[Slide]) -> list[Wish]:
        material = self._material
        remarks = list(islice(quoting.remarks(material), len(first) + len(pressing)))
        # One paper's lone caveat does not take the place of another paper's finding.
        shared = sum(bool(material.claims(paper, "limit", "future_work")) for paper in material.theme_of) > 1
        lead = pressing[:1] or first[:1]
        first = first if pressing else first[1:]
        return [
            *lead,
            quoting.closing(material),
            framing.method(material),
            *pressing[1:],
            *first[:1],
            "overview",
            *first[1:2],
            "open" if shared else None,
            *first[2:3],
            "comparison",
            *remarks[:1],
            "problem",
            field(material),
            *first[3:],
            None if shared else "open",
            *remarks[1:3],
            "open_apart",
            *in_turn([later, remarks[3:]]),
        ]

    def _synthesis(self, argument: ArgumentSlides, pressing: list[Slide]) -> list[Wish]:
        themes = [argument.theme(place) for place in range(len(argument.themes))]
        first = [slides[0] for slides in themes if slides]
        second = [slides[1] for slides in themes if slides[1:]]
        later = in_turn(slides[2:] for slides in themes)
        conflicts = list(argument.conflicts())
        opening: Sequence[Wish] = argument.opening() or ["overview"]
        return [
            opening[0],
            *self._ending(),
            *first[:2],
            *pressing,
            framing.method(self._material),
            *opening[1:],
            *first[2:],
            *conflicts[:1],
            argument.gaps(),
            argument.problem(),
            field(self._material),
            "comparison",
            *conflicts[1:],
            *second,
            argument.limits(),
            argument.agreements(),
            *later,
        ]

    def _assemble(self, wishes: Sequence[Wish], length: int) -> list[Slide]:
        material = self._material
        ready, parts = [it for it in wishes if isinstance(it, Slide)], {it for it in wishes if isinstance(it, str)}
        featured = {paper for slide in ready if slide.kind == "finding" for paper in slide.papers}
        said = {claim for slide in ready if slide.kind != "closing" for claim in slide.claims}
        quotes = {claim.quote for claim in (*material.review.claims, *material.review.remarks) if claim.id in said}
        said |= {claim.id for claim in material.review.claims if claim.quote in quotes}  # a remark may be a claim too
        open_kinds: list[list[ClaimKind]] = [["future_work", "limit"]] if "open" in parts else []
        if "open_apart" in parts:
            open_kinds = [["limit"], ["future_work"]]
        made = [
            framing.cover(material),
            quoting.problem(material, said) if "problem" in parts else None,
            surveys.overview(material, featured, 2 * length) if "overview" in parts else None,
            surveys.comparison(material, featured, said) if "comparison" in parts else None,
            *(quoting.open_points(material, kinds, said) for kinds in open_kinds),
        ]
        slides = [part for slide in sorted([*ready, *filter(None, made)], key=self._place) for part in spread(slide)]
        return [*slides, *references(material, {paper for slide in slides for paper in slide.papers})]

    def _place(self, slide: Slide) -> tuple[int, int]:
        within = self._places.get(slide.key) or self._places[slide.papers[0]] if slide.kind == "finding" else 0
        return _ORDER.index(slide.kind), within
