"""Searching OpenAlex, and looking up single works."""

import asyncio
import json
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import aiohttp
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt
from yarl import URL

from ...config import Settings
from ..errors import BadInput
from ..questions.models import Limits, Query
from ..text import counted, one_line
from .failures import BudgetSpent, LookUpFailed, SourceFailed
from .http import wait_turn
from .models import Paper, Search, SearchResult
from .openalex_query import filters_for, operator_count, request_query, search_text, title_query
from .openalex_records import SOURCE, paper_from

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
ATTEMPTS = 4
FIRST_BACKOFF = 0.5
MAX_RETRY_AFTER = 20
ANSWER_SECONDS = 10.5  # for all attempts to get any answer; OpenAlex itself gives up on a query after 9
BODY_SECONDS = 60
MAX_REPLY_BYTES = 64 * 2**20  # a full page is about 2 MB

_GET_A_KEY = "get a free key at openalex.org and set LITDECK_OPENALEX_KEY"
_WITHOUT_NETWORK = "Check the network."


@dataclass
class _Fault(Exception):
    message: str
    retry: bool = False
    wait: float = 0
    unreachable: bool = False
    rejected: bool = False
    spent: bool = False


@dataclass
class _Patience:
    """What is left of ANSWER_SECONDS. Failed connections and the pauses between them use it up."""

    deadline: float | None = None


def key_of(settings: Settings) -> str:
    """Empty if there is none."""
    key = settings.openalex_key.get_secret_value().strip() if settings.openalex_key else ""
    if not (key.isascii() and key.isprintable()):
        raise BadInput("LITDECK_OPENALEX_KEY holds characters that no key has. Paste it again, or unset it.")
    return key


class OpenAlex:
    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._session = session
        self._works = _works_url(settings.openalex_url)
        self._key = key_of(settings)

    async def search(self, query: Query, limits: Limits, wanted: int = 50) -> SearchResult:
        """Up to `wanted` papers, best first. If a later page fails, the rest are kept and `search.error` says why."""
        text, filters = search_text(query), filters_for(limits)
        search = Search(
            source=SOURCE,
            query=text,
            filters=",".join(f"{name}:{value}" for name, value in filters.items()),
            round=query.round,
            date=datetime.now(UTC),
        )
        if not text:
            raise SourceFailed("The query has no words to search for. Name the topic in the question.", search)
        wanted = max(1, min(wanted, MAX_RESULTS))
        per_page = min(wanted, MAX_PER_PAGE)
        interval = BROAD_INTERVAL if operator_count(text) > MAX_NARROW_OPERATORS else NARROW_INTERVAL
        papers: dict[str, Paper] = {}
        for page in range(1, math.ceil(wanted / per_page) + 1):
            url = URL(f"{self._works}?{request_query(text, filters, page, per_page)}", encoded=True)
            if len(text) > MAX_QUERY_CHARACTERS or len(str(url)) > MAX_URL_BYTES:
                raise SourceFailed("The query is too long for OpenAlex. Ask a shorter question.", search)
            try:
                records, hits = await self._page(url, interval)
            except _Fault as fault:
                if not papers:
                    raise SourceFailed(fault.message, search, unreachable=fault.unreachable) from None
                search.error = fault.message
                break
            search.hits = max(search.hits, hits)
            for paper in filter(None, map(paper_from, records)):
                papers.setdefault(paper.id, paper)
            if not records or page * per_page >= hits:
                break
        found = list(papers.values())[:wanted]
        search.retrieved = len(found)
        return SearchResult(search=search, papers=found)

    async def listed(self, filters: str, text: str = "") -> tuple[list[Paper], int]:
        """One page of the works that pass the filters, and their count: the most cited, or the best for `text`."""
        order = {"search.title_and_abstract": text} if text else {"sort": "cited_by_count:desc"}
        url = self._works.with_query({"filter": filters, "per_page": MAX_PER_PAGE, **order})
        interval = BROAD_INTERVAL if operator_count(text) > MAX_NARROW_OPERATORS else NARROW_INTERVAL
        try:
            records, hits = await self._page(url, interval)
        except _Fault as fault:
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
        except _Fault as fault:
            if fault.rejected:
                return {}
            raise (BudgetSpent if fault.spent else LookUpFailed)(fault.message) from None

    async def _page(self, url: URL, interval: float) -> tuple[list[object], int]:
        body = await self._get(url, interval)
        count = body["meta"].get("count") if isinstance(body.get("meta"), dict) else None
        return body["results"], count if isinstance(count, int) else len(body["results"])

    async def _get(self, url: URL, interval: float) -> dict[str, Any]:
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, _Fault) and error.retry),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_pause,
            reraise=True,
        )
        body: dict[str, Any] = await retrying(self._ask, url, interval, _Patience())
        return body

    async def _ask(self, url: URL, interval: float, patience: _Patience) -> dict[str, Any]:
        await wait_turn(url, interval)
        clock = asyncio.get_running_loop().time
        deadline = patience.deadline = patience.deadline or clock() + ANSWER_SECONDS
        headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        timeout = aiohttp.ClientTimeout(total=BODY_SECONDS, sock_read=ANSWER_SECONDS)
        try:
            async with asyncio.timeout_at(deadline):
                response = await self._session.get(url, headers=headers, allow_redirects=False, timeout=timeout)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            message = f"OpenAlex ({url.host}) cannot be reached: {_cause(error)}. {_WITHOUT_NETWORK}"
            longest_pause = max(interval, FIRST_BACKOFF * 2 ** (ATTEMPTS - 2))
            raise _Fault(message, retry=clock() + longest_pause < deadline, unreachable=True) from None
        patience.deadline = None
        async with response:
            body = await _json_object(response)
        listing = url.path == self._works.path
        if response.status == 200 and (isinstance(body.get("results"), list) if listing else "id" in body):
            return body
        if response.status == 404 and not listing:
            return {}
        raise self._refusal(response, body)

    def _refusal(self, response: aiohttp.ClientResponse, body: dict[str, Any]) -> Exception:
        status = response.status
        # OpenAlex has also answered a faulty query with 403, and a 403 that is not JSON comes from a firewall.
        bad_query = status == 400 or str(body.get("error")).startswith("Invalid query")
        if self._key and (status == 401 or (status == 403 and body and not bad_query)):
            return BadInput("OpenAlex refused the key. Correct or activate LITDECK_OPENALEX_KEY, or unset it.")
        if status == 401:
            return _Fault(f"OpenAlex asks for a key: {_GET_A_KEY}.")
        if status == 429 and body.get("reason") == "daily_budget":
            if self._key:
                return _Fault("This key's daily OpenAlex budget is spent. Try again after midnight UTC.", spent=True)
            message = f"OpenAlex's daily budget without a key is spent: {_GET_A_KEY}, or wait for midnight UTC."
            return _Fault(message, spent=True)
        if status == 504:
            return _Fault("OpenAlex ran out of time on this query. Ask a narrower question, or try again later.")
        if status == 429 or status >= 500:
            wait = _retry_after(response, body)
            when = f"in {counted(math.ceil(wait / 60), 'minute')}" if wait > MAX_RETRY_AFTER else "later"
            advice = "" if self._key else f", or {_GET_A_KEY}"
            message = f"OpenAlex is busy or down (HTTP {status}). Try again {when}{advice}."
            return _Fault(message, retry=wait <= MAX_RETRY_AFTER, wait=wait)
        if bad_query:
            detail = one_line(str(body.get("message") or body.get("error") or "no reason given"))
            detail = detail.replace(self._key, "[key]") if self._key else detail
            return _Fault(f"OpenAlex rejected the query ({detail[:160]}). Reword the question.", rejected=True)
        return _Fault(
            f"OpenAlex sent something other than search results (HTTP {status}). "
            "Check LITDECK_OPENALEX_URL, and whether the network wants a login.",
            retry=status == 200,
        )


