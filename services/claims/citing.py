"""Which of a run's papers one of them cites, and where in its text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..reading.models import Document
from ..sources.models import Paper
from ..text import squeezed, words
from ..writing.citations import family_name

_KEY = 12  # the letters of a title by which it is looked up
_TELLING_TITLE = 40  # letters; a shorter title counts only beside its first author
_LONGEST_RANGE = 50
_LONGEST_ENTRY = 2000
_NUMBERS = re.compile(r"\[(\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,40})\]")
_TAG = re.compile(r"\[([A-Za-z+]{2,8} ?\d\d[a-z]?)\]")  # [Bro+16]
_YEAR = re.compile(r"(?<![\d.:/–-])(?:19|20)\d\d[a-z]?(?![\w–-]|\.\d)")
_IDENTIFIER = re.compile(r"10\.\d{4,9}/[^\s,;]+|\d{4}\.\d{4,5}")
_COAUTHORS = r"(?: et al\.?|,? (?:and|&) (?:[a-z]{2,3} )?[A-Z][\w-]{1,30})?"


class Catalogue:
    """The run's papers, indexed so that a reference is matched without trying each."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._by_title: dict[str, list[Paper]] = defaultdict(list)
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the titles that begin alike
        self._by_identifier: dict[str, Paper] = {}
        for paper in papers:
            if title := squeezed(paper.title):
                self._by_title[title].append(paper)
                self._lengths[title[:_KEY]].add(len(title))
            for identifier in filter(None, (paper.doi, paper.arxiv_id, paper.openalex_id)):
                self._by_identifier[identifier] = paper

    def with_identifier(self, identifier: str) -> Paper | None:
        return self._by_identifier.get(identifier)

    def match(self, reference: str) -> Paper | None:
        reference = reference[:_LONGEST_ENTRY]
        for identifier in _IDENTIFIER.findall(reference.casefold()):
            if paper := self.with_identifier(identifier.rstrip(".")):
                return paper
        # A title is a field of its own: "Q-learning" is not cited by "Double Q-learning".
        fields = [squeezed(field) for field in re.split(r"[.,:;?!()“”\"]", reference)]
        letters, starts = "".join(fields), [0]
        for field in fields:
            starts.append(starts[-1] + len(field))
        for start in starts:
            lengths = self._lengths.get(letters[start : start + _KEY], ())
            for end in (end for end in reversed(starts) if end - start in lengths) if lengths else ():
                for paper in self._by_title.get(letters[start:end], []):
                    author = squeezed(family_name(paper.authors[0])) if paper.authors else ""
                    if end - start >= _TELLING_TITLE or (author and author in letters):
                        return paper
        return None


class Marks:
    """The marks by which one paper's text points to the run's other papers."""

    def __init__(self, paper: Paper, document: Document, catalogue: Catalogue) -> None:
        self.cited: dict[str, Paper] = {}
        self._numbers: dict[int, str] = {}
        self._patterns: list[tuple[re.Pattern[str], str]] = []
        matched = [
            (number, reference, other)
            for number, reference in enumerate(document.references, 1)
            if (other := catalogue.match(reference)) and other.id != paper.id
        ]
        printed = squeezed(" ".join(document.page_texts)) if matched else ""
        highest = max((n for found in _NUMBERS.finditer(document.text) for n in _numbers(found[1])), default=0)
        for number, reference, other in matched:
            self.cited[other.id] = other
            # An entry that the reader split or missed would shift every number after it.
            if f"{number}{squeezed(reference)[:20]}" in printed or (
                highest == len(document.references) and squeezed(reference)[:20] not in printed
            ):
                self._numbers[number] = other.id
            if pattern := _written_mark(reference, other):
                self._patterns.append((pattern, other.id))
        for work in paper.referenced_works:
            if (other := catalogue.with_identifier(work)) and other.id != paper.id:
                self.cited[other.id] = other

    def found_in(self, text: str) -> Iterator[tuple[str, int]]:
        """Each paper that the text cites, with the place of the mark."""
        for found in _NUMBERS.finditer(text):
            yield from ((self._numbers[n], found.start()) for n in _numbers(found[1]) if n in self._numbers)
        for pattern, paper in self._patterns:
            yield from ((paper, found.start()) for found in pattern.finditer(text))


def count_marks(text: str) -> int:
    """How many works the text cites, in the run or not."""
    return sum(len(_numbers(found[1])) for found in _NUMBERS.finditer(text)) + len(
        _YEAR.findall(text) + _TAG.findall(text)
    )


def _numbers(listed: str) -> list[int]:
    numbers: list[int] = []
    for part in re.split(r"[,;]", listed):
        ends = [int(word) for word in words(part)]
        numbers += range(ends[0], min(ends[-1], ends[0] + _LONGEST_RANGE) + 1)
    return numbers


def _written_mark(reference: str, paper: Paper) -> re.Pattern[str] | None:
    """The year is the entry's own, which may be that of another version than the one in the run."""
    if tag := _TAG.match(reference):
        return re.compile(re.escape(tag[1]))
    years = _YEAR.findall(reference)
    if not years or not paper.authors:
        return None
    year = next((year for year in years if not year.isdigit()), years[-1])
    author = re.escape(family_name(paper.authors[0]))
    return re.compile(rf"\b(?i:{author}){_COAUTHORS},? [(\[]?(?:\d{{4}}[a-z]?[,;] ){{0,3}}{year}\b")
