"""Carrying the user's edits over to a review that has been written again."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from ..deck.models import Headline, Point, Slide
from ..writing.citations import Citations
from ..writing.models import Review, Theme
from .drafting import Drafter
from .models import LOST_EDIT, Carried, Draft, Placing, Reply, SlideWishes, Support, Wishes, Wording
from .themes import themes_of
from .topics import all_claims

_NUMBERED = ("theme", "conflict")  # their keys give a place in the argument, which another may take
_OF_A_PAPER = ("finding", "remarks")
_NO_SUPPORT = "the claim that supported it is no longer in the review"

Offer = TypeVar("Offer", Headline, Point)


def carry_over(old: Review, draft: Draft, supports: Mapping[str, Support], new: Review, plain: Wishes) -> Carried:
    """`old` and `new` are unedited, and `plain` is what is wished before any edit. One undo goes back to that."""
    carrier = _Carrier(old, new, supports)
    wishes = carrier.about_the_review(draft.wishes)
    drafter = Drafter(new, carrier.supports)
    planned = Drafter(old, supports, draft.plan).planned(draft.wishes).slides
    carrier.about_slides(draft.wishes, wishes, planned, drafter.planned(wishes).slides)
    proposed = drafter.outline(plain)
    if all(slide.kind == "references" for slide in drafter.outline(wishes).slides):
        wishes.dropped, wishes.held_back = [], []
        carrier.lose("dropping those slides would now leave none")
    carried = drafter.draft([plain, wishes] if wishes != plain else [plain], draft.answered)
    carried.replies = [Reply(kind="done", text="Your earlier edits have been carried over.")] * carried.can_undo
    carried.replies += [Reply(kind="refused", text=text) for text in carrier.lost]
    return Carried(draft=carried, proposed=proposed, supports=carrier.supports, lost=carrier.lost)


def _pairs(likeness: Mapping[tuple[str, str], float]) -> dict[str, str]:
    """One to one, the most alike first."""
    pairs: dict[str, str] = {}
    for old, new in sorted(likeness, key=lambda pair: (-likeness[pair], pair[0] != pair[1])):
        if likeness[old, new] > 0 and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _themes_alike(old: Theme, new: Theme) -> float:
    shared = len({*old.papers} & {*new.papers})
    mostly = 2 * shared > len(old.papers) and 2 * shared >= len(new.papers)
    return (old.name == new.name) + mostly * shared / (len(new.papers) + 1)


def _family(slide: Slide) -> str:
    kind = slide.key.partition(":")[0]
    return kind if kind in _NUMBERED else slide.key.rpartition(":")[0]


class _Carrier:
    def __init__(self, old: Review, new: Review, supports: Mapping[str, Support]) -> None:
        self.supports: dict[str, Support] = {}
        self.lost: list[str] = []
        self._old, self._new, self._old_supports = old, new, supports
        # A paper that is read anew numbers its claims anew.
        today = all_claims(new)
        by_quote = {(claim.paper, claim.quote): claim.id for claim in today.values()}
        self._claims = {
            name: name if name in today and today[name].quote == claim.quote else by_quote[claim.paper, claim.quote]
            for name, claim in all_claims(old).items()
            if (claim.paper, claim.quote) in by_quote
        }

    def lose(self, what: str) -> None:
        self.lost.append(f"{LOST_EDIT} {what}.")

    def _today(self, claims: Sequence[str]) -> list[str]:
        return [self._claims[claim] for claim in claims if claim in self._claims]

    def _wording(self, old: Wording) -> Wording:
        """Its check holds as long as the quotes that passed it are in the review."""
        new = Wording(text=old.text, against=self._today(old.against))
        if support := self._old_supports.get(old.key):
            if len(claims := self._today(support.claims)) == len(support.claims):
                self.supports[new.key] = Support(claims=claims, reason=support.reason)
            else:
                self.supports[new.key] = Support(reason=_NO_SUPPORT)
                self.lose(f"“{old.text}” is now marked as your own words, as {_NO_SUPPORT}")
        return new

    def about_the_review(self, old: Wishes) -> Wishes:
        """All but the wishes for single slides."""
        new = Wishes(slides=old.slides, slides_per_paper=old.slides_per_paper, focus=old.focus)
        then, today = themes_of(self._old, new), themes_of(self._new, new)
        themes = _pairs({(a, b): _themes_alike(then[a], today[b]) for a in then for b in today})
        themes |= {name: name for name in old.added_themes}
        new.added_themes = [name for name in old.added_themes if name not in today]
        grouped = {paper for theme in today.values() for paper in theme.papers}
        for paper, theme in old.theme_of.items():
            if paper not in grouped:
                self.lose(f"{Citations(self._old.papers).name(paper)}, which you moved, is in no theme now")
                continue
            if theme not in themes:  # the user's grouping outlives the theme
                themes[theme] = theme
                new.added_themes += [theme] * (theme not in today)
            new.theme_of[paper] = themes[theme]
        for theme, name in old.theme_names.items():
            if theme in themes:
                new.theme_names[themes[theme]] = name
            else:
                self.lose(f"the theme that you called “{name}” is gone, as the papers are grouped otherwise")
        new.takeaway = self._wording(old.takeaway) if old.takeaway else None
        return new

    def _slides_alike(self, old: Slide, new: Slide) -> float:
        if old.key.partition(":")[0] not in (*_NUMBERED, *_OF_A_PAPER):
            return old.key == new.key
        shared = len({*self._today(old.claims)} & {*new.claims})
        if _family(old) != _family(new) or (_family(old) in _NUMBERED and 2 * shared < len(old.claims)):
            return 0
        return shared

    def about_slides(self, old: Wishes, new: Wishes, planned: Sequence[Slide], replanned: Sequence[Slide]) -> None:
        then, today = ({slide.key: slide for slide in slides} for slides in (planned, replanned))
        keys = _pairs({(a, b): self._slides_alike(then[a], today[b]) for a in then for b in today})

        def still_out(out: list[str]) -> list[str]:
            """A paper's slide stays out though it now quotes another sentence, or is not planned at present."""
            free = [key for key in out if key not in keys.values() and key.partition(":")[0] not in _NUMBERED]
            return [keys.get(key, key) for key in out if key in keys or key in free]

        new.dropped, new.held_back = still_out(old.dropped), still_out(old.held_back)
        new.placings = [
            Placing(slide=keys[it.slide], before=[keys[key] for key in it.before if key in keys])
            for it in old.placings
            if it.slide in keys
        ]
        for key in dict.fromkeys([*old.changed, *(placing.slide for placing in old.placings)]):
            wishes = old.changed.get(key)
            if key in keys and wishes:
                new.changed[keys[key]] = self._slide(wishes, then[key], today[keys[key]])
            elif key not in keys and key in then and key not in (*old.dropped, *old.held_back):
                words = "".join(f". You wrote “{it.text}”" for it in wishes.wordings()) if wishes else ""
                self.lose(f"the slide “{then[key].title}” is not in the new deck{words}")

    def _offered(self, old: Offer, offers: Sequence[Offer], slide: Slide) -> Offer | None:
        """Today's, whose citation may bear a new mark."""
        found = next((offer for offer in offers if offer.text == old.text), None)
        if found is None:
            self.lose(f"“{old.text}”, which you chose, is no longer on offer for the slide “{slide.title}”")
        return found

    def _slide(self, old: SlideWishes, then: Slide, today: Slide) -> SlideWishes:
        new, offers = SlideWishes(notes=self._wording(old.notes) if old.notes else None), today.choices
        if isinstance(old.title, Wording):
            new.title = self._wording(old.title)
        elif old.title and old.title.text != today.title:
            new.title = self._offered(old.title, offers.titles, today)
        for name, point in old.points.items():
            place = _place_today(name, then, today)
            if isinstance(point, Wording):
                new.points[place] = self._wording(point)
            elif point is None:
                new.points[place] = None
            elif offer := self._offered(point, [*offers.points, *today.points], today):
                new.points[place] = None if offer in today.points and offer.text not in old.points else offer
        if old.visual is None or old.visual == "none":
            new.visual = old.visual
        else:
            visuals = filter(None, [*offers.visuals, today.visual])
            new.visual = next((visual for visual in visuals if visual.description == old.visual.description), None)
            if new.visual is None:
                self.lose(f"the figure that you chose is no longer on offer for the slide “{today.title}”")
        return new


def _place_today(name: str, then: Slide, today: Slide) -> str:
    """A sentence that is no claim, such as a count of papers, changes its words and keeps its lead or its place."""
    place = next((place for place, point in enumerate(then.points) if point.text == name), None)
    if place is None or then.points[place].claim or any(point.text == name for point in today.points):
        return name
    lead = then.points[place].lead
    successors = today.points if lead else today.points[place : place + 1]
    return next((point.text for point in successors if point.lead == lead and not point.claim), name)
