"""The works that a few papers cite, and the works that cite them, through OpenAlex."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from pydantic import BaseModel

from ..questions.models import Limits, Query
from ..text import counted
from .failures import LookUpFailed, SourceFailed
from .models import CITATIONS_SOURCE, Paper, Search, SearchResult
from .openalex import MAX_PER_PAGE, OpenAlex
from .openalex_query import filters_for, search_text

MOST_REFERENCES = 200  # of one group of papers
MOST_DOIS = 40  # in one request, so that the address stays within OpenAlex's limit

_MOST_TERMS = 6  # OpenAlex slows searches with more operators
_FITS_A_FILTER = re.compile(r"[\w./:;()<>#-]{1,70}", re.ASCII)


class Trail(BaseModel):
    """One request along the citations."""

    about: str  # for the log
    works: str  # the filter that names them
    text: str = ""

    def narrowed(self, terms: Sequence[str]) -> "Trail":
        """For more citing works than a page holds: those that say most about the topic."""
        text = search_text(Query(groups=[list(terms[:_MOST_TERMS])]))
        return Trail(about=f"{self.about}, best for {text}", works=self.works, text=text)


def references_of(papers: Sequence[Paper], known: Collection[str], called: str) -> list[Trail]:
    """What most of the papers cite comes first, then what the first of them cite. `known` works are left out."""
    cited = Counter(work for paper in papers for work in dict.fromkeys(paper.referenced_works) if work not in known)
    works = [work for work, _ in cited.most_common(MOST_REFERENCES)]
    pages = [works[start : start + MAX_PER_PAGE] for start in range(0, len(works), MAX_PER_PAGE)]
    about = f"References of {counted(len(papers), called)}"
    return [
        Trail(
            about=about if len(cited) <= MAX_PER_PAGE else f"{about}, page {number} ({len(page)} of {len(cited):,})",
            works=f"openalex:{'|'.join(page)}",
        )
        for number, page in enumerate(pages, 1)
    ]


def citing(papers: Sequence[Paper], called: str) -> Trail:
    works = "|".join(paper.openalex_id for paper in papers if paper.openalex_id)
    return Trail(about=f"Works citing {counted(len(papers), called)}", works=f"cites:{works}")


def doi_for_filter(paper: Paper) -> str | None:
    """None also for a DOI with a sign that a filter would read as an operator."""
    doi = paper.doi or (paper.arxiv_id and f"10.48550/arxiv.{paper.arxiv_id}")
    return doi if doi and _FITS_A_FILTER.fullmatch(doi) else None


def records_of(papers: Sequence[Paper]) -> Trail:
    """OpenAlex's own records of papers that came from elsewhere."""
    dois = list(filter(None, map(doi_for_filter, papers)))[:MOST_DOIS]
    return Trail(about=f"Records of {counted(len(dois), 'paper')}", works=f"doi:{'|'.join(dois)}")


async def walk(openalex: OpenAlex, trail: Trail, limits: Limits | None, round: int) -> SearchResult:
    """Raises SourceFailed."""
    within = filters_for(limits).items() if limits else ()
    filters = ",".join([trail.works, *(f"{name}:{value}" for name, value in within)])
    search = Search(
        source=CITATIONS_SOURCE,
        kind="citations",
        query=trail.about,
        filters=filters,
        round=round,
        date=datetime.now(UTC),
    )
    try:
        papers, search.hits = await openalex.listed(filters, trail.text)
    except LookUpFailed as failure:
        raise SourceFailed(str(failure), search) from None
    search.retrieved = len(papers)
    return SearchResult(search=search, papers=[p.model_copy(update={"source": CITATIONS_SOURCE}) for p in papers])
