"""A run's papers with their sentences, names and dates, each read when first needed."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from ..checking.pages import quote_is_in
from ..claims.models import Claim
from ..errors import BadInput
from ..evidence.sentences import Sentence, split_document
from ..reading.models import Document
from ..runs.folder import RunFolder
from ..runs.models import now
from ..writing.citations import SAMPLE_NOTICE, Citations
from .models import Excerpt

LONGEST_REQUEST = 2000  # characters
UNDATED = 9999
_DOCUMENTS_HELD = 32

_YEAR = re.compile(r"(?<![\d.:/–-])((?:19|20)\d\d)[a-z]?(?![\w–-]|\.\d)")
_ARXIV_ID = re.compile(r"(\d\d)\d\d\.\d{4,5}")


def years_in(reference: str) -> list[int]:
    latest = now().year
    return [year for year in map(int, _YEAR.findall(reference)) if year <= latest]


def refuse_if_long(text: str, what: str) -> None:
    if len(text) > LONGEST_REQUEST:
        raise BadInput(f"{what} is longer than {LONGEST_REQUEST:,} characters. Say it in fewer words.")


def _by_paper(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
    found: dict[str, list[Claim]] = {}
    for claim in claims:
        found.setdefault(claim.paper, []).append(claim)
    return found


class Corpus:
    def __init__(self, folder: RunFolder) -> None:
        if not folder.review.exists():
            raise BadInput(f"{folder.path.name} holds no finished review. Finish it with `litdeck resume` first.")
        self._folder = folder
        self.review = folder.review.load()
        self.papers = {paper.id: paper for paper in self.review.papers}
        self.citations = Citations(self.review.papers)
        self._document = lru_cache(_DOCUMENTS_HELD)(self._read)
        self._dates: dict[str, tuple[int, str, int]] = {}
        self._sentences: dict[str, list[Sentence]] = {}
        self._claims, self._alternatives = _by_paper(self.review.claims), _by_paper(self.review.alternatives)
        self._years: dict[str, int] = {}
        self._cites: dict[str, list[str]] = {}
        for cites in self.review.cites:
            if cites.cited in self.papers:
                self._cites.setdefault(cites.paper, []).append(cites.cited)

    @cached_property
    def names(self) -> dict[str, str]:
        """Of methods, by paper."""
        profiled = {profile.paper: profile.method_name for profile in self.review.profiles if profile.method_name}
        named = profiled | self._folder.relations.load().names
        return {paper: name for paper, name in named.items() if paper in self.papers}

    @property
    def notices(self) -> list[str]:
        return [SAMPLE_NOTICE] * self.review.sample

    def document(self, paper: str) -> Document:
        return self._document(paper)

    def _read(self, paper: str) -> Document:
        stored = self._folder.document(paper)
        return stored.load() if stored.exists() else Document()

    def claims(self, paper: str) -> list[Claim]:
        return self._claims.get(paper, [])

    def alternatives(self, paper: str) -> list[Claim]:
        return self._alternatives.get(paper, [])

    def sentences(self, paper: str) -> list[Sentence]:
        if paper not in self._sentences:
            self._sentences[paper] = [it for it in split_document(self.document(paper)) if it.part != "boilerplate"]
        return self._sentences[paper]

    def cited_by(self, paper: str) -> list[str]:
        """The run's papers that this one cites, by its reference list or by OpenAlex."""
        return self._cites.get(paper, [])

    def year(self, paper: str) -> int:
        """An undated paper is placed at its newest reference, or else at the first paper to cite it."""
        if paper not in self._years:
            self._years[paper] = self.papers[paper].year or self._likely_year(paper)
        return self._years[paper]

    def _likely_year(self, paper: str) -> int:
        if posted := _ARXIV_ID.match(self.papers[paper].arxiv_id or ""):
            return 2000 + int(posted[1])
        cited = [year for reference in self.document(paper).references for year in years_in(reference)[-1:]]
        citing = [self.papers.get(cites.paper) for cites in self.review.cites if cites.cited == paper]
        return min([max(cited, default=UNDATED), *(other.year for other in citing if other and other.year)])

    def date(self, paper: str) -> tuple[int, str, int]:
        """To sort by. Within a year, arXiv's numbers tell the order; without one, a paper follows what it cites."""
        if paper not in self._dates:
            year, own = self.year(paper), self.papers[paper].arxiv_id
            peers = [self.papers[other].arxiv_id or "" for other in self.cited_by(paper) if self.year(other) == year]
            self._dates[paper] = (year, own, 0) if own else (year, max(peers, default=""), len(peers))
        return self._dates[paper]

    def on_topic(self) -> list[str]:
        """By date."""
        return sorted((paper.id for paper in self.papers.values() if not paper.off_topic), key=self.date)

    def drafted(self, paper: str) -> list[Claim]:
        """The claims before they were checked, and before the user dropped any."""
        draft = self._folder.draft(paper)
        return draft.load().claims if draft.exists() else []

    def dating_notes(self, papers: Iterable[str]) -> list[str]:
        return [
            f"{self.short(paper)} has no date, and "
            + (
                "is placed last."
                if self.year(paper) == UNDATED
                else f"is placed at {self.year(paper)}, going by what it cites and what cites it."
            )
            for paper in papers
            if not self.papers[paper].year
        ]

    def label(self, paper: str) -> str:
        label = self.citations.label(paper) + ", abstract only" * (self.papers[paper].read_from == "abstract")
        return self.citations.marked(paper, label)

    def short(self, paper: str) -> str:
        """'DQN', or else 'Wang et al. (2015)'."""
        return self.names.get(paper) or self.citations.name(paper)

    def excerpt(self, paper: str, quote: str, page: int | None, section: str) -> Excerpt:
        claim = Claim(id="", paper=paper, kind="remark", text=quote, quote=quote, page=page, section=section)
        return Excerpt(paper=paper, page=page, section=section, quote=quote, citation=self.citations.cite(claim))

    def holds(self, excerpt: Excerpt) -> bool:
        return excerpt.paper in self.papers and quote_is_in(self.document(excerpt.paper), excerpt.quote, excerpt.page)

    def first_quotable(self, paper: str, sentences: Iterable[Sentence]) -> Excerpt | None:
        excerpts = (self.excerpt(paper, it.text, it.page, it.section) for it in sentences)
        return next(filter(self.holds, excerpts), None)
