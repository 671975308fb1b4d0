"""Searching arXiv, and looking up preprints by their ids."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from functools import partial

import aiohttp

from ...config import Settings
from ..questions.models import Limits, Query
from .arxiv_records import SOURCE, Feed, read_feed
from .failures import LookUpFailed, SourceFailed
from .http import ARXIV_HOST, ARXIV_INTERVAL, site_of
from .identifiers import arxiv_id_in
from .models import Paper, SearchResult
from .paging import Page, begin, collect, refuse_citation_limit
from .syntax import boolean_text
from .transport import Answer, Fault, Transport

NAME = "arXiv"
QUERY_HOST = "https://export.arxiv.org"
MAX_PER_PAGE = 200  # it allows 2,000, but is slow to send them
MAX_RESULTS = 10_000
MAX_QUERY_CHARACTERS = 1500
IDS_PER_REQUEST = 100
MIRROR_INTERVAL = 0.11
FIRST_YEAR, LAST_YEAR = 1900, 2999  # a range needs both ends


class Arxiv:
    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._transport = Transport(session, NAME, "LITDECK_ARXIV_URL", accept="application/atom+xml")
        self._url = self._transport.address(settings.arxiv_url or QUERY_HOST, "api/query")
        self._interval = MIRROR_INTERVAL
        if site_of(self._url) == ARXIV_HOST:
            self._url, self._interval = self._transport.address(QUERY_HOST, "api/query"), ARXIV_INTERVAL
        self._connection = asyncio.Lock()  # arXiv's terms allow one

    async def search(self, query: Query, limits: Limits, wanted: int = 50) -> SearchResult:
        """Up to `wanted` papers, best first. All of arXiv is open access."""
        search = begin(SOURCE, query, boolean_text(query, "all:"), _dates(limits))
        refuse_citation_limit(NAME, limits, search)
        text = " AND ".join(filter(None, [search.query, search.filters]))
        if len(text) > MAX_QUERY_CHARACTERS:
            raise SourceFailed("The query is too long for arXiv. Ask a shorter question.", search)
        wanted = max(1, min(wanted, MAX_RESULTS))
        return await collect(search, self._pages(text, wanted), wanted)

    async def look_up(self, ids: Sequence[str]) -> list[Paper]:
        """The newest versions, in the order asked. Unknown and malformed ids are left out. Raises LookUpFailed."""
        asked = list(dict.fromkeys(filter(None, map(arxiv_id_in, ids))))
        found: dict[str | None, Paper] = {}
        try:
            for start in range(0, len(asked), IDS_PER_REQUEST):
                found |= {paper.arxiv_id: paper for paper in await self._listed(asked[start : start + IDS_PER_REQUEST])}
        except Fault as fault:
            raise LookUpFailed(fault.message) from None
        return [found[arxiv_id] for arxiv_id in asked if arxiv_id in found]

    async def _listed(self, ids: list[str]) -> list[Paper]:
        try:
            return (await self._feed(0, id_list=",".join(ids), max_results=len(ids))).papers
        except Fault as fault:
            if not fault.rejected:
                raise
        # One id that arXiv takes for malformed fails the whole list.
        half = len(ids) // 2
        return await self._listed(ids[:half]) + await self._listed(ids[half:]) if half else []

    async def _pages(self, text: str, wanted: int) -> AsyncGenerator[Page, None]:
        for start in range(0, wanted, MAX_PER_PAGE):
            size = min(MAX_PER_PAGE, wanted - start)
            feed = await self._feed(start, search_query=text, max_results=size, sortBy="relevance")
            yield Page(feed.papers, feed.total)
            if start + size >= feed.total:
                return

    async def _feed(self, start: int, **parameters: str | int) -> Feed:
        url = self._url.with_query(parameters | {"start": start})
        async with self._connection:
            return await self._transport.ask(url, self._interval, partial(self._read, start))

    def _read(self, start: int, answer: Answer) -> Feed:
        # arXiv also throttles with 406, and in plain words.
        if answer.status in (406, 429) or answer.status >= 500 or answer.content.startswith(b"Rate exceeded"):
            raise self._transport.busy(answer, least_wait=2 * self._interval)
        feed = read_feed(answer.content)
        if feed and feed.error:
            raise self._transport.rejection(feed.error)
        if feed is None or answer.status != 200:
            raise self._transport.unexpected(answer)
        if not feed.entries and (start or feed.total):
            raise Fault("arXiv sent an empty page in place of its results. Try again later.", retry=True)
        return feed


def _dates(limits: Limits) -> str:
    if not (limits.from_year or limits.to_year):
        return ""
    return f"submittedDate:[{limits.from_year or FIRST_YEAR:04}01010000 TO {limits.to_year or LAST_YEAR:04}12312359]"