def _works_url(base: str) -> URL:
    try:
        url = URL(base.strip())
        if url.scheme in ("http", "https") and url.host and not url.user:
            return url / "works"
    except ValueError:
        pass
    raise BadInput("LITDECK_OPENALEX_URL must be an address like https://api.openalex.org. Correct it, or unset it.")


async def _json_object(response: aiohttp.ClientResponse) -> dict[str, Any]:
    """Empty if the body is anything else."""
    content = bytearray()
    try:
        async for chunk in response.content.iter_any():
            content += chunk
            if len(content) > MAX_REPLY_BYTES:
                raise _Fault(f"OpenAlex's reply is over {MAX_REPLY_BYTES // 2**20} MB. Check LITDECK_OPENALEX_URL.")
    except TimeoutError:
        raise _Fault(f"OpenAlex stopped in the middle of its reply. {_WITHOUT_NETWORK}", unreachable=True) from None
    except (aiohttp.ClientError, OSError):
        raise _Fault("OpenAlex's reply was cut off. Try again later.", retry=True) from None
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def _retry_after(response: aiohttp.ClientResponse, body: dict[str, Any]) -> float:
    try:
        seconds = float(response.headers.get("Retry-After") or body.get("retryAfter") or 0)
    except (TypeError, ValueError, OverflowError):
        return 0
    return seconds if math.isfinite(seconds) else 0


def _pause(state: RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    return max(fault.wait if isinstance(fault, _Fault) else 0, FIRST_BACKOFF * 2.0 ** (state.attempt_number - 1))


def _cause(error: Exception) -> str:
    """In our own words: the library's can hold a proxy's password."""
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the name was not found"
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return "the proxy refused"
    if isinstance(error, aiohttp.ClientSSLError):
        return "no trusted secure connection could be made"
    return "the connection failed"
