"""The sources that can be searched, by name."""

from collections.abc import Callable
from typing import Protocol

import aiohttp

from ...config import Settings
from ..errors import BadInput
from ..questions.models import Limits, Query
from .arxiv import Arxiv
from .europepmc import EuropePmc
from .models import WEB_SOURCE, SearchResult
from .openalex import OpenAlex
from .tavily import Tavily

DEFAULT_SOURCES = ("openalex", "arxiv", "europepmc")
SOURCES = (*DEFAULT_SOURCES, WEB_SOURCE)
SOURCE_NAMES = {"openalex": "OpenAlex", "arxiv": "arXiv", "europepmc": "Europe PMC", WEB_SOURCE: "the web (Tavily)"}


class Source(Protocol):
    async def search(self, query: Query, limits: Limits, wanted: int = 50) -> SearchResult:
        """Raises SourceFailed. If only a later page fails, the rest are kept and `search.error` says why."""


_CLIENTS: dict[str, Callable[[aiohttp.ClientSession, Settings], Source]] = {
    "openalex": OpenAlex,
    "arxiv": Arxiv,
    "europepmc": EuropePmc,
    WEB_SOURCE: Tavily,
}


def open_client(name: str, session: aiohttp.ClientSession, settings: Settings) -> Source:
    """Raises BadInput for an unknown name, a bad address or a missing key."""
    if name not in _CLIENTS:
        raise BadInput(f"There is no source named {name!r}. Choose from {', '.join(SOURCES)}.")
    return _CLIENTS[name](session, settings)
