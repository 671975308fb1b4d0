"""One stretch of work on a run, from its start or resumption until it stops. To the agents, this is the user."""

import asyncio
import contextlib
import time
from concurrent.futures import Future
from dataclasses import dataclass, field

from pydantic import BaseModel, TypeAdapter

from ...services.errors import LitdeckError, WaitingAtGate
from ...services.runs.folder import RunFolder
from ...services.runs.models import Decision, Gate, Stage
from ...services.runs.stored import Stored
from ...services.stages.events import Progress, RunEvent

PATIENCE_SECONDS = 900  # then the agents leave and the lock is free; the run still waits, on disk


class Memo(BaseModel):
    """What the app remembers of a run beyond run.json."""

    notes: dict[Stage, Progress] = {}
    cancelled_at: int | None = None  # the trace's length then, so that a resume from anywhere outdates it
    answer: Decision | None = None  # given, and not yet taken up by the agents
    turn: int = 0  # which that answer is for


def load_memo(folder: RunFolder) -> Memo:
    try:
        return _stored(folder).load()
    except (LitdeckError, OSError):
        return Memo()


def save_memo(folder: RunFolder, memo: Memo) -> None:
    with contextlib.suppress(OSError):  # the run itself reports a full disk
        if folder.manifest.exists():
            _stored(folder).save(memo)


def _stored(folder: RunFolder) -> Stored[Memo]:
    return Stored(folder.work / "app.json", TypeAdapter(Memo), Memo())


def trace_length(folder: RunFolder) -> int:
    return folder.trace.stat().st_size if folder.trace.exists() else 0


@dataclass(frozen=True)
class Asking:
    gate: Gate
    turn: int
    answer: Future[Decision] = field(default_factory=Future)


class Sitting:
    def __init__(self, folder: RunFolder, memo: Memo) -> None:
        self.folder = folder
        self.memo = memo
        self.asking: Asking | None = None
        self.stage: Stage | None = None
        self.since = time.monotonic()
        self.task: asyncio.Task[None] | None = None
        self.stopping = False
        self.cancelled = False  # by the user, where otherwise the app is closing

    def notify(self, event: RunEvent) -> None:
        if isinstance(event, Progress):
            if event.stage != self.stage:
                self.stage, self.since = event.stage, time.monotonic()
            if event.note or event.total:
                self.memo.notes = self.memo.notes | {event.stage: event}  # a new one, as other threads read it

    async def decide(self, gate: Gate, folder: RunFolder) -> Decision:
        turn = len(folder.decisions.load())
        early, self.memo.answer, self.stage = self.memo.answer, None, None
        save_memo(folder, self.memo)
        if early and (early.gate, self.memo.turn) == (gate, turn):
            return early
        self.asking = asking = Asking(gate, turn)
        try:
            await asyncio.wait([asyncio.wrap_future(asking.answer)], timeout=PATIENCE_SECONDS)
        except asyncio.CancelledError:
            if not asking.answer.cancel():  # given just before the stop, and so kept for the next sitting
                self.memo.answer, self.memo.turn = asking.answer.result(), turn
                save_memo(folder, self.memo)
            raise
        finally:
            unanswered = asking.answer.cancel()
            self.asking = None
        if unanswered:
            raise WaitingAtGate(f"The run waits at the {gate} gate.")
        return asking.answer.result()

    def stop(self) -> None:
        """On the loop. Only once, or the agents would be cut off while they leave."""
        if not self.stopping:
            self.stopping = True
            if self.task:
                self.task.cancel()
