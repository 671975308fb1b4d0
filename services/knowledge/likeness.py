"""Which stated gaps are worded alike, and which later work is worded like a gap."""

import math
from collections import Counter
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
        sentences = [set(stems(it.text)) for paper in self._papers for it in corpus.sentences(paper)]
        self._count = len(sentences)
        self._holding = Counter(word for sentence in sentences for word in sentence)
        self._own_work = {paper: [(it, set(stems(it.text))) for it in self._own(paper)] for paper in self._papers}
        self._weights: dict[str, dict[str, float]] = {}

    def _own(self, paper: str) -> list[Sentence]:
        """What a paper says it did and found."""
        claimed = [
            it.quote
            for it in self._corpus.review.claims
            if it.paper == paper and it.kind in ("aim", "method", "finding")
        ]
        return [
            it
            for it in self._corpus.sentences(paper)
            if not (cues.PLANS.search(it.text) or cues.ADMITS.search(it.text) or fitness.points_back(it.text))
            and fitness.is_statement(it.text)
            and not _DISOWNS.search(it.text)
            and (
                any(it.text in quote for quote in claimed)
                or (it.part in ("abstract", "introduction", "conclusion") and cues.OWN_VOICE.search(it.text))
            )
        ]

    def _telling(self, text: str) -> dict[str, float]:
        if text not in self._weights:
            kept = [word for word in stems(text) if word not in _BOILERPLATE and len(word) > 2 and not word.isdigit()]
            self._weights[text] = {word: math.log((self._count + 2) / max(self._holding[word], 1)) for word in kept}
        return self._weights[text]

    def same(self, one: Statement, other: Statement) -> bool:
        first, second = self._telling(one.quote), self._telling(other.quote)
        shared = first.keys() & second.keys()
        sizes = math.hypot(*first.values()) * math.hypot(*second.values())
        return len(shared) > 1 and sum(first[word] ** 2 for word in shared) >= _SAME * sizes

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
        found = []
        for paper in self._papers:
            cites = statement.paper in corpus.cited_by(paper)
            if corpus.date(paper) <= corpus.date(statement.paper):
                continue
            if not cites and corpus.year(paper) in (corpus.year(statement.paper), UNDATED):
                continue
            titular = set(stems(corpus.papers[paper].title))
            scored = [
                (sum(wanted[word] * (2 if word in titular else 1) for word in shared) / sum(wanted.values()), it)
                for it, held in self._own_work[paper]
                if len(shared := wanted.keys() & held) > 1 and shared - done
            ]
            if scored:
                score, sentence = max(scored, key=lambda entry: entry[0])
                found.append((score * (1 if cites else 0.6), paper, sentence))
        return sorted(found, key=lambda entry: -entry[0])

    def leads(self, group: Sequence[Statement]) -> list[Excerpt]:
        leads: dict[str, Excerpt] = {}
        for statement in group:
            for score, paper, sentence in self.candidates(statement):
                fresh = score >= _TAKEN_UP and all(it.paper != paper for it in group)
                if fresh and (excerpt := self._corpus.first_quotable(paper, [sentence])):
                    leads.setdefault(paper, excerpt)
        return list(leads.values())[:_MOST_LEADS]
