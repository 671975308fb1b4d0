"""Checking what was read off a paper's first page against OpenAlex's record of it."""

from difflib import SequenceMatcher

from ..acquisition.identity import is_same_paper
from ..reading.models import Document
from ..text import squeezed, words
from .failures import BudgetSpent
from .identifiers import arxiv_id_in, bare_doi, family_name
from .models import Confirmation, Paper
from .openalex import OpenAlex

MAX_TITLE_SEARCHES = 20  # a fifth of a day's budget without a key; look-ups by DOI are free
TITLE_LIKENESS = 0.95
MAX_TITLE_CHARACTERS = 500

_NUMERALS = frozenset({"i", "ii", "iii", "iv", "v", "vi"})


class Allowance:
    """The title searches that a set of papers may still spend."""

    def __init__(self, searches: int = MAX_TITLE_SEARCHES) -> None:
        self.searches = searches
        self.refused = 0

    def take(self) -> bool:
        if self.searches <= 0:
            self.refused += 1
            return False
        self.searches -= 1
        return True

    def exhaust(self) -> None:
        self.searches = 0
        self.refused += 1


async def confirm(document: Document, openalex: OpenAlex, allowance: Allowance | None = None) -> Confirmation:
    """Look the paper up by DOI, arXiv id, then title. Raises LookUpFailed, or BadInput if the key is refused."""
    doi, arxiv_id = bare_doi(document.doi), arxiv_id_in(document.arxiv_id)
    wrong_doi = False
    for name in dict.fromkeys(filter(None, [doi, arxiv_id and f"10.48550/arxiv.{arxiv_id}"])):
        if record := await openalex.work(name):
            if _describes(record, document):
                return Confirmation(record=record, wrong_doi=wrong_doi)
            wrong_doi = wrong_doi or name == doi
    record = await _by_title(document, openalex, allowance or Allowance())
    return Confirmation(record=record, wrong_doi=wrong_doi)


async def _by_title(document: Document, openalex: OpenAlex, allowance: Allowance) -> Paper | None:
    title = document.title
    if not title or len(title) > MAX_TITLE_CHARACTERS or not document.authors or not allowance.take():
        return None
    try:
        records = await openalex.titled(title)
    except BudgetSpent:
        allowance.exhaust()
        return None
    matches = [record for record in records if _alike(record.title, title) and _shares_author(record, document)]
    # Of a preprint and its published version, the one from the year that the file shows.
    return min(matches, key=lambda record: record.year != document.year, default=None)


def _describes(record: Paper, document: Document) -> bool:
    """The identifier that led to the record is no evidence: a first page also prints the DOIs of other works."""
    if _alike(record.title, document.title or ""):
        return True
    if document.title and document.authors and not _shares_author(record, document):
        return False  # a comment on a paper prints that paper's title too
    return is_same_paper(record.model_copy(update={"doi": None, "arxiv_id": None}), document)


def _alike(one: str, other: str) -> bool:
    """Equal but for a slip of the parser. "Part 1" and "Part 2" are not."""
    first, second = squeezed(one)[:MAX_TITLE_CHARACTERS], squeezed(other)[:MAX_TITLE_CHARACTERS]
    if not first or one.count("+") != other.count("+"):
        return False
    return first == second or (
        _numbers(one) == _numbers(other) and SequenceMatcher(None, first, second, False).ratio() >= TITLE_LIKENESS
    )


def _numbers(title: str) -> list[str]:
    return [word for word in words(title) if word in _NUMERALS or any(map(str.isdigit, word))]


def _shares_author(record: Paper, document: Document) -> bool:
    return any(set(map(family_name, record.authors)) & set(map(family_name, document.authors)))
