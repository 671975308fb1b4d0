"""A paper's record, and the log of the search that found it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

OWN_SOURCE = "user"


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
    openalex_id: str | None = None
    arxiv_id: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    cited_by: int | None = None
    referenced_works: list[str] = []  # OpenAlex ids
    pdf_urls: list[str] = []  # best first
    retracted: bool = False
    off_topic: bool = False  # one of the user's own papers that does not seem to address the question
    read_from: Literal["full_text", "abstract"] | None = None

    @property
    def own(self) -> bool:
        return self.source == OWN_SOURCE


class Search(BaseModel):
    """One query as it was sent."""

    source: str
    query: str
    filters: str = ""
    round: int
    date: datetime
    hits: int = 0  # as the source counts them
    retrieved: int = 0
    error: str | None = None


class SearchResult(BaseModel):
    search: Search
    papers: list[Paper]
