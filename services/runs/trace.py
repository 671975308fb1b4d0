"""trace.jsonl: one line per message, chosen plan, changed belief, model call and decision."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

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
    line = TraceLine.model_validate(head | fields).model_dump_json().encode() + b"\n"
    with path.open("a+b") as file:
        file.write(b"\n" * _is_torn(file) + line)


def _is_torn(file: BinaryIO) -> bool:
    file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
    return file.read(1) not in (b"", b"\n")


def mend_trace(path: Path) -> None:
    """Cut off the part of a line that a full disk or a kill has left. Hold the run's lock."""
    with suppress(FileNotFoundError), path.open("r+b") as file:
        if _is_torn(file):
            file.seek(0)
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))


def read_trace(path: Path) -> list[TraceLine]:
    """A torn line is passed over."""
    lines = []
    for line in path.read_bytes().splitlines():
        with suppress(ValidationError):
            lines.append(TraceLine.model_validate_json(line))
    return lines
