"""Whether two records with like titles are of one study."""

import re
from functools import cached_property

from ..text import STOPWORDS, words
from .identifiers import family_name
from .models import Paper
from .titles import folded, marks_in, title_of
from .versions import is_preprint

SHORT_TITLE_WORDS = 3  # "Editorial" or "Deep learning" names many works, even by one author
LONG_TITLE_CHARACTERS = 25  # from here on, a title can stand in for missing authors
UNIQUE_TITLE_CHARACTERS = 50  # and from here on outweighs abstracts, which databases sometimes mix up
YEARS_TO_PRINT = 1  # from "online first" to the issue
YEARS_TO_PUBLISH = 6  # from the preprint
ABSTRACT_WORDS = 15  # fewer are a note, such as a copyright line
SAME_ABSTRACT, OTHER_ABSTRACT = 0.85, 0.4  # shares of the shorter one's words


class Record:
    """A paper, with what comparing it needs worked out once, and only if it is needed."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.title = title_of(paper.title)
        self.long = len(self.title.key) >= LONG_TITLE_CHARACTERS

    @cached_property
    def families(self) -> list[str]:
        return [name for author in self.paper.authors if (name := family_key(author))]

    @cached_property
    def names(self) -> frozenset[str]:
        """Every part of every name, since sources disagree on which is the family name."""
        parts = (_name(part) for author in self.paper.authors for part in words(folded(author)))
        return frozenset([*self.families, *(part for part in parts if len(part) > 2)])

    @cached_property
    def abstract(self) -> frozenset[str]:
        return frozenset(words(self.paper.abstract)) - STOPWORDS

    @cached_property
    def preprint(self) -> bool:
        return is_preprint(self.paper)


def one_study(one: Record, other: Record, *, same_title: bool) -> bool:
    """A title that is only nearly the same needs more beside it than one that is the same."""
    preprint = one.preprint or other.preprint
    if not preprint and _printed_apart(one.paper, other.paper):
        return False
    named = bool(one.families and other.families)
    if named and not _share_authors(one, other, first=not same_title or _is_short(one)):
        return False
    overlap = _overlap(one.abstract, other.abstract)
    same_abstract = overlap is not None and overlap >= SAME_ABSTRACT
    other_abstract = overlap is not None and overlap < OTHER_ABSTRACT
    gap = years_between(one, other)
    if gap > (YEARS_TO_PUBLISH if preprint else YEARS_TO_PRINT):
        return same_title and same_abstract
    if named:
        return not other_abstract or (same_title and (preprint or gap == 0))
    unique = (
        len(one.title.key) >= UNIQUE_TITLE_CHARACTERS and bool(one.paper.year) and one.paper.year == other.paper.year
    )
    return same_abstract or (same_title and one.long and (unique or not other_abstract))


def retitled(one: Record, other: Record) -> bool:
    """A preprint and the published work, under titles that are still alike, with the abstract they had."""
    if one.preprint == other.preprint or not (one.families and other.families):
        return False
    if not _share_title_words(one, other) or marks_in(one.paper.title) != marks_in(other.paper.title):
        return False
    return (_overlap(one.abstract, other.abstract) or 0) >= SAME_ABSTRACT


def unrelated(one: Record, other: Record) -> bool:
    """Neither title nor authors agree: two chapters or meeting abstracts under the DOI of their volume."""
    if one.title.key == other.title.key or not (one.long and other.long) or one.paper.own or other.paper.own:
        return False
    named = bool(one.families and other.families)
    return named and not _share_title_words(one, other) and not _share_authors(one, other, first=False)


def family_key(author: str) -> str:
    return _name(family_name(author))


def years_between(one: Record, other: Record) -> int:
    return abs(one.paper.year - other.paper.year) if one.paper.year and other.paper.year else 0


def _is_short(record: Record) -> bool:
    return len(record.title.words) <= SHORT_TITLE_WORDS and not record.long


def _share_title_words(one: Record, other: Record) -> bool:
    ours, theirs = set(one.title.words) - STOPWORDS, set(other.title.words) - STOPWORDS
    return len(ours & theirs) >= min(len(ours), len(theirs)) / 2


def _share_authors(one: Record, other: Record, *, first: bool) -> bool:
    if first:
        return one.families[0] in other.names and other.families[0] in one.names
    return not (other.names.isdisjoint(one.families) and one.names.isdisjoint(other.families))


def _printed_apart(one: Paper, other: Paper) -> bool:
    """In other volumes or issues, on other pages: a yearly report, a column, or a meeting's abstract."""

    def differ(ours: str | None, theirs: str | None) -> bool | None:
        first, second = (re.search(r"\d+", text or "") for text in (ours, theirs))
        return first[0].lstrip("0") != second[0].lstrip("0") if first and second else None

    volume, issue, page = (
        differ(one.volume, other.volume),
        differ(one.issue, other.issue),
        differ(one.pages, other.pages),
    )
    return bool((volume and (page or one.year != other.year)) or (issue and page))


def _overlap(one: frozenset[str], other: frozenset[str]) -> float | None:
    fewest = min(len(one), len(other))
    return len(one & other) / fewest if fewest >= ABSTRACT_WORDS else None


def _name(name: str) -> str:
    """Müller, Mueller and Muller are one."""
    return re.sub(r"(?<=\w[aou])e(?=\w)", "", folded(name))
