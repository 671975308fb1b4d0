"""Choosing between this machine's workers and a Dask cluster."""

import asyncio
from collections.abc import Callable
from multiprocessing.context import SpawnContext
from types import TracebackType
from typing import Self
from weakref import WeakKeyDictionary

from ..config import Settings
from .cluster_link import Link
from .text import counted
from .workers import Result, Workers

_MOST_SIDE_BY_SIDE = 512
_TRIAL_SECONDS = 900  # the worker may have to download the model


def workers_for(settings: Settings, count: int | None = None, context: SpawnContext | None = None) -> Workers:
    """To be used in a `with`, which tries the scheduler at once. It needs no event loop."""
    return ClusterWorkers(settings.cluster, count, context) if settings.cluster else Workers(count, context)


async def try_cluster(address: str, settings: Settings) -> str:
    """Have a worker embed a text, which shows that it has our version of litdeck and the model."""
    from .evidence.embedding import EmbeddingModel, embed

    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    with ClusterWorkers(address, 1) as workers:
        await workers.offload(_TRIAL_SECONDS, embed, model, ["A short test."])
        return f"{address} has {counted(workers.threads, 'thread')}, and a worker embedded a text"


class ClusterWorkers(Workers):
    """`offload` goes to the cluster, and `run` stays on this machine. A lost scheduler is sought again when needed."""

    def __init__(self, address: str, count: int | None = None, context: SpawnContext | None = None) -> None:
        self._link = Link(address)
        super().__init__(count, context)
        self.is_remote = True
        self._places: WeakKeyDictionary[asyncio.Semaphore, int] = WeakKeyDictionary()

    async def offload(self, seconds: float, task: Callable[..., Result], /, *args: object) -> Result:
        """Raises UnreadablePaper or WorkerLost if the paper is at fault, and ClusterFailed if it is not."""
        result: Result = await asyncio.wrap_future(self._link.submit(seconds, task, args))
        self.turn()  # workers may have joined
        return result

    def turn(self) -> asyncio.Semaphore:
        wanted, turns = self.side_by_side, super().turn()
        for _ in range(self._places.setdefault(turns, wanted), wanted):
            self._places[turns] += 1
            turns.release()
        return turns

    @property
    def side_by_side(self) -> int:
        return min(max(2 * self.threads, super().side_by_side), _MOST_SIDE_BY_SIDE)

    @property
    def threads(self) -> int:
        """Of all the cluster's workers, when it was last asked."""
        return self._link.threads

    def __enter__(self) -> Self:
        try:
            self._link.connect().result()
        except BaseException:
            self.__exit__(None, None, None)
            raise
        return super().__enter__()

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        try:
            self._link.close()
        finally:
            super().__exit__(kind, error, trace)
