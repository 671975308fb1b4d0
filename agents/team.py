"""What the agents of one run share: addresses, a signing key, their running jobs, and how the run ended."""

import asyncio
import hmac
import itertools
import secrets
from collections.abc import Coroutine, Iterable

from ..services.errors import LitdeckError
from ..services.files import full_disk_behind
from ..services.stages.run import Run, acting_agent
from ..services.text import one_line
from .server import Address

DELIVERY_SECONDS = 20


class Team:
    def __init__(self, run: Run, address: Address) -> None:
        self.run = run
        self.address = address
        # A name that has logged in before gets no messages from pyjabber, so each start has new ones.
        self.suffix = secrets.token_hex(5)
        self.jids: dict[str, str] = {}
        self.outcome: asyncio.Future[BaseException | None] = asyncio.get_running_loop().create_future()
        self._key = secrets.token_bytes(32)
        self._jobs: set[asyncio.Task[None]] = set()
        self._numbers = itertools.count(1)
        self._in_transit: dict[str, str] = {}
        self._quiet_ticks = 0  # since the last delivery: a long queue that moves is not lost
        self._last_message = "the start"
        run.on_halt = self.halt

    def can_call_in(self, role: str) -> bool:
        """Whether an agent that is not logged in can still be had. In a review, all are there from the start."""
        return False

    async def call_in(self, roles: Iterable[str]) -> None:
        raise NotImplementedError

    def end(self, error: BaseException | None = None) -> None:
        """The first ending counts; whatever follows is its consequence."""
        if not self.outcome.done():
            self.outcome.set_result(error)

    async def halt(self, error: LitdeckError) -> None:
        """Every job is cancelled, so that none can take a spent budget for a model's failure, and fall back."""
        self.end(error)
        await self.cancel_jobs()

    def fail(self, agent: str, error: Exception) -> None:
        if full_disk := full_disk_behind(error):
            cause = error
            error = LitdeckError(
                f"The disk is full ({full_disk.strerror}). Make room for the run and for temporary files."
            )
            error.__cause__ = cause
        elif not isinstance(error, LitdeckError):
            cause = error
            detail = cause if isinstance(cause, OSError) else f"{type(cause).__name__}: {cause}"
            error = LitdeckError(one_line(f"The {agent} agent failed: {detail}")[:500])
            error.__cause__ = cause
        self.end(error)

    def start_job(self, agent: str, work: Coroutine[None, None, None]) -> None:
        async def guarded() -> None:
            acting_agent.set(agent)
            try:
                await work
            except Exception as error:
                self.fail(agent, error)

        job = asyncio.create_task(guarded())
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        job.add_done_callback(lambda _: work.close())  # it may be cancelled before it has begun

    async def cancel_jobs(self) -> None:
        for job in self._jobs:
            job.cancel()
        if self._jobs:
            await asyncio.wait(self._jobs, timeout=5)

    def signature(self, *parts: str) -> str:
        """The server does not check senders, and anyone may register on it; only this run knows the key."""
        return hmac.new(self._key, "\n".join(parts).encode(errors="replace"), "sha256").hexdigest()

    def note_sent(self, description: str) -> str:
        number = str(next(self._numbers))
        self._in_transit[number] = description
        self._last_message = description
        return number

    def note_received(self, number: str) -> bool:
        """False for a message that has arrived before."""
        if self._in_transit.pop(number, None) is None:
            return False
        self._quiet_ticks = 0
        return True

    async def watch(self) -> None:
        """End a run that would otherwise hang. It counts ticks, so a sleeping laptop loses no run."""
        while not self.outcome.done():
            await asyncio.sleep(1)
            self._quiet_ticks = self._quiet_ticks + 1 if self._in_transit else 0
            if self._quiet_ticks >= DELIVERY_SECONDS:
                lost = f"did not deliver {next(iter(self._in_transit.values()))} within {DELIVERY_SECONDS} s"
                self.end(LitdeckError(f"The XMPP server at {self.address} {lost}."))
            if not self._jobs and not self._in_transit:
                self.end(LitdeckError(f"No agent has anything left to do after {self._last_message}. Check the plans."))
