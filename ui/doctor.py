"""`litdeck doctor`."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from importlib.metadata import version
from platform import python_version

from rich.text import Text

from ..agents.standalone import try_agents
from ..config import Settings
from ..services.checkup import Checkup, Finding, tried
from ..services.cluster import try_cluster
from ..services.sources.clients import DEFAULT_SOURCES, SOURCE_NAMES
from ..services.workers import Workers
from .console import open_console

_STYLES = {"ok": "green", "limited": "yellow", "broken": "bold red"}


async def _findings(settings: Settings, workers: Workers, offline: bool) -> AsyncIterator[Finding]:
    checkup = Checkup(settings, workers)
    yield await tried("Folders", checkup.folders, needed=True)
    yield await tried("Agents", lambda: try_agents(settings, workers), needed=True)
    yield await tried("PDF reading", checkup.reading, needed=True)
    yield await tried("Embedding model", checkup.embedding, needed=False, loss="Reviews will use keywords alone.")
    if settings.qdrant_url:
        yield await tried("Qdrant", checkup.qdrant, needed=False, loss="Questions to a review will fail.")
    if settings.cluster:
        yield await tried("Dask cluster", partial(try_cluster, settings.cluster, settings), needed=True)
    yield await tried("LibreOffice", checkup.office, needed=False, loss="Reviews will have no final.pdf.")
    if not offline:
        loss = "Reviews go on without it."
        asked = (
            tried(SOURCE_NAMES[it], partial(checkup.source, it), needed=False, loss=loss) for it in DEFAULT_SOURCES
        )
        for finding in await asyncio.gather(*asked):
            yield finding
    yield await tried("Language model", checkup.language_model, needed=True)


def examine(settings: Settings, offline: bool) -> bool:
    """Whether a review can be made."""
    console = open_console()
    console.print(f"litdeck {version('litdeck')} on Python {python_version()}", style="bold")

    async def report(workers: Workers) -> bool:
        states = []
        async for finding in _findings(settings, workers, offline):
            states.append(finding.state)
            state = (f"{finding.state:<9}", _STYLES[finding.state])
            console.print(Text.assemble(state, (f"{finding.part:<17}", "bold"), finding.detail))
        return "broken" not in states

    with Workers(1) as workers:
        return asyncio.run(report(workers))
