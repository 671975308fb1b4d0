"""What is remembered of each `add` and `update`."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter

from ..claims.models import Claim
from ..runs.folder import RunFolder
from ..runs.models import now
from ..runs.stored import Stored
from ..sources.models import Paper


class Before(BaseModel):
    """The run as it stood."""

    finished: bool  # with a review, and not for want of evidence
    papers: list[Paper] = []
    claims: list[Claim] = []
    warnings: list[str] = []
    warnings_before_writing: int | None = None


class Growth(BaseModel):
    kind: Literal["add", "update"]
    round: int  # of the search
    time: datetime = Field(default_factory=now)
    before: Before
    earlier: str | None = None  # where the results of before are kept, relative to the run folder
    names_papers: bool = False  # by id or address, which is leave to fetch them
    outcome: Literal["changed", "untouched"] | None = None  # None until what it brought has been screened
    screened: int = 0
    relevant: int = 0
    notes: list[str] = []
    failures: list[str] = []


_LOG = TypeAdapter(list[Growth])


def growth_log(folder: RunFolder) -> Stored[list[Growth]]:
    """Oldest first."""
    return Stored(folder.work / "growth.json", _LOG, [])


def last_revised(folder: RunFolder) -> datetime:
    revisions = [growth.time for growth in growth_log(folder).load() if growth.outcome == "changed"]
    return max([folder.manifest.load().created, *revisions])


def names_papers(folder: RunFolder) -> bool:
    return any(growth.names_papers for growth in growth_log(folder).load())
