"""A paper's record, and the log of the search that found it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

OWN_SOURCE = "user"
RECORDS_SOURCE = "records"  # the user's exports
WEB_SOURCE = "web"
CITATIONS_SOURCE = "citations"
SEED_SOURCE = "seed"


class Paper(BaseModel):
    id: str  # a safe file name, unique in its run
    title: str
    abstract: str = ""
    authors: list[str] = []  # given name first
    relevance_score: float = 0.0
    url: str | None = None
    year: int | None = None
    doi: str | None = None  # bare and lower case: 10.1/x
    file: str | None = None  # relative to the run folder
    source: str
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    open_access: bool | None = None  # None: not known
    openalex_id: str | None = None
    arxiv_id: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    cited_by: int | None = None
    referenced_works: list[str] = []  # OpenAlex ids
    pdf_urls: list[str] = []  # best first
    hosted_pdf: bool = False  # OpenAlex holds a copy
    page_text: str = ""  # a web page as the search engine read it, in Markdown
    retracted: bool = False
    off_topic: bool = False  # one of the user's own papers that does not seem to address the question
    read_from: Literal["full_text", "abstract"] | None = None
    why_no_full_text: list[str] = []

    @property
    def may_have_full_text(self) -> bool:
        return bool(self.file or self.pdf_urls or self.arxiv_id or self.pmcid or self.page_text)

    @property
    def web_page(self) -> bool:
        """Not peer reviewed, which every citation of it must say."""
        return self.source == WEB_SOURCE

    @property
    def own(self) -> bool:
        return self.source == OWN_SOURCE


class Confirmation(BaseModel):
    """What OpenAlex knows of one of the user's files."""

    record: Paper | None = None
    wrong_doi: bool = False  # the DOI read off the file belongs to a work with another title

    def applied_to(self, paper: Paper) -> Paper:
        """What the record does not know stays as it was read."""
        if self.wrong_doi:
            paper = paper.model_copy(update={"doi": None, "url": None})
        if self.record is None:
            return paper
        known = self.record.model_dump(exclude={"id", "source", "file"}, exclude_defaults=True)
        if paper.abstract:
            known.pop("abstract", None)
        if paper.doi and paper.doi.lower() != self.record.doi:
            # The record is of another version, such as the preprint; the file says which one the user has.
            for field in ("doi", "url", "venue", *["year"] * bool(paper.year)):
                known.pop(field, None)
        return paper.model_copy(update=known)


class Search(BaseModel):
    """One query as it was sent, one step along citations, or one export that was read."""

    source: str
    query: str
    filters: str = ""
    round: int
    date: datetime
    hits: int = 0  # as the source counts them
    retrieved: int = 0
    error: str | None = None
    kind: Literal["database", "web", "citations", "seeds", "export"] = "database"


class SearchResult(BaseModel):
    search: Search
    papers: list[Paper]
