"""Searching OpenAlex, and looking up single works."""

import math
from collections.abc import AsyncGenerator
from functools import partial
from typing import Any
from urllib.parse import quote

import aiohttp
from yarl import URL

from ...config import Settings
from ..errors import BadInput
from ..questions.models import Limits, Query
from .failures import BudgetSpent, LookUpFailed, SourceFailed
from .models import Paper, SearchResult
from .openalex_query import filters_for, request_query, search_text, title_query
from .openalex_records import SOURCE, paper_from
from .paging import Page, begin, collect
from .syntax import operator_count
from .transport import Answer, Fault, Transport, header_key

__all__ = ["OpenAlex", "SourceFailed"]

# OpenAlex's own limits.
MAX_PER_PAGE = 100
MAX_RESULTS = 10_000
MAX_QUERY_CHARACTERS = 1500
MAX_URL_BYTES = 4000
MAX_NARROW_OPERATORS = 5
NARROW_INTERVAL = 0.11
BROAD_INTERVAL = 1.05

TITLE_MATCHES = 10

_GET_A_KEY = "get a free key at openalex.org and set LITDECK_OPENALEX_KEY"


def key_of(settings: Settings) -> str:
    """Empty if there is none."""
    return header_key(settings.openalex_key, "LITDECK_OPENALEX_KEY")


class OpenAlex:
    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._key = key_of(settings)
        self._transport = Transport(session, "OpenAlex", "LITDECK_OPENALEX_URL", key=self._key)
        self._works = self._transport.address(settings.openalex_url, "works")

    async def search(self, query: Query, limits: Limits, wanted: int = 50) -> SearchResult:
        """Up to `wanted` papers, best first. If a later page fails, the rest are kept and `search.error` says why."""
        text, filters = search_text(query), filters_for(limits)
        search = begin(SOURCE, query, text, ",".join(f"{name}:{value}" for name, value in filters.items()))
        wanted = max(1, min(wanted, MAX_RESULTS))
        return await collect(search, self._pages(text, filters, wanted), wanted)

    async def _pages(self, text: str, filters: dict[str, str], wanted: int) -> AsyncGenerator[Page, None]:
        per_page = min(wanted, MAX_PER_PAGE)
        interval = BROAD_INTERVAL if operator_count(text) > MAX_NARROW_OPERATORS else NARROW_INTERVAL
        for page in range(1, math.ceil(wanted / per_page) + 1):
            url = URL(f"{self._works}?{request_query(text, filters, page, per_page)}", encoded=True)
            if len(text) > MAX_QUERY_CHARACTERS or len(str(url)) > MAX_URL_BYTES:
                raise Fault("The query is too long for OpenAlex. Ask a shorter question.")
            records, hits = await self._page(url, interval)
            yield Page(list(filter(None, map(paper_from, records))), hits)
            if not records or page * per_page >= hits:
                return

    async def listed(self, filters: str, text: str = "") -> tuple[list[Paper], int]:
        """One page of the works that pass the filters, and their count: the most cited, or the best for `text`."""
        order = {"search.title_and_abstract": text} if text else {"sort": "cited_by_count:desc"}
        url = self._works.with_query({"filter": filters, "per_page": MAX_PER_PAGE, **order})
        interval = BROAD_INTERVAL if operator_count(text) > MAX_NARROW_OPERATORS else NARROW_INTERVAL
        try:
            records, hits = await self._page(url, interval)
        except Fault as fault:
            raise LookUpFailed(fault.message) from None
        return list(filter(None, map(paper_from, records))), hits

    async def work(self, doi: str) -> Paper | None:
        """The work with that DOI, retracted or not. It costs nothing."""
        url = URL(f"{self._works}/doi:{quote(doi, errors='replace')}", encoded=True)
        return paper_from(await self._look_up(url))

    async def titled(self, title: str) -> list[Paper]:
        """Works whose titles have these words, retracted ones too. It costs as much as one page of a search."""
        url = self._works.with_query({"search.title": title_query(title), "per_page": TITLE_MATCHES})
        # Only a filter that names the flag lists retracted works. Should it be rejected, that costs nothing.
        body = await self._look_up(url.update_query(filter="is_retracted:true|false")) or await self._look_up(url)
        return list(filter(None, map(paper_from, body.get("results", []))))

    async def _look_up(self, url: URL) -> dict[str, Any]:
        """Empty if OpenAlex has no such work or rejects the request."""
        try:
            return await self._get(url, NARROW_INTERVAL)
        except Fault as fault:
            if fault.rejected:
                return {}
            raise (BudgetSpent if fault.spent else LookUpFailed)(fault.message) from None

    async def _page(self, url: URL, interval: float) -> tuple[list[object], int]:
        body = await self._get(url, interval)
        count = body["meta"].get("count") if isinstance(body.get("meta"), dict) else None
        return body["results"], count if isinstance(count, int) else len(body["results"])

    async def _get(self, url: URL, interval: float) -> dict[str, Any]:
        return await self._transport.ask(url, interval, partial(self._read, url.path == self._works.path))

    def _read(self, listing: bool, answer: Answer) -> dict[str, Any]:
        body = answer.body
        if answer.status == 200 and (isinstance(body.get("results"), list) if listing else "id" in body):
            return body
        if answer.status == 404 and not listing:
            return {}
        raise self._refusal(answer)

    def _refusal(self, answer: Answer) -> Exception:
        status, body = answer.status, answer.body
        # OpenAlex has also answered a faulty query with 403, and a 403 that is not JSON comes from a firewall.
        bad_query = status == 400 or str(body.get("error")).startswith("Invalid query")
        if self._key and (status == 401 or (status == 403 and body and not bad_query)):
            return BadInput("OpenAlex refused the key. Correct or activate LITDECK_OPENALEX_KEY, or unset it.")
        if status == 401:
            return Fault(f"OpenAlex asks for a key: {_GET_A_KEY}.")
        if status == 429 and body.get("reason") == "daily_budget":
            if self._key:
                return Fault("This key's daily OpenAlex budget is spent. Try again after midnight UTC.", spent=True)
            message = f"OpenAlex's daily budget without a key is spent: {_GET_A_KEY}, or wait for midnight UTC."
            return Fault(message, spent=True)
        if status == 504:
            return Fault("OpenAlex ran out of time on this query. Ask a narrower question, or try again later.")
        if status == 429 or status >= 500:
            return self._transport.busy(answer, "" if self._key else f", or {_GET_A_KEY}", unreachable=False)
        if bad_query:
            return self._transport.rejection(body.get("message") or body.get("error"))
        return self._transport.unexpected(answer)
