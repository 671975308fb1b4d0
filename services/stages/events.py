"""What a run tells whoever is watching it."""

from pydantic import BaseModel

from ..runs.models import Stage


class Progress(BaseModel):
    stage: Stage
    note: str = ""
    done: int = 0
    total: int | None = None


class Notice(BaseModel):
    text: str


RunEvent = Progress | Notice
