"""Searching the web through Tavily."""

import hashlib
import re
import textwrap
from collections.abc import AsyncGenerator, Mapping
from urllib.parse import urlsplit

import aiohttp

from ...config import Settings
from ..errors import BadInput
from ..questions.models import Limits, Query
from ..text import one_line
from .identifiers import arxiv_id_in, bare_doi
from .models import WEB_SOURCE, Paper, SearchResult
from .openalex_records import plain_text
from .paging import Page, begin, collect, refuse_citation_limit
from .retractions import marked_retracted
from .syntax import inert
from .transport import Answer, Fault, Transport, header_key
from .values import as_link, as_mapping, as_string

NAME = "Tavily"
MAX_RESULTS = 20  # it has no further pages
MAX_QUERY_CHARACTERS = 400
MAX_PAGE_CHARACTERS = 100_000  # a longer page is not kept, but fetched if it is chosen
INTERVAL = 0.11

_KEY = "LITDECK_TAVILY_KEY"
_SIGN = re.compile(r"(?<!\S)[-+]+")  # search engines read -word as "without"


class Tavily:
    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        if not (key := header_key(settings.tavily_key, _KEY)):
            raise BadInput(f"Searching the web needs a key from tavily.com in {_KEY}. Set it, or drop --source web.")
        self._transport = Transport(session, NAME, "LITDECK_TAVILY_URL", key=key)
        self._url = self._transport.address(settings.tavily_url, "search")

    async def search(self, query: Query, limits: Limits, wanted: int = 50) -> SearchResult:
        """Up to 20 pages, best first."""
        dates = {"start_date": f"{limits.from_year:04}-01-01"} if limits.from_year else {}
        dates |= {"end_date": f"{limits.to_year:04}-12-31"} if limits.to_year else {}
        search = begin(WEB_SOURCE, query, _words(query), ",".join(f"{name}:{day}" for name, day in dates.items()))
        search.kind = "web"
        refuse_citation_limit("The web search", limits, search)
        wanted = max(1, min(wanted, MAX_RESULTS))
        request = {"query": search.query, "max_results": wanted, "include_raw_content": "markdown", **dates}
        return await collect(search, self._pages(request), wanted)

    async def _pages(self, request: Mapping[str, object]) -> AsyncGenerator[Page, None]:
        yield await self._transport.ask(self._url, INTERVAL, self._read, post=request)

    def _read(self, answer: Answer) -> Page:
        status, detail = answer.status, answer.body.get("detail")
        if status == 200 and isinstance(results := answer.body.get("results"), list):
            return Page(list(filter(None, map(paper_from, results))), len(results))
        if status == 401:
            raise Fault(f"Tavily refused the key. Correct {_KEY}.", unreachable=True)
        if status in (403, 432, 433):
            message = f"Tavily refused the search (HTTP {status}). Check the plan and quota of the key in {_KEY}."
            raise Fault(message, unreachable=True)
        if status == 429 or status >= 500:
            raise self._transport.busy(answer)
        if detail:
            raise self._transport.rejection(as_mapping(detail).get("error") or detail)
        raise self._transport.unexpected(answer)


def _words(query: Query) -> str:
    """A web search has no operators, so alternatives stand side by side."""
    terms = dict.fromkeys(_SIGN.sub("", inert(term)) for group in query.groups for term in group)
    return textwrap.shorten(" ".join(terms), MAX_QUERY_CHARACTERS, placeholder="")


def paper_from(value: object) -> Paper | None:
    """None for a result with no usable link. A page that is a paper's own gets its id, and so joins its record."""
    result = as_mapping(value)
    url = as_link(result.get("url")) or ""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if not parts.hostname:
        return None
    site, title = parts.hostname.removeprefix("www."), plain_text(result.get("title"))
    raw = result.get("raw_content")
    text = raw if isinstance(raw, str) and len(raw) <= MAX_PAGE_CHARACTERS else ""
    year = re.search(r"\b(?:19|20)[0-9]{2}\b", as_string(result.get("published_date")))
    place = f"{site}{parts.path.rstrip('/')}?{parts.query}"
    return Paper(
        id=f"web-{hashlib.sha256(place.encode()).hexdigest()[:12]}",
        source=WEB_SOURCE,
        title=title or site + parts.path,
        abstract=plain_text(result.get("content")),
        year=int(year[0]) if year else None,
        url=url,
        venue=site,
        doi=bare_doi(parts.path) if site in ("doi.org", "dx.doi.org") else None,
        arxiv_id=arxiv_id_in(url),
        pmid=found[1] if (found := re.fullmatch(r"pubmed\.ncbi\.nlm\.nih\.gov/([0-9]{1,12})\?.*", place)) else None,
        pdf_urls=[url] if parts.path.lower().endswith(".pdf") else [],
        page_text="\n".join(map(one_line, text.splitlines())).strip(),
        retracted=marked_retracted(title),
    )
