"""The agents of a consultation: logged in as requests need them, and kept for the next request."""

import asyncio
import importlib
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import Any

from ..config import Settings
from ..services.answering.conversation import keep
from ..services.answering.requests import Reply, Request
from ..services.errors import BadInput, LitdeckError
from ..services.runs.folder import RunFolder
from ..services.stages.consulting import Consulted
from ..services.text import one_line
from ..services.workers import Workers
from .member import Member, title_of
from .messages import Body, Inquiry, Replied
from .server import Address
from .team import Team

_ON_CALL = ("query_understanding", "retrieval", "verifier", "acquisition", "summarizer")
# Logged in side by side at the start of a request. Any other is called in when a plan first speaks to it.
_FOR_A_QUESTION = ("retrieval", "verifier", "summarizer")
_EXPECTED = {None: _FOR_A_QUESTION, "ask": _FOR_A_QUESTION, "search": ("retrieval",), "note": ()}
_FOR_A_MAP = ("verifier", "summarizer")


class _Crew(Team):
    def __init__(self, run: Consulted, address: Address) -> None:
        super().__init__(run, address)
        self.members: dict[str, Member] = {}
        self.served: asyncio.Future[BadInput | None] = asyncio.get_running_loop().create_future()

    def can_call_in(self, role: str) -> bool:
        return role in _ON_CALL

    async def call_in(self, roles: Iterable[str]) -> None:
        new = {role: _agent(role)(self) for role in roles if role not in self.members}
        self.members |= new
        for outcome in await asyncio.gather(*(member.join() for member in new.values()), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def fail(self, agent: str, error: Exception) -> None:
        """A bad request ends only itself: one agent works at a time, so nothing else is under way."""
        if isinstance(error, BadInput) and not self.served.done():
            self.served.set_result(error)
        else:
            super().fail(agent, error)

    async def dismiss(self) -> None:
        self.end()
        await self.cancel_jobs()
        await asyncio.gather(*(member.leave() for member in self.members.values()), return_exceptions=True)


class _Gateway(Member):
    role = "gateway"

    def __init__(self, crew: _Crew) -> None:
        super().__init__(*self.credentials(crew), crew)
        self._crew = crew

    def receive(self, sender: str, body: Body) -> None:
        if not isinstance(body, Replied):
            raise LitdeckError(f"{title_of(sender)} sent the gateway “{body.type}”, which is not meant for it.")
        self._crew.served.set_result(None)


def _agent(role: str) -> Callable[[_Crew], Member]:
    """Imported when it is called in, since each agent brings its services along."""
    if role == _Gateway.role:
        return _Gateway
    agent: Callable[[_Crew], Member] = getattr(importlib.import_module(f".{role}", __package__), title_of(role))
    return agent


class Desk:
    def __init__(self, run: Consulted, address: Address) -> None:
        self._run = run
        self._address = address
        self._crew: _Crew | None = None
        self._turn = asyncio.Lock()

    async def put(self, request: Request) -> Reply:
        """Requests are served in turn. Whatever one raises, the next can still be put."""
        async with self._turn:
            self._run.open_case(request)
            try:
                refusal = await self._serve(request)
            except BaseException:
                await self.close()  # the agents may be in the middle of it, so the next request gets new ones
                raise
            if refusal:
                raise refusal
            return self._reply()

    async def close(self) -> None:
        crew, self._crew = self._crew, None
        if crew:
            await crew.dismiss()

    async def _serve(self, request: Request) -> BadInput | None:
        if self._crew and self._crew.outcome.done():
            await self.close()
        crew = self._crew = self._crew or _Crew(self._run, self._address)
        crew.served = asyncio.get_running_loop().create_future()
        await crew.call_in([_Gateway.role, "query_understanding", *_EXPECTED.get(request.use, _FOR_A_MAP)])
        crew.members[_Gateway.role].tell("query_understanding", Inquiry())
        watchdog = asyncio.create_task(crew.watch())
        endings: list[asyncio.Future[Any]] = [crew.served, crew.outcome]
        try:
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            watchdog.cancel()
        if not crew.served.done():
            raise crew.outcome.result() or LitdeckError("The consultation was closed before it had replied.")
        return crew.served.result()

    def _reply(self) -> Reply:
        case = self._run.case
        if case.reply is None or case.turn is None:
            raise LitdeckError("The agents finished without a reply. Check the plans.")
        if self._run.can_write:
            if case.turn.use != "note":
                case.turn.text = one_line(case.turn.text)
            try:
                keep(self._run.folder, case.turn)
            except OSError as error:
                raise LitdeckError(f"The conversation could not be saved: {error}.") from error
        return case.reply


@asynccontextmanager
async def open_desk(
    folder: RunFolder, settings: Settings, address: Address, workers: Workers, searcher: Workers
) -> AsyncIterator[Desk]:
    for chatty in ("slixmpp", "spade"):
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
    desk = Desk(Consulted(folder, settings, workers, searcher), address)
    try:
        yield desk
    finally:
        await desk.close()
