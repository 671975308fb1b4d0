"""What the decisions add up to, and the draft that follows from it."""

from typing import Literal

from pydantic import BaseModel

from ..deck.models import Headline, Outline, Point, Visual
from ..writing.models import Takeaway, Theme
from .edits import Change

LOST_EDIT = "An earlier edit no longer applies:"


class Wording(BaseModel):
    """Words of the user's, with the claims against which they are checked."""

    text: str
    against: list[str]

    @property
    def key(self) -> str:
        return f"{' '.join(self.against)}: {self.text}"


class Support(BaseModel):
    """What the Verifier found for a wording."""

    claims: list[str] = []  # those that support it; none if it is the user's own
    reason: str


class SlideWishes(BaseModel):
    title: Wording | Headline | None = None
    points: dict[str, Wording | Point | None] = {}  # by the planned point that gives way; other names add one
    visual: Visual | Literal["none"] | None = None
    notes: Wording | None = None

    def wordings(self) -> list[Wording]:
        return [part for part in (self.title, *self.points.values(), self.notes) if isinstance(part, Wording)]


class Placing(BaseModel):
    slide: str
    before: list[str]  # the first of these that is still in the deck; the end if none is


class Wishes(BaseModel):
    """Slides go by their keys and themes by their first names, so all of this survives planning anew."""

    slides: int
    slides_per_paper: int | None = None
    focus: list[str] = []
    dropped: list[str] = []
    held_back: list[str] = []  # planned only to make room for the focus; a change of length frees them
    placings: list[Placing] = []
    changed: dict[str, SlideWishes] = {}
    added_themes: list[str] = []
    theme_names: dict[str, str] = {}
    theme_of: dict[str, str] = {}  # by paper
    takeaway: Wording | None = None

    def wordings(self) -> list[Wording]:
        on_slides = [wording for slide in self.changed.values() for wording in slide.wordings()]
        return [*on_slides, self.takeaway] if self.takeaway else on_slides


class Reply(BaseModel):
    kind: Literal["done", "refused", "supported", "own_words"]
    text: str


class Interpretation(BaseModel):
    """What a model made of some feedback."""

    edits: list[Change] = []
    failure: str = ""


class Plan(BaseModel):
    """The deck before any edit to a slide. Planning it takes seconds, and most edits leave it as it is."""

    basis: str  # the wishes that it follows from
    outline: Outline


class Draft(BaseModel):
    """All that the outline gate shows."""

    outline: Outline
    themes: list[Theme]
    takeaway: Takeaway | None = None
    replies: list[Reply] = []  # to the latest decision
    needs_look: bool = False  # part of that decision was refused, or was left to a model to interpret
    answered: int = 0  # how many of the gate's decisions are in it
    history: list[Wishes]  # one more for each decision that changed something
    to_report: list[Wording] = []  # just written, and the user has not yet been told what their check found
    plan: Plan | None = None

    @property
    def wishes(self) -> Wishes:
        return self.history[-1]

    @property
    def can_undo(self) -> bool:
        return len(self.history) > 1


class Carried(BaseModel):
    """The earlier edits, applied to a review that has been written again."""

    draft: Draft
    proposed: Outline  # without them
    supports: dict[str, Support]
    lost: list[str]
