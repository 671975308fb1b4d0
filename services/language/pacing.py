"""How many requests one provider gets at a time, from all of this process's runs and models together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

REPLIES_BEFORE_WIDENING = 20


class Pace:
    def __init__(self, most: int) -> None:
        self._most = self._allowed = most
        self._in_flight = 0
        self._holds = 0
        self._replies = 0
        self._queue = asyncio.Lock()
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._queue:
            while self._holds or self._in_flight >= self._allowed:
                self._changed.clear()
                await self._changed.wait()
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._changed.set()

    async def hold(self, seconds: float) -> None:
        """Wait, and let no other request start meanwhile."""
        self._holds += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self._holds -= 1
            self._changed.set()

    def note_rate_limit(self) -> None:
        self._allowed, self._replies = max(1, self._allowed // 2), 0

    def note_reply(self) -> None:
        self._replies += 1
        if self._replies >= REPLIES_BEFORE_WIDENING:
            self._allowed, self._replies = min(self._most, self._allowed + 1), 0


_PACES: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str, int], Pace] = WeakValueDictionary()


def pace_of(server: str, most: int) -> Pace:
    return _PACES.setdefault((asyncio.get_running_loop(), server, most), Pace(most))
