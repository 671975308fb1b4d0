"""What a pool of records says about each of them: those that resemble its best ones move up."""

import re
from collections.abc import Sequence

import numpy as np

from ..evidence.embedding import Vectors
from .terms import Scores, Terms

_FEEDBACK_SHARE = 0.05  # a record's weight as an example falls by 1/e with each such share of the pool above it
_SMALL_POOL, _FULL_POOL = 15, 100  # the pool has no say up to the first size, and its full say from the second
_LONGEST_MOVE = 0.3  # so that resemblance alone neither makes nor unmakes a clear case
_TIE_BREAK = 0.05

# A review rests on studies that report results, and a search also brings comments, protocols and news.
_SIGNS_OF_RESULTS = [
    re.compile(signs)
    for signs in (
        r"\b(?:randomi[sz]ed|randomly|trial|experiments?|cohort|case-control|controlled|double-blind|empirical\w*)\b",
        r"\b(?:compared (?:with|to)|versus|vs|than|outperform\w*|baselines?|control group|placebo)\b",
        r"\b(?:significant(?:ly)?|we (?:found|find|show)|results?|increased|decreased|reduced|improved)\b",
        r"\d\s?%|\b(?:p\s?[<=>]|ci\b|n\s?=|confidence interval)",
    )
]


def signs_of_results(text: str) -> int:
    """How many of these it names: a design, a comparison, an outcome, a statistic."""
    folded = text.casefold()
    return sum(bool(signs.search(folded)) for signs in _SIGNS_OF_RESULTS)


def standing(subject: str, terms: Terms, results: Scores, vectors: Vectors | None, nearness: Scores | None) -> Scores:
    """An order of the records, on no scale. `nearness` is each one's cosine with the subject."""
    results = _standard(results)
    asked = _standard(0.5 * _standard(terms.bm25(subject)) + (0 if nearness is None else _standard(nearness)))
    examples = np.exp(-_places(-(asked + 0.5 * results)) / (_FEEDBACK_SHARE * len(asked))).astype(np.float32)
    alike = _standard(terms.rows @ (examples @ terms.rows))
    if vectors is not None:
        alike += 2 * _standard(vectors @ (examples @ vectors))
    return _standard(asked + alike) + 0.25 * results


def reordered(alone: Scores, order: Scores) -> Scores:
    """The scores that the records earn alone, dealt out again in the pool's order.

    An order has a top and a bottom even if all records are relevant or none is. The scores still say which it is.
    """
    say = np.clip((len(alone) - _SMALL_POOL) / (_FULL_POOL - _SMALL_POOL), 0, 1)
    places = _places(order)
    dealt = (1 - _TIE_BREAK) * np.sort(alone)[places] + _TIE_BREAK * places / len(alone)
    moved: Scores = alone + say * np.clip(dealt - alone, -_LONGEST_MOVE, _LONGEST_MOVE)
    return moved


def cost_of_no_abstract(order: Scores, whole: Sequence[int], titles: Sequence[int]) -> float:
    """How far the records at `whole` fall when, as at `titles`, only their titles are known."""
    return max(float(np.mean(order[list(whole)] - order[list(titles)])), 0) if whole else 0


def _places(values: Scores) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
    return np.argsort(np.argsort(values, kind="stable"), kind="stable")


def _standard(values: Scores | Vectors) -> Scores:
    wide = values.astype(np.float64)
    standard: Scores = (wide - wide.mean()) / (wide.std() + 1e-6)
    return standard
