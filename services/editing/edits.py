"""The edits that a decision can carry. Numbers count from 1, in the draft that was on show when it was made."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from ..text import one_line

Line = Annotated[str, BeforeValidator(lambda text: one_line(text) if isinstance(text, str) else text)]


class Drop(BaseModel):
    type: Literal["drop"] = "drop"
    slides: list[int]


class Move(BaseModel):
    type: Literal["move"] = "move"
    slide: int
    place: Literal["before", "after", "at"]
    other: int


class Write(BaseModel):
    """New words for a slide. For a sentence, the number after the last one adds it."""

    type: Literal["write"] = "write"
    slide: int
    part: Literal["title", "sentence", "notes"]
    text: Line
    sentence: int = 1


class Swap(BaseModel):
    """Takes number `choice` from the slide's short list. `sentence` is the one that gives way."""

    type: Literal["swap"] = "swap"
    slide: int
    part: Literal["title", "sentence", "figure"]
    choice: int
    sentence: int = 1


class Remove(BaseModel):
    type: Literal["remove"] = "remove"
    slide: int
    part: Literal["sentence", "figure"]
    sentence: int = 1


class NameTheme(BaseModel):
    """`name` is the new name, or the number of one on offer."""

    type: Literal["name_theme"] = "name_theme"
    theme: int
    name: int | Line


class AddTheme(BaseModel):
    type: Literal["add_theme"] = "add_theme"
    name: Line


class MovePaper(BaseModel):
    """`paper` is an id, an author or words of a title; `theme` is a number or a name."""

    type: Literal["move_paper"] = "move_paper"
    paper: Line
    theme: int | Line


class SetTakeaway(BaseModel):
    """The user's own conclusion. No text removes it."""

    type: Literal["takeaway"] = "takeaway"
    text: Line


class Resize(BaseModel):
    """`to` is a number of slides, or a direction; `by` is how many slides to go in that direction."""

    type: Literal["resize"] = "resize"
    to: int | Literal["shorter", "longer"]
    by: int | None = None


class Weigh(BaseModel):
    """How much room a subject, a theme or a paper gets."""

    type: Literal["weigh"] = "weigh"
    topic: Line
    room: Literal["more", "less", "none"]


class Undo(BaseModel):
    """Takes back the latest decision that changed something."""

    type: Literal["undo"] = "undo"


class Feedback(BaseModel):
    """Anything in words, the terminal's short commands included."""

    type: Literal["feedback"] = "feedback"
    text: Line


Change = Drop | Move | Write | Swap | Remove | NameTheme | AddTheme | MovePaper | SetTakeaway | Resize | Weigh
Edit = Annotated[Change | Undo | Feedback, Field(discriminator="type")]
