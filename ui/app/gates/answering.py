"""From what the browser sent to a decision. Nothing in it is trusted until it has been typed and checked."""

import time
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from ....services.editing.edits import Edit, Line
from ....services.errors import BadInput, LitdeckError
from ....services.runs.models import Decision, Gate
from ....services.steering.additions import hand_in
from ..desk import Desk
from ..uploads import Uploads
from .screens import Screen, screen_of

_PATIENCE, _GLANCE = 2.0, 0.04  # seconds; a slower change is shown by the page's own poll
_STALE = "This review was changed in another tab or window, so your last change was not made."


class Act(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ticket: str
    run: str
    gate: Gate
    turn: int
    again: bool
    keep: list[str] = []
    drop: list[str] = []
    search: Line = ""
    add: Line = ""
    uploads: list[Path] = []
    wordings: dict[str, Line] = {}
    edits: list[Edit] = []


class Answer(BaseModel):
    ticket: str
    error: str = ""
    screen: Screen | None = None


def _decide(desk: Desk, uploads: Uploads, act: Act) -> None:
    status = desk.status(act.run)
    if (status.state, status.gate, status.turn) != ("waiting", act.gate, act.turn):
        raise BadInput(_STALE)
    decision = Decision(
        **act.model_dump(include={"gate", "again", "keep", "drop", "search", "wordings"}),
        add=[name.rstrip(",;") for name in act.add.split()],
        edits=act.edits,
    )
    if act.uploads:
        uploads.require(desk.user, act.uploads)
        decision.files = hand_in(desk.folder(act.run), act.uploads, desk.settings)
    if not desk.decide(act.run, decision, act.turn):
        raise BadInput(_STALE)


def answer(desk: Desk, uploads: Uploads, sent: object) -> Answer:
    try:
        act = Act.model_validate(sent)
    except ValidationError:
        ticket = sent.get("ticket") if isinstance(sent, dict) else ""
        return Answer(ticket=str(ticket), error="That change could not be read. Reload the page and try again.")
    try:
        _decide(desk, uploads, act)
        end = time.monotonic() + _PATIENCE * act.again
        while time.monotonic() < end and desk.status(act.run).state == "running":
            time.sleep(_GLANCE)
    except LitdeckError as error:
        return Answer(ticket=act.ticket, error=str(error), screen=screen_of(desk, act.run))
    return Answer(ticket=act.ticket, screen=screen_of(desk, act.run))
