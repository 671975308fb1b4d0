"""Our side of a Dask cluster. It has a loop and a thread of its own, so that it serves any loop, or none."""

import asyncio
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from .cluster_client import ClusterFailed, cause_of, checked_address, close_client, open_client
from .errors import LitdeckError
from .workers import WorkerLost

NO_WORKERS_SECONDS = 30.0
SILENCE_SECONDS = 30.0
MOST_BYTES_UNDER_WAY = 128 * 2**20  # a further task waits unpacked
_GLANCE_SECONDS = 0.5
_SULK_SECONDS = 2  # for which a failure stands, so that the tasks in the queue do not each wait to meet it
_CLOSING_SECONDS = 3
_SAME_VERSION = "Install the same litdeck and libraries on every worker"


class Link:
    def __init__(self, address: str) -> None:
        self.address = checked_address(address)
        self.threads = 0
        self._client: Any = None
        self._watch: asyncio.Task[LitdeckError] | None = None  # ends with the reason why the client is of no more use
        self._failure: tuple[float, LitdeckError] | None = None
        self._bytes_under_way = 0
        self._room = asyncio.Event()
        self._connecting, self._packing, self._suspects = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda loop, context: None)  # Dask's own tasks fail loudly with its scheduler
        self._thread = threading.Thread(target=self._loop.run_forever, name="litdeck-cluster", daemon=True)
        self._thread.start()

    def connect(self) -> Future[Any]:
        return self._begin(self._connected())

    def submit(self, seconds: float, task: Callable[..., object], args: tuple[object, ...]) -> Future[Any]:
        return self._begin(self._carry_out(seconds, task, args))

    def close(self) -> None:
        if not self._thread.is_alive():
            return
        with suppress(TimeoutError):
            self._begin(self._wind_down()).result(_CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(_CLOSING_SECONDS)
        if not self._thread.is_alive():
            self._loop.close()

    def _begin(self, work: Coroutine[None, None, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _connected(self) -> tuple[Any, asyncio.Task[LitdeckError]]:
        async with self._connecting:
            if self._failure and time.monotonic() - self._failure[0] < _SULK_SECONDS:
                raise self._failure[1].with_traceback(None)
            if self._watch is None or self._watch.done():
                try:
                    self._client = await open_client(self.address)
                    await self._count_threads(self._client)
                except LitdeckError as error:
                    failure = self._lost() if self._watch else error  # an address that has served is no bad input
                    await self._give_up(failure)
                    raise failure from error.__cause__
                self._watch = asyncio.create_task(self._watched(self._client))
            return self._client, self._watch

    async def _count_threads(self, client: Any) -> None:
        async def ask() -> int:
            return sum((await client.nthreads()).values())

        asking = asyncio.create_task(ask())
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                while client.status == "running" and not asking.done():
                    await asyncio.wait([asking], timeout=_GLANCE_SECONDS)
            self.threads = asking.result()
        except Exception as error:
            raise self._lost() from error
        finally:
            asking.cancel()

    async def _watched(self, client: Any) -> LitdeckError:
        """Dask itself would wait for ever on a silent scheduler, or on one with no workers."""
        served = time.monotonic()
        try:
            while time.monotonic() - served < NO_WORKERS_SECONDS:
                await asyncio.sleep(_GLANCE_SECONDS)
                await self._count_threads(client)
                if self.threads or not self._bytes_under_way:
                    served = time.monotonic()
            fault = f"has had no workers for {NO_WORKERS_SECONDS:g} s"
            raise ClusterFailed.at(self.address, fault, "Start some with `dask worker`")
        except ClusterFailed as error:
            await self._give_up(error)
            return error

    async def _give_up(self, error: LitdeckError) -> None:
        self._failure = time.monotonic(), error
        await close_client(self._client)

    def _lost(self) -> ClusterFailed:
        return ClusterFailed.at(self.address, "was lost", "Start its scheduler again")

    async def _carry_out(self, seconds: float, task: Callable[..., object], args: tuple[object, ...]) -> Any:
        from .cluster_tasks import Outcome

        outcome: Outcome | None = await self._attempt(seconds, task, args)
        if outcome is None:
            # Dask blames every task that a dying worker had. Tried one at a time, only the culprit fails again.
            async with self._suspects:
                outcome = await self._attempt(seconds, task, args)
        match outcome:
            case None:
                raise WorkerLost("it crashed the cluster's workers that took it up")
            case "done", result:
                return pickle.loads(result)
            case "unreadable", error:
                raise pickle.loads(error)
            case "lost", reason:
                raise WorkerLost(reason.decode())
            case "other version", _:
                raise ClusterFailed.at(self.address, "has a worker with another version of litdeck", _SAME_VERSION)
            case _, reason:
                fault = f"has a worker that failed ({reason.decode()})"
                raise ClusterFailed.at(self.address, fault, "Mend or stop that worker")

    async def _attempt(self, seconds: float, task: Callable[..., object], args: tuple[object, ...]) -> Any:
        """The outcome, or None if the workers that had the task died."""
        from .cluster_tasks import parcel_of

        async with self._packing:
            while self._bytes_under_way >= MOST_BYTES_UNDER_WAY:
                self._room.clear()
                await self._room.wait()
            client, watch = await self._connected()
            parcel = parcel_of(seconds, task, args)
            try:
                future = client.submit(pickle.loads, parcel, key=f"litdeck-{uuid.uuid4().hex}")
            except Exception as error:
                raise self._lost() from error
            size = len(parcel)
            self._bytes_under_way += size
            del parcel
        answer = asyncio.create_task(self._answer(future))
        try:
            await asyncio.wait([answer, watch], return_when=asyncio.FIRST_COMPLETED)
            if answer.done() and not answer.cancelled() and not answer.exception():
                return answer.result()
            if self._failure and (watch.done() or client.status in ("closing", "closed")):
                raise self._failure[1].with_traceback(None)
            raise self._lost() if answer.cancelled() else answer.exception() or self._lost()
        finally:
            answer.cancel()
            future.release()  # which cancels it, and frees the paper and the result on the cluster
            self._bytes_under_way -= size
            self._room.set()

    async def _answer(self, future: Any) -> Any:
        from distributed import KilledWorker

        try:
            return await future
        except KilledWorker:
            return None
        except (ImportError, AttributeError, TypeError) as error:
            fault = f"has a worker without this version of litdeck ({cause_of(error)})"
            raise ClusterFailed.at(self.address, fault, _SAME_VERSION) from error
        except Exception as error:
            if future.status != "error":
                raise self._lost() from error
            fault = f"has a worker that failed ({cause_of(error)})"
            raise ClusterFailed.at(self.address, fault, "Mend or stop that worker") from error

    async def _wind_down(self) -> None:
        await close_client(self._client)
        left = asyncio.all_tasks() - {asyncio.current_task()}
        for task in left:
            task.cancel()
        if left:
            await asyncio.wait(left, timeout=1)
