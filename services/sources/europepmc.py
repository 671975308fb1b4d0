"""Searching Europe PMC."""

import math
from collections.abc import AsyncGenerator
from typing import Any

import aiohttp

from ...config import Settings
from ..questions.models import Limits, Query
from .europepmc_records import SOURCE, is_study, paper_from
from .failures import SourceFailed
from .models import SearchResult
from .paging import Page, begin, collect
from .syntax import boolean_text
from .transport import Answer, Transport
from .values import as_count, as_mapping, as_string

NAME = "Europe PMC"
MAX_PER_PAGE = 100  # it allows 1,000, but is slow to send them with abstracts
MAX_RESULTS = 10_000
MAX_QUERY_CHARACTERS = 1499
INTERVAL = 0.11
FIRST_YEAR, LAST_YEAR = 1000, 2999  # a range needs both ends
MOST_CITED_FIRST = "CITED desc"
ONLY_STUDIES = "errata, editorials and news left out"


class EuropePmc:
    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._transport = Transport(session, NAME, "LITDECK_EUROPEPMC_URL")
        self._url = self._transport.address(settings.europepmc_url, "search")

    async def search(self, query: Query, limits: Limits, wanted: int = 50) -> SearchResult:
        """Up to `wanted` papers, best first. With a limit on citations, the most cited first, down to that limit."""
        search = begin(SOURCE, query, boolean_text(query, "TITLE_ABS:"), _filters(limits))
        text = " AND ".join(filter(None, [search.query, search.filters]))
        floor = limits.min_citations or 0
        cited = f"sort={MOST_CITED_FIRST}; records cited fewer than {floor:,} times left out" if floor else ""
        search.filters = "; ".join(filter(None, [search.filters, cited, ONLY_STUDIES]))
        if len(text) > MAX_QUERY_CHARACTERS:
            raise SourceFailed("The query is too long for Europe PMC. Ask a shorter question.", search)
        wanted = max(1, min(wanted, MAX_RESULTS))
        return await collect(search, self._pages(text, floor, wanted), wanted)

    async def _pages(self, text: str, floor: int, wanted: int) -> AsyncGenerator[Page, None]:
        size, cursor = min(wanted, MAX_PER_PAGE), "*"
        url = self._url.with_query(query=text, format="json", resultType="core", pageSize=size)
        url = url.update_query(sort=MOST_CITED_FIRST) if floor else url
        for page in range(1, math.ceil(wanted / size) + 1):
            body = await self._transport.ask(url.update_query(cursorMark=cursor), INTERVAL, self._read)
            records = body["resultList"]["result"]
            papers = list(filter(None, map(paper_from, filter(is_study, records))))
            kept = [paper for paper in papers if (paper.cited_by or 0) >= floor]
            hits = as_count(body.get("hitCount")) or len(records)
            yield Page(kept, hits)
            previous, cursor = cursor, as_string(body.get("nextCursorMark"))
            if not records or cursor in ("", previous) or page * size >= hits or len(kept) < len(papers):
                return

    def _read(self, answer: Answer) -> dict[str, Any]:
        if answer.status == 200 and isinstance(as_mapping(answer.body.get("resultList")).get("result"), list):
            return answer.body
        if answer.status == 429 or answer.status >= 500:
            raise self._transport.busy(answer)
        if "errMsg" in answer.body:  # it comes as HTTP 200
            raise self._transport.rejection(answer.body["errMsg"])
        raise self._transport.unexpected(answer)


def _filters(limits: Limits) -> str:
    filters = []
    if limits.from_year or limits.to_year:
        filters.append(f"PUB_YEAR:[{limits.from_year or FIRST_YEAR} TO {limits.to_year or LAST_YEAR}]")
    return " AND ".join(filters + ["OPEN_ACCESS:y"] * limits.open_access)
