"""The limits and future work that a run's papers state, as open problems."""

import math
from collections import Counter
from collections.abc import Sequence

from ..claims import cues, fitness
from ..claims.models import Claim
from ..evidence.sentences import Sentence
from ..runs.folder import RunFolder
from ..text import stem, stems, words
from .corpus import Corpus
from .models import Excerpt, Gaps, OpenProblem, Statement

_SAME = 0.4  # the cosine of two statements' telling words
_TAKEN_UP = 0.25  # the share of a statement's telling words
_MOST_LEADS = 2
_CLOSING = ("discussion", "conclusion")
_NAMES_FUTURE = cues.cue(r"\bfuture\b|\b(?:further|more) (?:research|work|stud)|\b(?:direction|avenue|next step is)\b")
_NOT_A_GAP = cues.cue(
    r"\bwe (?:did|do) not (?:need|detect|observe|find)\b|\bwe (?:studied|conducted|report|show)\b"
    r"|\b(?:this|that) direction\b|\breasons for that\b"
)
_ADMITS_COST = cues.cue(r"\b(?:limit\w*|overstates?|understates?|assumes?|only|not|cannot|nothing|expensive|cost\w*)\b")
_BOILERPLATE = frozenset(
    stems(
        """future work research study studies further limitation limitations limited main important next step plan aim
        explore investigate examine test consider include improve need needed direction avenue promising potential
        interesting result results method model approach paper use used using based different new one two also make
        et al like well however although present possibility focus attention given special technique significantly
        large small number high higher low lower say set task tasks data performance"""
    )
)


def open_problems(folder: RunFolder) -> Gaps:
    corpus = Corpus(folder)
    statements = _statements(corpus)
    wording = Wording(corpus)
    groups: list[list[Statement]] = []
    for statement in statements:
        # Every member must be alike, or a chain of near misses would join unrelated problems.
        group = next((it for it in groups if all(wording.same(statement, other) for other in it)), None)
        if group is None:
            groups.append([statement])
        else:
            group.append(statement)
    problems = [problem_of(group, wording.name(group), wording.leads(group)) for group in groups]
    raising = {statement.paper for statement in statements}
    return Gaps(
        problems=ranked(problems),
        none_found_in=[paper for paper in on_topic(corpus) if paper not in raising],
        notes=corpus.notices,
    )


def problem_of(statements: Sequence[Statement], name: str | None, leads: Sequence[Excerpt]) -> OpenProblem:
    papers = list(dict.fromkeys(statement.paper for statement in statements))
    return OpenProblem(name=name, papers=papers, statements=list(statements), taken_up=list(leads))


def ranked(problems: Sequence[OpenProblem]) -> list[OpenProblem]:
    return sorted(problems, key=lambda problem: -len(problem.papers))


def on_topic(corpus: Corpus) -> list[str]:
    return sorted((paper.id for paper in corpus.papers.values() if not paper.off_topic), key=corpus.date)


def _statements(corpus: Corpus) -> list[Statement]:
    found: list[Statement] = []
    for paper in on_topic(corpus):
        claims = [it for it in corpus.review.claims if it.paper == paper and it.kind in ("limit", "future_work")]
        for claim in corpus.review.alternatives:
            if claim.paper == paper and _is_gap(claim, corpus.sentences(paper)):
                claims += [claim] * (not any(claim.quote in it.quote or it.quote in claim.quote for it in claims))
        found += [
            Statement(
                **dict(corpus.excerpt(paper, claim.quote, claim.page, claim.section)),
                kind="limit" if claim.kind == "limit" else "future_work",
                year=corpus.papers[paper].year,
            )
            for claim in claims
        ]
    return found


def _is_gap(claim: Claim, sentences: Sequence[Sentence]) -> bool:
    """A runner-up must say plainly that it is one: most limits outside the closing sections are design choices."""
    if claim.kind not in ("limit", "future_work") or _NOT_A_GAP.search(claim.quote):
        return False
    if claim.kind == "future_work":
        return bool(_NAMES_FUTURE.search(claim.quote))
    closing = any(it.part in _CLOSING and it.text in claim.quote for it in sentences)
    own = cues.ADMITS.search(claim.quote) or cues.NAMES_LIMIT.search(claim.quote)
    return bool(closing and own and _ADMITS_COST.search(claim.quote))


class Wording:
    """Words weighed by how rare they are among the run's sentences."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._papers = on_topic(corpus)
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
            and (
                any(it.text in quote for quote in claimed)
                or (it.part in ("abstract", "introduction", "conclusion") and cues.OWN_VOICE.search(it.text))
            )
        ]

    def _telling(self, text: str) -> dict[str, float]:
        if text not in self._weights:
            kept = [word for word in stems(text) if word not in _BOILERPLATE and len(word) > 2 and not word.isdigit()]
            self._weights[text] = {word: math.log((self._count + 1) / max(self._holding[word], 1)) for word in kept}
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
        found = []
        for paper in self._papers:
            cites = statement.paper in corpus.cited_by(paper)
            later = corpus.year(paper) > corpus.year(statement.paper) or (
                cites and corpus.date(paper) > corpus.date(statement.paper)
            )
            titular = set(stems(corpus.papers[paper].title))
            scored = [
                (sum(wanted[word] * (2 if word in titular else 1) for word in shared) / sum(wanted.values()), it)
                for it, held in (self._own_work[paper] if later else [])
                if len(shared := wanted.keys() & held) > 1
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
