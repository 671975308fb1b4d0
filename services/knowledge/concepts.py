"""Where the papers use a concept, in any inflection and by its short or long form."""

import re
from collections import Counter

from ..errors import BadInput
from ..evidence.acronyms import acronyms_in
from ..evidence.sentences import Sentence
from ..text import stem, stems, words
from .corpus import Corpus

_SUGGESTIONS = 3
_DWELLS = 4  # sentences
_COMMON = 0.8  # of the papers


def _form(text: str) -> str:
    """Stems between spaces, so that a phrase is found only as whole words."""
    return f" {' '.join(stem(word.replace('isation', 'ization')) for word in words(text))} "


class Concept:
    def __init__(self, corpus: Corpus, text: str) -> None:
        self.text = text.strip(" \"'“”?.")
        self._corpus = corpus
        if not words(self.text) or not (stems(self.text) or self.text.isupper()):
            raise BadInput("Name a concept or a topic in a few words, such as a method or a quantity.")
        bare = re.sub(r"(?i)^(?:the|an?) ", "", self.text)
        self._forms = {_form(bare), _form("".join(words(bare)))}
        self._stems = set(stems(bare))
        self._shorts: dict[str, re.Pattern[str]] = {}
        self.also_as: list[str] = []
        self._add_defined_forms(bare)
        self.loose = False
        self.found = self._search()
        if not self.found and len(self._stems) > 1:
            self.loose = True
            self.found = self._search()

    def _add_defined_forms(self, bare: str) -> None:
        asked, others = _form(bare), dict[str, str]()
        for paper in self._corpus.papers:
            for short, long in acronyms_in([self._corpus.document(paper).text]).items():
                if _form(long) == asked:  # the short form holds only in the paper that defines it
                    self._shorts[paper] = re.compile(rf"(?<!\w){re.escape(short)}s?(?!\w)")
                    others.setdefault(short, short)
                elif _form(short) == asked and len(words(long)) > 1:
                    self._forms.add(_form(long))
                    others.setdefault(_form(long), long)
        self.also_as = list(others.values())

    def _search(self) -> dict[str, list[Sentence]]:
        found = {
            paper: [it for it in self._corpus.sentences(paper) if self.is_in(it.text, paper)]
            for paper in self._corpus.papers
        }
        return {paper: sentences for paper, sentences in found.items() if sentences}

    def is_in(self, text: str, paper: str) -> bool:
        if self.loose:
            return self._stems <= set(stems(text))
        form, short = _form(text), self._shorts.get(paper)
        return any(wanted in form for wanted in self._forms) or bool(short and short.search(text))

    def near_misses(self) -> list[str]:
        """Authors word one idea differently, so a paper that dwells on its rarest word is worth a look."""
        corpus = self._corpus
        if len(self._stems) < 2:
            return []
        counts = {
            paper: Counter(word for it in corpus.sentences(paper) for word in self._stems.intersection(stems(it.text)))
            for paper in sorted(corpus.papers, key=corpus.date)
        }
        rarest = min(sorted(self._stems), key=lambda word: sum(bool(count[word]) for count in counts.values()))
        near = [paper for paper, count in counts.items() if count[rarest] >= _DWELLS and paper not in self.found]
        if not near or sum(bool(count[rarest]) for count in counts.values()) > _COMMON * len(counts):
            return []
        word = next(word for word in words(self.text) if stem(word) == rarest)
        listed = "; ".join(f"{corpus.short(paper)}, in {counts[paper][rarest]} sentences" for paper in near)
        return [f"“{word}” is also used without the whole phrase: {listed}. Trace that word to see how."]

    def advice(self) -> str:
        """For a concept that no paper uses."""
        used = {it for paper in self._corpus.papers for it in stems(self._corpus.document(paper).text)}
        parts = [word for word in words(self.text) if stem(word) in used & self._stems]
        if not parts:
            return "Check the spelling, or try the words that the papers would use."
        return f"Try fewer words: the papers do use {', '.join(f'“{word}”' for word in parts[:_SUGGESTIONS])}."
