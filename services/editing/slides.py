"""One slide with the user's changes: its words, its citations and its notes stay in step."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from ..deck.framing import caution
from ..deck.material import Material
from ..deck.models import Choices, Headline, Point, Slide, Table
from ..writing.citations import short_authors
from ..writing.models import Review
from .models import SlideWishes, Support, Wording
from .topics import all_claims

_OWN = "in the presenter’s own words, not the papers’"
_SAY, _QUOTES, _SHOWN = "Say: ", "Word for word:", "Shown: "
_NAMES_FIGURE = re.compile(r"\b(?:Fig(?:ure)?|Table)\.? ?\d", re.IGNORECASE)

Option = TypeVar("Option")


def _body(slide: Slide) -> list[Point]:
    cells = [cell for row in slide.visual.rows for cell in row] if isinstance(slide.visual, Table) else []
    return [*slide.points, *cells]


class SlideEditor:
    def __init__(self, review: Review, supports: Mapping[str, Support]) -> None:
        self._material, self._claims, self._supports = Material(review), all_claims(review), supports
        self._authors = {paper.id: short_authors(paper) for paper in review.papers}

    def edited(self, planned: Slide, wishes: SlideWishes) -> Slide:
        slide = planned.model_copy()
        in_body = self._claims_in_body(planned, planned.claims)
        head = Headline(text=slide.title, claims=[c for c in slide.claims if c not in in_body], source=slide.source)
        if wishes.visual:
            slide.visual = None if wishes.visual == "none" else wishes.visual
            slide.doubts = [doubt for doubt in planned.doubts if not _NAMES_FIGURE.search(doubt)]
        slide.points = self._points(planned, wishes)
        stated = self._retitle(slide, wishes.title) if wishes.title else head.claims
        written = [it for it in (*wishes.points.values(), wishes.notes) if isinstance(it, Wording)]
        backing = [claim for wording in written for claim in self._backing(wording)]
        self._recite(slide, planned, [*stated, *self._claims_in_body(slide, planned.claims), *backing])
        slide.notes = self._notes(planned, slide, wishes)
        offered = planned.choices
        slide.choices = Choices(
            titles=_on_offer(offered.titles, [head], [slide.title], lambda title: title.text),
            points=_on_offer(offered.points, planned.points, [p.text for p in slide.points], lambda p: p.text),
            visuals=_on_offer(
                offered.visuals,
                [planned.visual] if planned.visual else [],
                [slide.visual.description] if slide.visual else [],
                lambda visual: visual.description,
            ),
        )
        return slide

    def _backing(self, wording: Wording) -> list[str]:
        """Until it has passed its check, a wording is the user's own."""
        support = self._supports.get(wording.key)
        return support.claims if support else []

    def _cite(self, claims: Iterable[str]) -> str:
        return "; ".join(dict.fromkeys(self._material.citations.cite(self._claims[claim]) for claim in claims))

    def _cited_in(self, text: str, claims: Sequence[str]) -> list[str]:
        return [c for c in claims if c in self._claims and self._authors[self._claims[c].paper] in text]

    def _claims_in_body(self, slide: Slide, candidates: Sequence[str]) -> list[str]:
        """A sentence of a synthesis names one claim, and cites the others behind it."""
        body = _body(slide)
        sources = " ".join(point.source for point in body if not point.quoted)
        return [*(point.claim for point in body if point.claim), *self._cited_in(sources, candidates)]

    def _retitle(self, slide: Slide, title: Headline | Wording) -> list[str]:
        """Returns the claims that the new title states. A foot that cited the old one goes with it."""
        slide.title, warning = title.text, caution(self._material)
        kept = warning if warning and warning in slide.source else ""
        if isinstance(title, Headline):
            stated, foot = title.claims, title.source
        else:
            stated = self._backing(title)
            slide.title_by_user = not stated
            plain = slide.kind != "finding" and not self._cited_in(slide.source, slide.claims)
            foot = f"Title: {self._cite(stated)}." if stated else slide.source if plain else ""
        slide.source = foot if kept in foot else f"{foot} {kept}".strip()
        return stated

    def _recite(self, slide: Slide, planned: Slide, shown: list[str]) -> None:
        """A figure under the user's own words still stands for the claims that it was chosen for."""
        slide.claims = list(dict.fromkeys(shown or (planned.claims if slide.visual else [])))
        papers = [self._claims[claim].paper for claim in slide.claims if claim in self._claims]
        slide.papers = list(dict.fromkeys([*(planned.papers if slide.visual or not planned.claims else []), *papers]))
        if planned.kind == "finding" and not slide.papers:
            slide.kicker = slide.source = ""  # nothing on it is a paper's any more

    def _points(self, planned: Slide, wishes: SlideWishes) -> list[Point]:
        places: list[tuple[str, Point | None]] = [(point.text, point) for point in planned.points]
        places += [(name, None) for name in wishes.points if all(point.text != name for point in planned.points)]
        points = []
        for name, old in places:
            new = wishes.points.get(name, old)
            if isinstance(new, Wording):
                claims = self._backing(new)
                claim = claims[0] if claims else None
                lead = old.lead if old and claim and old.claim == claim else ""
                new = Point(text=new.text, lead=lead, source=self._cite(claims), claim=claim, by_user=not claims)
            if new:
                points.append(new)
        return points

    def _notes(self, planned: Slide, slide: Slide, wishes: SlideWishes) -> str:
        parts = [part for part in planned.notes.split("\n\n") if part and not part.startswith(_QUOTES)]
        say = next((part.removeprefix(_SAY) for part in parts if part.startswith(_SAY)), "")
        asides = [part for part in parts if not part.startswith(_SAY)]
        says_other = slide.points != planned.points or set(slide.claims) != set(planned.claims)
        if says_other or slide.visual != planned.visual:
            asides = [aside for aside in asides if not aside.startswith(_SHOWN)]
            asides += [f"{_SHOWN}{slide.visual.description}"] if slide.visual else []
        if wishes.notes:
            say = wishes.notes.text
            asides = asides if self._backing(wishes.notes) else [f"That is {_OWN}.", *asides]
        elif says_other or not say:
            said = [(slide.title, _OWN * slide.title_by_user)]
            said += [(point.text, _OWN if point.by_user else point.source) for point in slide.points]
            say = " ".join(text.removesuffix(".") + (f" ({whose})." if whose else ".") for text, whose in said)
        elif slide.title_by_user and not planned.title_by_user:
            asides = [f"The title is {_OWN}.", *asides]
        return self._material.notes(say, [self._claims[c] for c in slide.claims if c in self._claims], asides)


def _on_offer(
    offered: Sequence[Option], planned: Sequence[Option], shown: Sequence[str], name: Callable[[Option], str]
) -> list[Option]:
    """What left the slide takes the place of what came onto it, so that the other choices keep their numbers."""
    left = [option for option in planned if name(option) not in shown]
    kept = []
    for option in offered:
        if name(option) not in shown:
            kept.append(option)
        elif left:
            kept.append(left.pop(0))
    return [*kept, *left]
