"""The outline gate: the slides, their short lists, the themes and the takeaway."""

from functools import partial

from ....services.deck.models import Slide
from ....services.editing.rewording import LONGEST
from ....services.editing.store import GateFiles, current_draft
from ....services.writing.citations import Citations
from ..desk import Desk
from .drawing import draw

_SAY = "Say: "


def _to_say(slide: Slide) -> str:
    """The part of the notes that the user may write; the quotes follow from the claims."""
    return next((part.removeprefix(_SAY) for part in slide.notes.split("\n\n") if part.startswith(_SAY)), "")


def _in_a_row(text: str) -> str:
    """The examples of feedback come a line each, which suits a terminal."""
    return text.replace("\n  ", " ", 1).replace("\n  ", " · ")


def outline_panel(desk: Desk, name: str) -> str:
    folder = desk.folder(name)
    draft, papers = current_draft(folder), GateFiles(folder).unedited_review.load().papers
    return draw(
        "outline.html",
        draft=draft,
        replies=[(reply.kind, _in_a_row(reply.text)) for reply in draft.replies],
        titles={paper.id: paper.title for paper in papers},
        citations=Citations(papers),
        url=partial(desk.url, name),
        to_say=_to_say,
        longest=LONGEST,
    )
