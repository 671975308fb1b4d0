"""The paper that a user means: by its id, short name, title or first author."""

import re
from functools import cached_property

from ..evidence.acronyms import acronyms_in
from ..runs.folder import RunFolder
from ..sources.models import Paper
from ..text import STOPWORDS, squeezed, stem, words
from ..writing.citations import family_name
from .corpus import Corpus

_TITLE_BREAK = re.compile(r"[:?—]| (?:with|for|in|using|via|to|by|from|through) ", re.IGNORECASE)
_AUTHOR_YEAR = re.compile(r"(.+?)(?: s)?(?: et al| and \w+)?(?: ((?:19|20)\d\d)([a-z])?)?")
_SHORTEST_START = 4  # letters
_COMMON_PHRASE = 3  # titles; words in so many are the field's, not one paper's


def find_paper(folder: RunFolder, text: str) -> Paper | None:
    """None if no paper, or more than one, goes by these words."""
    corpus = Corpus(folder)
    found = Finder(corpus).meant_by(text)
    return corpus.papers[found[0]] if len(found) == 1 else None


def _key(text: str) -> str:
    return squeezed("".join(map(stem, words(text))))


class Finder:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._titles = {paper.id: f" {' '.join(words(paper.title))} " for paper in corpus.papers.values()}
        self._exact: dict[str, list[str]] = {}
        for paper in corpus.papers.values():
            for alias in {squeezed(it or "") for it in (paper.id, paper.title, paper.doi, paper.arxiv_id)} | {
                squeezed(corpus.names.get(paper.id, ""))
            }:
                if alias:
                    self._exact.setdefault(alias, []).append(paper.id)

    def meant_by(self, text: str) -> list[str]:
        """For a target, where the start of a title is enough even if it stops within a word."""
        if text.strip() in self._corpus.papers:
            return [text.strip()]
        bare = re.sub(
            r"(?i)^(?:the |arxiv: ?|doi: ?|https?://(?:doi\.org|arxiv\.org/abs)/)|(?: paper|\.pdf)$", "", text.strip()
        )
        if found := self._exact.get(squeezed(text)) or self.named(bare):
            return found
        start = squeezed(text)
        if len(start) < _SHORTEST_START or len(self._titled(text)) >= _COMMON_PHRASE:
            return []
        return [paper for paper, title in self._titles.items() if squeezed(title).startswith(start)]

    def exactly(self, text: str) -> list[str]:
        return self._exact.get(squeezed(text), [])

    def named(self, text: str) -> list[str]:
        """Only by words that can mean nothing else: "Q-learning" is not the paper on "Double Q-learning"."""
        if all(word in STOPWORDS for word in words(text)):
            return []
        return (
            self.exactly(text) or self._by_author(text) or self._by_title(text) or self._spelt_out.get(_key(text), [])
        )

    def _titled(self, text: str) -> list[str]:
        phrase = f" {' '.join(words(text))} "
        return [paper for paper, title in self._titles.items() if phrase in title]

    def _by_title(self, text: str) -> list[str]:
        """The start of one title, or a whole part of it, that is in no other."""
        holders = self._titled(text)
        if len(holders) != 1 or len(squeezed(text)) < _SHORTEST_START:
            return []
        parts = map(squeezed, _TITLE_BREAK.split(self._corpus.papers[holders[0]].title))
        opens = self._titles[holders[0]].startswith(f" {' '.join(words(text))} ")
        return holders if opens or (len(words(text)) > 1 and squeezed(text) in parts) else []

    def _by_author(self, text: str) -> list[str]:
        found = _AUTHOR_YEAR.fullmatch(" ".join(words(text)))
        if not found:
            return []
        author, corpus = squeezed(found[1]), self._corpus
        return [
            paper
            for paper, family in self._families.items()
            if author in (family, f"van{family}", family.removeprefix("van"))
            and (not found[2] or corpus.year(paper) == int(found[2]))
            and (not found[3] or corpus.citations.year_letter(paper) == found[3])
        ]

    @cached_property
    def _families(self) -> dict[str, str]:
        return {it.id: squeezed(family_name(it.authors[0])) for it in self._corpus.papers.values() if it.authors}

    @cached_property
    def _spelt_out(self) -> dict[str, list[str]]:
        """What the papers' short names stand for, in their own words or another paper's."""
        owners = {name: paper for paper, name in self._corpus.names.items()}
        return {
            _key(long): [owners[short]]
            for paper in self._corpus.papers
            for short, long in acronyms_in([self._corpus.document(paper).text]).items()
            if short in owners
        }
