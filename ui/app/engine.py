"""The background loop on which all of the app's runs share one XMPP server and one pool of workers."""

import asyncio
import contextlib
import importlib
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import InvalidStateError
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ...config import Settings
from ...services.cluster import workers_for
from ...services.errors import BadInput, LitdeckError, NoEvidence, WaitingAtGate
from ...services.runs.folder import RunFolder
from ...services.runs.models import Decision
from .consultations import Consultations
from .sitting import Sitting, load_memo, save_memo, trace_length
from .status import RunState, Status, stages_of

if TYPE_CHECKING:
    from ...agents.server import Address

Result = TypeVar("Result")
Prepare = Callable[[], Settings]

MOST_AT_ONCE = 4  # reviews at work, for one user
_CLOSING_SECONDS = 15
_INTERRUPTED = "It was interrupted."


class Engine:
    def __init__(self, settings: Settings) -> None:
        self._xmpp = settings.xmpp
        self._lock = threading.RLock()  # also held to try a run's own lock, so that no sitting finds it taken
        self._sittings: dict[Path, Sitting] = {}
        self._refusals: dict[Path, tuple[int, str]] = {}  # errors that run.json does not hold, by trace length
        self._pool = contextlib.ExitStack()
        self._workers = self._pool.push(workers_for(settings))  # not entered: the app opens while its cluster is down
        self.consultations = Consultations(self._server, self._workers)
        self._held = contextlib.AsyncExitStack()
        self._address: Address | None = None
        self._connecting = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="litdeck-agents", daemon=True)
        self._thread.start()

    def call(self, work: Coroutine[None, None, Result]) -> Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def warm_up(self) -> None:
        """Import the agents and start their server now. A failure is met again, and shown, by the first run."""
        asyncio.run_coroutine_threadsafe(self._server(), self._loop)

    async def _server(self) -> "Address":
        async with self._connecting:
            if self._address is None:
                await asyncio.to_thread(importlib.import_module, "...agents.runner", __package__)
                from ...agents.server import xmpp_server

                self._address = await self._held.enter_async_context(xmpp_server(self._xmpp))
            return self._address

    def require_room(self, home: Path) -> None:
        with self._lock:
            if sum(path.parent == home and not each.asking for path, each in self._sittings.items()) >= MOST_AT_ONCE:
                raise BadInput(f"{MOST_AT_ONCE} of your reviews are at work. Wait for one of them, or cancel one.")

    def begin(self, folder: RunFolder, prepare: Prepare) -> None:
        """Start or resume the run, unless it is under way."""
        with self._lock:
            if folder.path in self._sittings:
                return
            if self._closed:
                raise LitdeckError("litdeck is closing. Start it again, and resume the review from the library.")
            with folder.locked():
                memo = load_memo(folder).model_copy(update={"cancelled_at": None})
                save_memo(folder, memo)
            self._refusals.pop(folder.path, None)
            self._sittings[folder.path] = sitting = Sitting(RunFolder(folder.path), memo)
            self._loop.call_soon_threadsafe(self._seat, sitting, prepare)

    def _seat(self, sitting: Sitting, prepare: Prepare) -> None:
        task = self._loop.create_task(self._sit(sitting, prepare))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _sit(self, sitting: Sitting, prepare: Prepare) -> None:
        folder, refusal = sitting.folder, None
        try:
            settings, address = await asyncio.to_thread(prepare), await self._server()
            from ...agents.runner import conduct

            if not sitting.stopping:
                sitting.task = asyncio.current_task()  # only from here, as the server is not this run's to cut off
                await conduct(folder, settings, sitting, address, self._workers)
        except (asyncio.CancelledError, WaitingAtGate, NoEvidence):
            pass
        except (LitdeckError, OSError) as error:
            refusal = str(error)
        except Exception as error:
            refusal = f"Unexpected {type(error).__name__}. `litdeck resume` with LITDECK_DEBUG=1 shows where."
        with self._lock:
            del self._sittings[folder.path]
            if refusal:
                self._refusals[folder.path] = trace_length(folder), refusal
            if sitting.cancelled:
                sitting.memo.cancelled_at = trace_length(folder)
            save_memo(folder, sitting.memo)

    def decide(self, folder: RunFolder, decision: Decision, turn: int, prepare: Prepare) -> bool:
        """False if the run is not, or no longer, at that gate and turn."""
        with self._lock:
            status = self.status(folder)
            if (status.state, status.gate, status.turn) != ("waiting", decision.gate, turn):
                return False
            if sitting := self._sittings.get(folder.path):
                with contextlib.suppress(InvalidStateError):
                    if asking := sitting.asking:
                        asking.answer.set_result(decision)
                        return True
                return False
            save_memo(folder, load_memo(folder).model_copy(update={"answer": decision, "turn": turn}))
            self.begin(folder, prepare)
            return True

    def cancel(self, folder: RunFolder) -> None:
        with self._lock:
            if sitting := self._sittings.get(folder.path):
                sitting.cancelled = True
                self._loop.call_soon_threadsafe(sitting.stop)
            elif (state := self.status(folder).state) == "elsewhere":
                raise BadInput("Another litdeck is working on this review. Stop it there.")
            elif state == "waiting":
                save_memo(folder, load_memo(folder).model_copy(update={"cancelled_at": trace_length(folder)}))

    def status(self, folder: RunFolder) -> Status:
        with self._lock:
            folder = RunFolder(folder.path)  # read afresh
            sitting = self._sittings.get(folder.path)
            asking = sitting.asking if sitting else None  # before the files, which are complete once it is set
            manifest, turn = folder.manifest.load(), len(folder.decisions.load())
            memo = sitting.memo if sitting else load_memo(folder)
            state: RunState
            if sitting:
                is_asking = asking and not asking.answer.done() and not sitting.cancelled
                state, error = "waiting" if is_asking else "running", None
            else:
                state, error = self._at_rest(folder, memo.cancelled_at)
        stage, elapsed = (sitting.stage, time.monotonic() - sitting.since) if sitting else (None, 0.0)
        costs = manifest.stages.values()
        return Status(
            question=manifest.question,
            state=state,
            gate=manifest.gate,
            error=error,
            warnings=manifest.warnings,
            stages=stages_of(manifest, state, memo.notes, stage, elapsed),
            model=manifest.settings.model,
            tokens=sum(cost.prompt_tokens + cost.completion_tokens for cost in costs),
            cost_usd=sum(cost.cost_usd for cost in costs),
            turn=turn,
        )

    def _at_rest(self, folder: RunFolder, cancelled_at: int | None) -> tuple[RunState, str | None]:
        manifest, length = folder.manifest.load(), trace_length(folder)
        if manifest.state in ("done", "no_evidence"):
            return manifest.state, manifest.error
        try:
            with contextlib.suppress(OSError), folder.locked():  # a folder that is read-only is nobody's
                pass
        except BadInput:
            return "elsewhere", None
        if cancelled_at == length:
            return "cancelled", None
        if (refusal := self._refusals.get(folder.path)) and refusal[0] == length:
            return "failed", refusal[1]
        if manifest.state == "running" or manifest.error == _INTERRUPTED:
            return "interrupted", None
        return manifest.state, manifest.error

    def close(self) -> None:
        """Stop every run where it can be resumed."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
        with self._pool, contextlib.suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._wind_down(), self._loop).result(_CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(_CLOSING_SECONDS)
        if not self._thread.is_alive():
            self._loop.close()

    async def _wind_down(self) -> None:
        for sitting in list(self._sittings.values()):
            sitting.stop()
        await asyncio.gather(self.consultations.close(), *self._tasks, return_exceptions=True)
        async with self._connecting:
            await self._held.aclose()
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)
