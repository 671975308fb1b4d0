"""Which stated gaps are worded alike, and which later work is worded like a gap."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..claims import cues, fitness
from ..evidence.sentences import Sentence
from ..text import stem, stems, words
from .corpus import UNDATED, Corpus
from .models import Excerpt, Statement

_SAME = 0.4  # the cosine of two statements' telling words
_TAKEN_UP = 0.22  # the share of a statement's telling words
_MOST_LEADS = 2
_DISOWNS = cues.cue(r"\b(?:could|might|without)\b")
_BOILERPLATE = frozenset(
    stems(
        """future work research study studies further limitation limitations limited main important next step plan aim
        explore investigate examine test consider include improve need needed direction avenue promising potential
        interesting result results method model approach paper use used using based different new one two also make
        et al like well however although present possibility focus attention given special technique significantly
        large small number high higher low lower say figure table task tasks data performance"""
    )
)


class Wording:
    """Words weighed by how rare they are among the run's sentences."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._papers = corpus.on_topic()
        self._count = sum(len(corpus.sentences(paper)) for paper in self._papers)
        self._holding = Counter(
            word for paper in self._papers for it in corpus.sentences(paper) for word in set(stems(it.text))
        )
        self._titles = {paper: set(stems(corpus.papers[paper].title)) for paper in self._papers}
        self._own_work = [(paper, it) for paper in self._papers for it in self._own(paper)]
        self._places: dict[str, list[int]] = defaultdict(list)  # in `_own_work`, by word
        for place, (_, sentence) in enumerate(self._own_work):
            for word in set(stems(sentence.text)):
                self._places[word].append(place)
        self._weights: dict[str, dict[str, float]] = {}

    def _own(self, paper: str) -> list[Sentence]:
        """What a paper says it did and found."""
        claimed = [it.quote for it in self._corpus.claims(paper) if it.kind in ("aim", "method", "finding")]
        return [
            it
            for it in self._corpus.sentences(paper)
            if (
                any(it.text in quote for quote in claimed)
                or (it.part in ("abstract", "introduction", "conclusion") and cues.OWN_VOICE.search(it.text))
            )
            and not (cues.PLANS.search(it.text) or cues.ADMITS.search(it.text) or fitness.points_back(it.text))
            and fitness.is_statement(it.text)
            and not _DISOWNS.search(it.text)
        ]

    def _telling(self, text: str) -> dict[str, float]:
        if text not in self._weights:
            kept = [word for word in stems(text) if word not in _BOILERPLATE and len(word) > 2 and not word.isdigit()]
            self._weights[text] = {word: math.log((self._count + 2) / max(self._holding[word], 1)) for word in kept}
        return self._weights[text]

    def same(self, one: Statement, other: Statement) -> bool:
        first, second = self._telling(one.quote), self._telling(other.quote)
        if len(shared := first.keys() & second.keys()) < 2:
            return False
        sizes = math.hypot(*first.values()) * math.hypot(*second.values())
        return sum(first[word] ** 2 for word in shared) >= _SAME * sizes

    def name(self, group: Sequence[Statement]) -> str | None:
        shared = set.intersection(*(set(self._telling(it.quote)) for it in group))
        spelt = {stem(word): word for word in words(group[0].quote) if stem(word) in shared}
        return ", ".join(spelt.values()) if len(group) > 1 else None

    def candidates(self, statement: Statement) -> list[tuple[float, str, Sentence]]:
        """Each later paper's nearest sentence on its own work, the nearest first."""
        corpus, wanted = self._corpus, self._telling(statement.quote)
        # What the paper is about is shared by its whole field, and says nothing of the gap.
        subject = set(stems(corpus.papers[statement.paper].title))
        wanted = {word: weight for word, weight in wanted.items() if word not in subject}
        done = set(stems(corpus.document(statement.paper).abstract))
        sharing: dict[int, list[str]] = defaultdict(list)
        for word in wanted:
            for place in self._places.get(word, []):
                sharing[place].append(word)
        nearest: dict[str, tuple[float, Sentence]] = {}
        for place in sorted(at for at, shared in sharing.items() if len(shared) > 1 and not done.issuperset(shared)):
            paper, sentence = self._own_work[place]
            weight = sum(wanted[word] * (2 if word in self._titles[paper] else 1) for word in sharing[place])
            if paper not in nearest or weight > nearest[paper][0]:
                nearest[paper] = weight, sentence
        found, whole = [], sum(wanted.values())
        for paper, (weight, sentence) in nearest.items():
            cites = statement.paper in corpus.cited_by(paper)
            if corpus.date(paper) <= corpus.date(statement.paper):
                continue
            if cites or corpus.year(paper) not in (corpus.year(statement.paper), UNDATED):
                found.append((weight / whole * (1 if cites else 0.6), paper, sentence))
        return sorted(found, key=lambda entry: -entry[0])

    def leads(self, group: Sequence[Statement]) -> list[Excerpt]:
        leads: dict[str, Excerpt] = {}
        raising = {statement.paper for statement in group}
        for statement in group:
            for score, paper, sentence in self.candidates(statement):
                fresh = score >= _TAKEN_UP and paper not in raising and paper not in leads
                if fresh and (excerpt := self._corpus.first_quotable(paper, [sentence])):
                    leads[paper] = excerpt
                    if len(leads) == _MOST_LEADS:
                        return list(leads.values())
        return list(leads.values())
