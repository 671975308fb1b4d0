"""Sorting records into studies, in time that grows with their number."""

from collections import deque
from collections.abc import Iterator, Sequence

from .identifiers import arxiv_id_in, bare_doi
from .likeness import Record, family_key, one_study, retitled, unrelated, years_between
from .models import Paper
from .titles import TYPO_LETTERS, is_typo
from .versions import journal_doi

MAX_NAMESAKES = 12  # records under one key that a further one is compared with
MAX_TITLE_WORDS = 60  # a longer title is not searched for typos

_Key = tuple[str, ...]


def first_records(papers: Sequence[Paper], settled: int = 0) -> list[int]:
    """For each paper, the index of its study's first record. The first `settled` papers never join each other."""
    studies = _Studies(papers, settled)
    # Identifiers go first, so that a title never draws a record away from the paper that has its DOI.
    studies.join_by_identifiers()
    # Full records go first, so that a bare one cannot tie two studies together.
    order = sorted(range(len(papers)), key=lambda index: (not papers[index].authors, not papers[index].year))
    studies.join_by_title(order)
    studies.join_despite_typos(order)
    studies.join_despite_subtitles(order)
    studies.join_retitled_preprints()
    return [studies.leader(index) for index in range(len(papers))]


class _Studies:
    def __init__(self, papers: Sequence[Paper], settled: int) -> None:
        self.records = [Record(paper) for paper in papers]
        self.settled = settled
        self.leaders = list(range(len(papers)))
        # Of each study's published work. Two that differ are two works, however alike their titles.
        self.dois = [journal_doi(paper) for paper in papers]
        self.pmids = [
            record.paper.pmid if record.paper.pmid and not record.preprint else None for record in self.records
        ]

    def leader(self, index: int) -> int:
        while self.leaders[index] != index:
            self.leaders[index] = self.leaders[self.leaders[index]]
            index = self.leaders[index]
        return index

    def join_by_identifiers(self) -> None:
        holders: dict[_Key, list[int]] = {}
        for index, record in enumerate(self.records):
            for key in _identifiers(record.paper):
                held = holders.setdefault(key, [])
                related = (other for other in held if key[0] != "doi" or not unrelated(self.records[other], record))
                if (holder := next(related, None)) is not None:
                    self._join(holder, index)
                elif len(held) < MAX_NAMESAKES:
                    held.append(index)

    def join_by_title(self, order: list[int]) -> None:
        holders: dict[_Key, deque[int]] = {}
        for index in order:
            record = self.records[index]
            if record.title.key:
                # The second key finds a record among many of one title, such as "Editorial".
                keys = [(record.title.key,), (record.title.key, *record.paper.authors[:1], str(record.paper.year))]
                shelves = [holders.setdefault(key, deque(maxlen=MAX_NAMESAKES)) for key in keys]
                self._join_best(index, [other for shelf in shelves for other in shelf], same_title=True)
                for shelf in shelves:
                    shelf.append(index)

    def join_despite_typos(self, order: list[int]) -> None:
        holders: dict[int, tuple[tuple[int, str], ...]] = {}
        for index in order:
            alike = []
            for key, word in _with_a_word_left_out(self.records[index]):
                held = holders.get(key, ())
                alike += [other for other, theirs in held if theirs != word and is_typo(word, theirs)]
                holders[key] = (*held[1 - MAX_NAMESAKES :], (index, word))
            self._join_best(index, alike, same_title=False)

    def join_despite_subtitles(self, order: list[int]) -> None:
        holders: dict[str, deque[int]] = {}
        for index in reversed(order):
            if main := self.records[index].title.main:
                holders.setdefault(main, deque(maxlen=MAX_NAMESAKES)).append(index)
        for index in order:
            record = self.records[index]
            if record.long and (held := holders.get(record.title.key)):
                fitting = self._fitting(index, list(held), same_title=False)
                if len({self.leader(other) for other in fitting}) == 1:  # of two subtitles, either may be meant
                    self._join(index, fitting[0])

    def join_retitled_preprints(self) -> None:
        holders: dict[str, deque[int]] = {}
        for index, record in enumerate(self.records):
            if record.paper.authors and record.preprint:
                holders.setdefault(family_key(record.paper.authors[0]), deque(maxlen=MAX_NAMESAKES)).append(index)
        for index, record in enumerate(self.records if holders else []):
            if record.paper.authors and record.paper.abstract and not record.preprint:
                held = holders.get(family_key(record.paper.authors[0]), ())
                self._join_best(
                    index, [other for other in held if retitled(record, self.records[other])], same_title=False
                )

    def _join_best(self, index: int, others: list[int], *, same_title: bool) -> None:
        if fitting := self._fitting(index, others, same_title=same_title):
            best = min(fitting, key=lambda other: (years_between(self.records[index], self.records[other]), other))
            self._join(index, best)

    def _fitting(self, index: int, others: list[int], *, same_title: bool) -> list[int]:
        ours = self.leader(index)
        fitting: dict[int, int] = {}
        for other in sorted(set(others)):
            theirs = self.leader(other)
            if theirs == ours or theirs in fitting or max(ours, theirs) < self.settled:
                continue
            if any(ids[ours] and ids[theirs] and ids[ours] != ids[theirs] for ids in (self.dois, self.pmids)):
                continue
            if one_study(self.records[index], self.records[other], same_title=same_title):
                fitting[theirs] = other
        return list(fitting.values())

    def _join(self, one: int, other: int) -> None:
        first, second = sorted((self.leader(one), self.leader(other)))
        if second >= self.settled:
            self.leaders[second] = first
            for ids in (self.dois, self.pmids):
                ids[first] = ids[first] or ids[second]


def _identifiers(paper: Paper) -> Iterator[_Key]:
    values = {
        f"id at {paper.source}": paper.id,
        "openalex": paper.openalex_id,
        "doi": bare_doi(paper.doi),
        "arxiv": arxiv_id_in(paper.arxiv_id) or arxiv_id_in(paper.doi) or arxiv_id_in(paper.url),
        "pmid": paper.pmid,
        "pmcid": paper.pmcid,
    }
    return ((kind, value) for kind, value in values.items() if value)


def _with_a_word_left_out(record: Record) -> Iterator[tuple[int, str]]:
    """Titles that differ in one word share a key. Its first letter stays: "typical" is no typo of "atypical"."""
    words = record.title.words
    if record.long and len(words) <= MAX_TITLE_WORDS:
        for at, word in enumerate(words):
            if len(word) >= TYPO_LETTERS and word.isalpha():
                yield hash((words[:at], word[0], words[at + 1 :])), word
