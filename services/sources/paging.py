"""One search from its log entry to its result, whatever the source."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import UTC, datetime
from typing import NamedTuple

from ..questions.models import Limits, Query
from .failures import SourceFailed
from .models import Paper, Search, SearchResult
from .transport import Fault


class Page(NamedTuple):
    papers: list[Paper]
    hits: int


def begin(source: str, query: Query, text: str, filters: str) -> Search:
    search = Search(source=source, query=text, filters=filters, round=query.round, date=datetime.now(UTC))
    if not text:
        raise SourceFailed("The query has no words to search for. Name the topic in the question.", search)
    return search


def refuse_citation_limit(name: str, limits: Limits, search: Search) -> None:
    """For a source with no citation counts, none of whose records could be shown to meet the limit."""
    if limits.min_citations:
        raise SourceFailed(
            f"{name} was not asked: it has no citation counts. Drop the limit on citations to search it.",
            search,
            unreachable=True,
        )


async def collect(search: Search, pages: AsyncGenerator[Page, None], wanted: int) -> SearchResult:
    """Up to `wanted` papers. If a later page fails, the rest are kept and `search.error` says why."""
    papers: dict[str, Paper] = {}
    try:
        async with aclosing(pages):
            async for page in pages:
                search.hits = max(search.hits, page.hits)
                for paper in page.papers:
                    papers.setdefault(paper.id, paper)
                if len(papers) >= wanted:
                    break
    except Fault as fault:
        if not papers:
            raise SourceFailed(fault.message, search, unreachable=fault.unreachable) from None
        search.error = fault.message
    found = list(papers.values())[:wanted]
    search.retrieved = len(found)
    return SearchResult(search=search, papers=found)
