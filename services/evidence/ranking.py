"""The sentences that best answer a question: by its words, its meaning, and where such answers are written."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from .acronyms import acronyms_in
from .asked import Asked, read_question, terms_of
from .embedding import EmbeddingModel, Vectors, embed
from .priors import FAVOURED_PARTS, defines, is_signpost, lacks_number, prior
from .sentences import Sentence

SHORTLIST = 30  # sentences that are embedded for one question, beside those that the search found

# Each kind of match runs from 0 to 1, in the units of the priors.
_WORDS = 2.5
_WORDS_WITHIN_PART = 2.0
_WORDS_IN_CONTEXT = 1.5
_WORD_PAIRS = 0.8
_MEANING = 2.5
_DEFINES = 1.5
_NAMED = 1.5
_NO_NUMBER = -1.5
_SIGNPOST = -1.0
_TOKEN = re.compile(r"[^\W_][\w-]*")

Scores = NDArray[np.float64]


class RankedSentence(BaseModel):
    paper: str
    sentence: Sentence
    score: float  # orders the sentences of one ranking, and means nothing beyond it
    coverage: float  # the share of the question's terms, by rarity, in the sentence and its context
    known: float  # the share of the question's terms that its paper has anywhere
    relevance: float | None = None  # the reranker's log odds that it answers; None if that has not read it


class _Entry:
    def __init__(self, paper: str, sentence: Sentence, acronyms: Mapping[str, str]) -> None:
        self.paper, self.sentence = paper, sentence
        terms = terms_of(_spelt_out(sentence.text, acronyms))
        self.terms = set(terms)
        self.pairs = set(pairwise(terms))
        self.context = self.terms | set(terms_of(_spelt_out(sentence.section, acronyms)))


class PaperTerms:
    """A paper's sentences made ready for ranking, once for any number of questions."""

    def __init__(self, paper: str, sentences: Sequence[Sentence]) -> None:
        self.paper = paper
        self.acronyms = acronyms_in(sentence.text for sentence in sentences)
        self.entries = [_Entry(paper, s, self.acronyms) for s in sentences if s.part != "boilerplate"]
        for before, entry in pairwise(self.entries):
            if before.sentence.paragraph == entry.sentence.paragraph:
                entry.context |= before.terms
        self.sentences = {entry.sentence.number: entry.sentence for entry in self.entries}
        self.vocabulary = {term for entry in self.entries for term in entry.context}


def rank_sentences(
    question: str,
    papers: Sequence[PaperTerms],
    model: EmbeddingModel | None,
    found: Collection[tuple[str, int]] = (),
    named: Mapping[str, str] | None = None,
) -> list[RankedSentence]:
    """The likeliest sentences, best first, none of them twice.

    `found` names, by paper and number, sentences that a passage search turned up: they are weighed even if they
    share no word with the question. `named` gives the name by which the question calls a paper: a paper seldom repeats
    its own name, so each of its sentences counts as near it.
    """
    asked = read_question(question)
    entries = [entry for paper in papers for entry in paper.entries]
    if not entries or not asked.terms:
        return []
    acronyms = {short: long for paper in papers for short, long in paper.acronyms.items()}
    meant = " ".join(acronyms.get(token, "") for token in _TOKEN.findall(asked.text))
    terms = list(dict.fromkeys([*asked.terms, *terms_of(meant)]))
    rarity = _rarity(terms, entries)
    implied = {paper: set(terms_of(f"{name} {acronyms.get(name, '')}")) for paper, name in (named or {}).items()}
    matches = _word_matches(asked, rarity, entries, implied)
    scores = matches + [_odds(asked, entry.sentence) + _NAMED * (entry.paper in implied) for entry in entries]
    if asked.kind == "definition":
        scores += [_DEFINES * defines(asked.subject, entry.sentence.text) for entry in entries]
    rows = [int(row) for row in np.argsort(-scores, kind="stable") if matches[row] > 0][:SHORTLIST]
    rows = sorted({*rows, *(row for row, e in enumerate(entries) if (e.paper, e.sentence.number) in found)})
    if model and rows:
        nearness = np.array([_vector(model, entries[row].sentence.text) for row in rows]) @ _vector(model, asked.text)
        scores[rows] += _MEANING * _scaled(nearness - nearness.min())
    unsaid = {term for term in terms_of(asked.sought) if all(term not in paper.vocabulary for paper in papers)}
    own = set(asked.terms) - unsaid or set(asked.terms)
    known = {
        paper.paper: len(own & (paper.vocabulary | implied.get(paper.paper, set()))) / len(own) for paper in papers
    }
    ranked: dict[tuple[str, str], RankedSentence] = {}
    for row in sorted(rows, key=lambda row: -scores[row]):
        entry = entries[row]
        held = own & (entry.context | implied.get(entry.paper, set()))
        coverage = sum(rarity[term] for term in held) / sum(rarity[term] for term in own)
        ranked.setdefault(
            (entry.paper, entry.sentence.text),
            RankedSentence(
                paper=entry.paper,
                sentence=entry.sentence,
                score=scores[row],
                coverage=coverage,
                known=known[entry.paper],
            ),
        )
    return list(ranked.values())


def _odds(asked: Asked, sentence: Sentence) -> float:
    text = sentence.text
    return prior(asked.kind, sentence) + _NO_NUMBER * lacks_number(asked, text) + _SIGNPOST * is_signpost(text)


def _word_matches(
    asked: Asked, rarity: Mapping[str, float], entries: Sequence[_Entry], implied: Mapping[str, set[str]]
) -> Scores:
    # Every result names the things compared, so among results only the other words tell sentences apart.
    favoured = [entry for entry in entries if entry.sentence.part in FAVOURED_PARTS[asked.kind]]
    within_part = _rarity(list(rarity), favoured or entries)
    pairs = set(pairwise(asked.terms))
    # A question that is all name is matched by the name.
    implied = {paper: terms for paper, terms in implied.items() if set(rarity) - terms}
    own = [entry.terms | implied.get(entry.paper, set()) for entry in entries]
    return (
        _WORDS * _held(rarity, own)
        + _WORDS_WITHIN_PART * _held(within_part, own)
        + _WORDS_IN_CONTEXT * _held(rarity, [entry.context | terms for entry, terms in zip(entries, own, strict=True)])
        + _WORD_PAIRS * _scaled(np.array([len(pairs & entry.pairs) for entry in entries], dtype=float))
    )


def _rarity(terms: Sequence[str], entries: Sequence[_Entry]) -> dict[str, float]:
    """BM25's inverse document frequency, over sentences."""
    wanted = set(terms)
    counts = Counter(term for entry in entries for term in entry.terms & wanted)
    return {term: math.log((len(entries) + 1) / (counts[term] + 0.5)) for term in terms}


def _held(weights: Mapping[str, float], texts: Sequence[set[str]]) -> Scores:
    return _scaled(np.array([sum(weight for term, weight in weights.items() if term in text) for text in texts]))


def _scaled(values: Scores) -> Scores:
    return values / max(float(values.max()), 1e-9)


def _spelt_out(text: str, acronyms: Mapping[str, str]) -> str:
    def with_long_form(token: re.Match[str]) -> str:
        return f"{token[0]} {acronyms.get(token[0]) or acronyms.get(token[0].removesuffix('s'), '')}"

    return _TOKEN.sub(with_long_form, text)


@lru_cache(maxsize=20_000)
def _vector(model: EmbeddingModel, text: str) -> Vectors:
    vector: Vectors = embed(model, [text])[0]
    return vector
