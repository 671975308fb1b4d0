"""What the panel shows for a run at this moment."""

from pydantic import BaseModel

from ....services.errors import LitdeckError
from ....services.runs.models import Gate
from ..desk import Desk
from .findings import findings_panel
from .outline import outline_panel
from .papers import papers_panel

_PANELS = {"papers": papers_panel, "findings": findings_panel, "outline": outline_panel}


class Screen(BaseModel):
    run: str = ""
    turn: int = 0
    gate: Gate | None = None
    html: str = ""  # none unless the run waits
    running: bool = False
    coming_back: bool = False  # the last decision asked to see the gate again
    error: str = ""


def screen_of(desk: Desk, name: str) -> Screen:
    if not name:
        return Screen()
    try:
        status = desk.status(name)
    except LitdeckError:
        return Screen()  # the rest of the page says why
    screen = Screen(run=name, turn=status.turn, running=status.state == "running")
    try:
        if status.state == "waiting" and status.gate:
            screen.gate, screen.html = status.gate, _PANELS[status.gate](desk, name)
        elif screen.running:
            screen.coming_back = any(last.again for last in desk.folder(name).decisions.load()[-1:])
    except (LitdeckError, OSError) as error:
        screen.error = str(error)
    return screen
