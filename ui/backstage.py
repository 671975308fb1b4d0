"""The background loop behind the Python API: XMPP servers and pools of workers that last as long as the process."""

import asyncio
import atexit
import contextlib
import queue
import threading
from collections.abc import Callable
from functools import cache

from ..agents.consulting import consultation
from ..agents.desk import Desk
from ..agents.runner import conduct
from ..agents.server import Address, xmpp_server
from ..config import Settings
from ..services.answering.requests import Reply, Request
from ..services.errors import BadInput, LitdeckError
from ..services.runs.folder import RunFolder
from ..services.runs.models import Decision, Gate
from ..services.stages.events import RunEvent
from ..services.workers import Workers
from .lone_workers import LoneWorkers, lone_workers_for

_STOPPING_SECONDS = 15
_GLANCE_SECONDS = 0.2


class _Unattended:
    def __init__(self) -> None:
        self.events: queue.SimpleQueue[RunEvent] = queue.SimpleQueue()
        self.left = threading.Event()

    def notify(self, event: RunEvent) -> None:
        self.events.put(event)

    async def decide(self, gate: Gate, folder: RunFolder) -> Decision:
        return Decision(gate=gate, by="--yes")


class Backstage:
    """Its methods block, and may be called from any thread, whether or not that runs a loop of its own."""

    def __init__(self) -> None:
        self._pools = contextlib.ExitStack()
        self._workers: dict[str | None, Workers] = {}  # by cluster
        self._servers = contextlib.AsyncExitStack()
        self._addresses: dict[str | None, Address] = {}
        self._connecting = asyncio.Lock()
        self._desk = contextlib.AsyncExitStack()
        self._warm: tuple[object, Desk] | None = None
        self._consulting = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="litdeck-agents", daemon=True).start()

    def conduct(self, folder: RunFolder, settings: Settings, progress: Callable[[RunEvent], object] | None) -> None:
        """`progress` is called on the caller's thread. If it raises, or at Ctrl-C, the run stops, resumably."""
        user = _Unattended()
        running = asyncio.run_coroutine_threadsafe(self._conduct(folder, settings, user), self._loop)
        try:
            while not (running.done() and user.events.empty()):
                with contextlib.suppress(queue.Empty):
                    event = user.events.get(timeout=_GLANCE_SECONDS)
                    if progress:
                        progress(event)
            running.result()
        finally:
            running.cancel()
            user.left.wait(_STOPPING_SECONDS)

    def consult(self, folder: RunFolder, settings: Settings, request: Request) -> Reply:
        replying = asyncio.run_coroutine_threadsafe(self._consult(folder, settings, request), self._loop)
        try:
            return replying.result()
        finally:
            replying.cancel()

    def close(self) -> None:
        with self._pools, contextlib.suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(self._wind_down(), self._loop).result(_STOPPING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _address(self, external: str | None) -> Address:
        async with self._connecting:
            if external not in self._addresses:
                self._addresses[external] = await self._servers.enter_async_context(xmpp_server(external))
            return self._addresses[external]

    def _workers_for(self, settings: Settings) -> Workers:
        if settings.cluster not in self._workers:
            # Not entered: a cluster is sought when there is work for it, so a finished review can be asked without.
            self._workers[settings.cluster] = self._pools.push(lone_workers_for(settings))
        return self._workers[settings.cluster]

    async def _conduct(self, folder: RunFolder, settings: Settings, user: _Unattended) -> None:
        try:
            await conduct(folder, settings, user, await self._address(settings.xmpp), self._workers_for(settings))
        except OSError as error:
            raise LitdeckError(f"The run stopped: {error}.") from error
        finally:
            user.left.set()

    async def _consult(self, folder: RunFolder, settings: Settings, request: Request) -> Reply:
        """The agents stay logged in for the run that was last asked, until it changes."""
        stamp = folder.path, folder.manifest.path.stat().st_mtime_ns, settings
        async with self._consulting:
            try:
                if self._warm is None or self._warm[0] != stamp:
                    await self._dismiss()
                    address, searcher = await self._address(settings.xmpp), self._desk.enter_context(LoneWorkers(1))
                    opening = consultation(folder, settings, address, self._workers_for(settings), searcher)
                    self._warm = stamp, await self._desk.enter_async_context(opening)
                return await self._warm[1].put(request)
            except BaseException as error:
                if not isinstance(error, BadInput):
                    await self._dismiss()
                raise

    async def _dismiss(self) -> None:
        self._warm = None
        await self._desk.aclose()

    async def _wind_down(self) -> None:
        await self._dismiss()
        await self._servers.aclose()
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)


_opening = threading.Lock()


@cache
def _opened() -> Backstage:
    opened = Backstage()
    atexit.register(opened.close)
    return opened


def backstage() -> Backstage:
    with _opening:
        return _opened()
