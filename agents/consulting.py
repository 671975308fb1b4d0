"""Putting requests to a finished review. It takes no lock on the run, and changes none of its results."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING

from ..config import Settings
from ..services.answering.holdings import holdings_of
from ..services.answering.lookup import open_index
from ..services.answering.requests import Reply, Request
from ..services.errors import LitdeckError
from ..services.runs.folder import RunFolder
from ..services.workers import Workers

if TYPE_CHECKING:
    from .desk import Desk
    from .server import Address

_OPENING_SECONDS = 900  # far above need, so that only a hang meets it


@asynccontextmanager
async def consultation(
    folder: RunFolder, settings: Settings, address: "Address", workers: Workers, searcher: Workers | None = None
) -> AsyncIterator["Desk"]:
    """A desk for any number of requests. The index stays open in `searcher`, by default a process of its own."""
    from .desk import open_desk

    with ExitStack() as own:
        searcher = searcher or own.enter_context(Workers(1))
        async with (
            _index_opening(folder, settings, searcher),
            open_desk(folder, settings, address, workers, searcher) as desk,
        ):
            yield desk


async def consult_alone(folder: RunFolder, settings: Settings, request: Request) -> Reply:
    """One request, with a server and a worker of its own."""
    with Workers(1) as worker:
        async with _index_opening(folder, settings, worker, wanted=request.use in (None, "ask", "search")):
            # Imported only now, so that the worker loads the embedding model meanwhile.
            from .desk import open_desk
            from .server import xmpp_server

            async with (
                xmpp_server(settings.xmpp) as address,
                open_desk(folder, settings, address, worker, worker) as desk,
            ):
                return await desk.put(request)


@asynccontextmanager
async def _index_opening(
    folder: RunFolder, settings: Settings, searcher: Workers, wanted: bool = True
) -> AsyncIterator[None]:
    holdings = holdings_of(folder, settings)

    async def open_it() -> None:
        with suppress(LitdeckError):  # the first search meets the same fault, and reports it
            if wanted:
                await searcher.run(_OPENING_SECONDS, open_index, holdings)

    opening = asyncio.create_task(open_it())
    await asyncio.sleep(0)  # hands it to the worker
    try:
        yield
    finally:
        opening.cancel()
