"""conversation.jsonl: what was asked of a run, the answers, and the user's notes. Only ever added to."""

import contextlib
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ..runs.folder import RunFolder
from ..runs.models import now
from .models import Answer
from .requests import Use


class Turn(BaseModel):
    time: datetime = Field(default_factory=now)
    use: Use
    text: str  # as the user wrote it
    meant: str = ""  # a question with its pronouns spelt out
    answer: Answer | None = None  # of a question
    papers: list[str] = []  # that it was about, in the order in which "the second one" counts
    subject: str = ""  # what "it" means next, where that is not the first of those papers
    compared: bool = False  # "they" means the first two


class History(BaseModel):
    turns: list[Turn] = []  # oldest first
    notes: list[Turn] = []


def history(folder: RunFolder) -> History:
    """A damaged line is passed over, and stays in the file."""
    kept = History()
    for line in _path(folder).read_bytes().splitlines() if _path(folder).is_file() else []:
        with contextlib.suppress(ValidationError):
            turn = Turn.model_validate_json(line.decode("utf-8-sig", "replace"))
            (kept.notes if turn.use == "note" else kept.turns).append(turn)
    return kept


def keep(folder: RunFolder, turn: Turn) -> None:
    """In one write, so that several programs can add to the file at once."""
    with _path(folder).open("a+b", buffering=0) as file:
        file.seek(max(file.tell() - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * cut_short + turn.model_dump_json().encode() + b"\n")


def _path(folder: RunFolder) -> Path:
    return folder.path / "conversation.jsonl"
