"""Edits to what one slide says."""

from collections.abc import Sequence
from typing import TypeVar

from ..deck.composing import suits_title
from ..deck.models import Slide
from ..errors import BadInput
from ..text import counted
from ..writing.models import Review
from .edits import Remove, Swap, Write
from .models import SlideWishes, Wording
from .topics import all_claims, nearest_claims

LONGEST = {"title": 200, "sentence": 400, "takeaway": 300, "notes": 3000, "theme name": 60}  # characters
MOST_CHECKED_AGAINST = 6  # claims; each may cost a judge's verdict
_MOST_SENTENCES = 4

Item = TypeVar("Item")


def require_words(text: str, what: str) -> str:
    if not any(character.isalnum() for character in text):
        raise BadInput(f"There are no words for the {what}.")
    if len(text) > LONGEST[what]:
        raise BadInput(f"The {what} may have {LONGEST[what]:,} characters, and this has {len(text):,}: “{text}”")
    return text


def chosen(offered: Sequence[Item], number: int, owner: str, what: str) -> Item:
    if not offered:
        raise BadInput(f"{owner} has no other {what} on offer.")
    if not 1 <= number <= len(offered):
        raise BadInput(f"{owner} has only {counted(len(offered), f'other {what}')} on offer.")
    return offered[number - 1]


def _wording(edit: Write, slide: Slide, review: Review) -> Wording:
    """The slide's claims include those on its short lists, where what was swapped out has gone."""
    text, claims = require_words(edit.text, edit.part), all_claims(review)
    ids = [
        *slide.claims,
        *(c for it in slide.choices.titles for c in it.claims),
        *(p.claim for p in slide.choices.points),
    ]
    own = [claims[claim] for claim in dict.fromkeys(ids) if claim in claims]
    return Wording(text=text, against=nearest_claims(text, own, MOST_CHECKED_AGAINST))


def _place_of(edit: Write | Swap | Remove, slide: Slide, before: SlideWishes, wishes: SlideWishes) -> str:
    """The name under which the sentence's replacement is kept."""
    count = len(slide.points)
    if edit.sentence == count + 1 and not isinstance(edit, Remove):
        if count >= _MOST_SENTENCES:
            raise BadInput(f"Slide {edit.slide} is full, with {count} sentences. Write over one of them.")
        return f"added {len(wishes.points)}"
    if not 1 <= edit.sentence <= count:
        raise BadInput(f"Slide {edit.slide} has {counted(count, 'sentence')}, so there is no number {edit.sentence}.")
    shown = slide.points[edit.sentence - 1].text
    return next((name for name, new in before.points.items() if new and new.text == shown), shown)


def reword(edit: Write | Swap | Remove, slide: Slide, before: SlideWishes, wishes: SlideWishes, review: Review) -> str:
    """Changes `wishes`, and says what was done. `slide` is as it was shown, which is as `before` made it."""
    owner = f"Slide {edit.slide}"
    if edit.part == "sentence":
        place = _place_of(edit, slide, before, wishes)
        if isinstance(edit, Remove):
            wishes.points[place] = None
            return f"{owner}: sentence {edit.sentence} is gone."
        if isinstance(edit, Swap):
            wishes.points[place] = chosen(slide.choices.points, edit.choice, owner, "sentence")
        elif any(point.text == edit.text for point in slide.points):
            raise BadInput(f"{owner} already says that.")
        else:
            wishes.points[place] = _wording(edit, slide, review)
    elif isinstance(edit, Remove):
        if not slide.visual:
            raise BadInput(f"{owner} has no figure.")
        wishes.visual = "none"
        return f"{owner}: the figure is gone."
    elif isinstance(edit, Swap) and edit.part == "figure":
        wishes.visual = chosen(slide.choices.visuals, edit.choice, owner, "figure")
    elif isinstance(edit, Swap):
        wishes.title = chosen(slide.choices.titles, edit.choice, owner, "title")
    elif edit.part == "notes":
        wishes.notes = _wording(edit, slide, review)
        return f"{owner} has new notes."
    else:
        wording = _wording(edit, slide, review)
        if not suits_title(edit.text, squeezed=True):
            raise BadInput(f"That title would take more than two lines. Shorten it: “{edit.text}”")
        wishes.title = wording
    return f"{owner} has a new {edit.part}."
