"""trace.jsonl: one line per message, chosen plan, changed belief, model call and decision."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from .models import now

Event = Literal["message", "plan", "belief", "model_call", "decision"]


class TraceLine(BaseModel):
    model_config = ConfigDict(extra="allow")

    time: str
    event: Event
    sender: str
    to: str
    type: str


def append_trace(path: Path, event: Event, sender: str, to: str, details: BaseModel) -> None:
    """`type` is the message's own, or else the event."""
    head = {"time": now().isoformat(timespec="milliseconds"), "event": event, "sender": sender, "to": to, "type": event}
    fields = details.model_dump(mode="json", exclude={"time"})
    with path.open("a", encoding="utf-8") as file:
        file.write(TraceLine.model_validate(head | fields).model_dump_json() + "\n")


def read_trace(path: Path) -> list[TraceLine]:
    return [TraceLine.model_validate_json(line) for line in path.read_bytes().splitlines()]
