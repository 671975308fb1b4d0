"""Agents that stay with a finished review between requests, so that only the first one waits for them."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...config import Settings
from ...services.answering.requests import Reply, Request
from ...services.errors import LitdeckError
from ...services.runs.folder import RunFolder
from ...services.workers import Workers

if TYPE_CHECKING:
    from ...agents.server import Address

IDLE_SECONDS = 600
MOST_OPEN = 4  # then the one that was asked longest ago makes room

_Wish = tuple[Request | None, asyncio.Future[Reply | None]]


@dataclass
class _Seat:
    stamp: tuple[int, Settings]
    wishes: asyncio.Queue[_Wish | None] = field(default_factory=asyncio.Queue)  # None: leave


class Consultations:
    """Only to be used on the engine's loop."""

    def __init__(self, server: Callable[[], Awaitable["Address"]], workers: Workers) -> None:
        self._server, self._workers = server, workers
        self._seats: dict[Path, _Seat] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def put(self, folder: RunFolder, settings: Settings, request: Request | None) -> Reply | None:
        """With no request, the agents only get ready."""
        stamp = folder.review.path.stat().st_mtime_ns, settings
        seat = self._seats.pop(folder.path, None)
        if seat and seat.stamp != stamp:
            seat.wishes.put_nowait(None)
            seat = None
        if not seat:
            if len(self._seats) >= MOST_OPEN:
                self._seats.pop(next(iter(self._seats))).wishes.put_nowait(None)
            seat = _Seat(stamp)
            task = asyncio.create_task(self._attend(seat, folder, settings))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._seats[folder.path] = seat
        reply: asyncio.Future[Reply | None] = asyncio.get_running_loop().create_future()
        seat.wishes.put_nowait((request, reply))
        return await reply

    async def _attend(self, seat: _Seat, folder: RunFolder, settings: Settings) -> None:
        failure: Exception = LitdeckError("The agents had to leave. Ask again.")
        wish = None
        try:
            address = await self._server()
            from ...agents.consulting import consultation

            async with consultation(folder, settings, address, self._workers) as agents:
                while wish := await self._next(seat, folder):
                    request, reply = wish
                    try:
                        reply.set_result(await agents.put(request) if request else None)
                    except LitdeckError as error:
                        reply.set_exception(error)
        except (LitdeckError, OSError) as error:
            failure = LitdeckError(str(error))
        except Exception as error:
            failure = LitdeckError(f"Unexpected {type(error).__name__}. Ask again.")
        finally:
            self._vacate(seat, folder)
            for left in filter(None, [wish, *(seat.wishes.get_nowait() for _ in range(seat.wishes.qsize()))]):
                if not left[1].done():
                    left[1].set_exception(failure)

    async def _next(self, seat: _Seat, folder: RunFolder) -> _Wish | None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(IDLE_SECONDS):
                return await seat.wishes.get()
        if not seat.wishes.empty():
            return seat.wishes.get_nowait()
        self._vacate(seat, folder)  # now, so that no request lines up behind agents that are leaving
        return None

    def _vacate(self, seat: _Seat, folder: RunFolder) -> None:
        if self._seats.get(folder.path) is seat:
            del self._seats[folder.path]

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
