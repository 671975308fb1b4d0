"""The one executor for parsing and embedding: processes of their own, killed at a deadline."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.context import SpawnContext
from pathlib import Path
from types import TracebackType
from typing import ParamSpec, Self, TypeVar
from weakref import WeakKeyDictionary

from pebble import ProcessExpired, ProcessPool

from .errors import LitdeckError
from .head_start import ctrl_c_held_back, worker_context

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_WORKERS = 4


class WorkerLost(LitdeckError):
    """The task ran past its deadline or crashed its process."""


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.dup2(2, 1)  # standard output is kept for the command's result
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os._exit(1)


@contextmanager
def memory_cap(megabytes: int) -> Iterator[None]:
    """In a worker on Linux: what the block asks for beyond this fails, which may crash the worker and nothing else."""
    if sys.platform != "linux" or multiprocessing.parent_process() is None:
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    cap = min(limit for limit in (in_use + megabytes * 2**20, *before) if limit != resource.RLIM_INFINITY)
    resource.setrlimit(resource.RLIMIT_AS, (cap, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def _usable_cores() -> int:
    """A container or a batch system may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    def __init__(self, count: int | None = None, context: SpawnContext | None = None) -> None:
        self.count = count or min(_usable_cores(), _MOST_WORKERS)
        self.is_remote = False  # whether `offload` runs its tasks on other machines
        self._turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()
        self._context = context or worker_context()
        self._pool: ProcessPool | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def _working_pool(self) -> ProcessPool:
        """Started at the first task, and again if a worker died while all were idle, at which pebble gives up."""
        with self._lock:
            if self._is_closed:
                raise RuntimeError("The workers have been stopped.")
            if self._pool is None or not self._pool.active:
                self._stop_pool()
                self._pool = ProcessPool(max_workers=self.count, initializer=_prepare_worker, context=self._context)
                with ctrl_c_held_back():
                    _ = self._pool.active  # asking starts it
            return self._pool

    def _stop_pool(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()

    async def run(
        self, seconds: float, task: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Run a module-level function in a worker; the deadline counts from when the worker takes it up."""
        future = self._working_pool().schedule(task, args=list(args), kwargs=kwargs, timeout=seconds)
        try:
            result: Result = await asyncio.wrap_future(future)
        except TimeoutError:
            raise WorkerLost(f"it took more than {seconds:g} s") from None
        except ProcessExpired:
            raise WorkerLost("it crashed the process that worked on it") from None
        except BrokenProcessPool:
            raise WorkerLost("the process for it ended before it could begin") from None
        return result

    async def offload(self, seconds: float, task: Callable[..., Result], /, *args: object) -> Result:
        """`run`, for a task that touches no file of ours, and so may go to a cluster."""
        return await self.run(seconds, task, *args)

    def turn(self) -> asyncio.Semaphore:
        """Held while a paper is in memory for a task, so that a thousand of them wait on disk."""
        return self._turns.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(self.side_by_side))

    @property
    def side_by_side(self) -> int:
        """How many tasks to have under way so that no worker waits."""
        return 2 * self.count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        with self._lock:
            self._is_closed = True
            self._stop_pool()
