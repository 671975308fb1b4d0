"""One slide with the user's changes: its words, its citations and its notes stay in step."""

from collections.abc import Mapping

from ..deck.material import Material
from ..deck.models import Choices, Headline, Point, Slide, Table, Timeline
from ..writing.models import Review
from .models import SlideWishes, Support, Wording
from .topics import all_claims

_OWN = "in the presenter’s own words, not the papers’"
_SAY, _QUOTES, _SHOWN = "Say: ", "Word for word:", "Shown: "


def _body_claims(slide: Slide) -> list[str]:
    cells: list[Point] = []
    if isinstance(slide.visual, Table):
        cells = [cell for row in slide.visual.rows for cell in row]
    elif isinstance(slide.visual, Timeline):
        cells = [entry for moment in slide.visual.moments for entry in moment.entries]
    return [point.claim for point in (*slide.points, *cells) if point.claim]


def _headline(slide: Slide) -> Headline:
    body = _body_claims(slide)
    return Headline(text=slide.title, claims=[c for c in slide.claims if c not in body], source=slide.source)


class SlideEditor:
    def __init__(self, review: Review, supports: Mapping[str, Support]) -> None:
        self._material, self._claims, self._supports = Material(review), all_claims(review), supports

    def edited(self, planned: Slide, wishes: SlideWishes) -> Slide:
        slide, head = planned.model_copy(), _headline(planned)
        stated = head.claims
        if isinstance(wishes.title, Headline):
            slide.title, slide.source, stated = wishes.title.text, wishes.title.source, wishes.title.claims
        elif wishes.title:
            stated = self._backing(wishes.title)
            slide.title, slide.title_by_user = wishes.title.text, not stated
            slide.source = f"Headline: {self._cite(stated)}." if stated else "" if head.claims else planned.source
        if wishes.visual:
            slide.visual = None if wishes.visual == "none" else wishes.visual
        slide.points = self._points(planned, wishes)
        written = [
            c for it in (*wishes.points.values(), wishes.notes) if isinstance(it, Wording) for c in self._backing(it)
        ]
        unstated = set(planned.claims) - {*stated, *_body_claims(slide), *written}
        if not any(point.claim for point in planned.points) and planned.kind != "finding":
            unstated -= set(head.claims)  # they stand behind the body as much as behind the title
        cited = dict.fromkeys([*stated, *planned.claims, *_body_claims(slide), *written])
        slide.claims = (
            [claim for claim in cited if claim not in unstated] if wishes != SlideWishes() else planned.claims
        )
        if slide.kind == "finding" and not slide.claims and slide.visual:
            slide.claims = planned.claims  # the figure is theirs
        papers = [self._claims[claim].paper for claim in slide.claims if claim in self._claims]
        slide.papers = list(dict.fromkeys([*planned.papers, *papers]))
        if not slide.visual and not slide.claims and slide.kind == "finding":
            slide.kicker, slide.source, slide.papers = "", "", []  # nothing on it is a paper's any more
        slide.choices = _choices(planned, slide)
        if wishes != SlideWishes():
            slide.notes = self._notes(planned, slide, wishes)
        if slide.title_by_user or any(point.by_user for point in slide.points):
            slide.doubts = ["It has words of yours that the papers were not found to support.", *planned.doubts]
        return slide

    def _backing(self, wording: Wording) -> list[str]:
        """Until it has passed its check, a wording is the user's own."""
        support = self._supports.get(wording.key)
        return support.claims if support else []

    def _cite(self, claims: list[str]) -> str:
        return "; ".join(dict.fromkeys(self._material.citations.cite(self._claims[claim]) for claim in claims))

    def _points(self, planned: Slide, wishes: SlideWishes) -> list[Point]:
        places: list[tuple[str, Point | None]] = [(point.text, point) for point in planned.points]
        places += [(name, None) for name in wishes.points if all(point.text != name for point in planned.points)]
        points = []
        for name, old in places:
            new = wishes.points.get(name, old)
            if isinstance(new, Wording):
                claims = self._backing(new)
                lead = old.lead if old and claims and old.claim == claims[0] else ""
                claim = claims[0] if claims else None
                new = Point(text=new.text, lead=lead, source=self._cite(claims), claim=claim, by_user=not claims)
            if new:
                points.append(new)
        return points

    def _notes(self, planned: Slide, slide: Slide, wishes: SlideWishes) -> str:
        parts = [part for part in planned.notes.split("\n\n") if part and not part.startswith(_QUOTES)]
        say = next((part.removeprefix(_SAY) for part in parts if part.startswith(_SAY)), "")
        asides = [part for part in parts if not part.startswith(_SAY)]
        if slide.visual != planned.visual:
            asides = [aside for aside in asides if not aside.startswith(_SHOWN)]
            asides += [f"{_SHOWN}{slide.visual.description}"] if slide.visual else []
        if wishes.notes:
            say = wishes.notes.text
            asides = asides if self._backing(wishes.notes) else [f"That is {_OWN}.", *asides]
        elif slide.points != planned.points or slide.claims != planned.claims or not say:
            said = [(slide.title, _OWN * slide.title_by_user)]
            said += [(point.text, _OWN if point.by_user else point.source) for point in slide.points]
            say = " ".join(text.removesuffix(".") + (f" ({whose})." if whose else ".") for text, whose in said)
        return self._material.notes(say, [self._claims[c] for c in slide.claims if c in self._claims], asides)


def _choices(planned: Slide, slide: Slide) -> Choices:
    """What was swapped out is on offer again, and what is on the slide is not."""
    offered, shown = planned.choices, {slide.title, *(point.text for point in slide.points)}
    titles = {title.text: title for title in (_headline(planned), *offered.titles) if title.text not in shown}
    points = {point.text: point for point in (*planned.points, *offered.points) if point.text not in shown}
    visuals = {it.description: it for it in (planned.visual, *offered.visuals) if it and it != slide.visual}
    return Choices(titles=list(titles.values()), points=list(points.values()), visuals=list(visuals.values()))
