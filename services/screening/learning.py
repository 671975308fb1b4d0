"""Re-ranking a pool by what the user kept and dropped: a logistic regression that starts from the scores."""

from collections.abc import Mapping

import numpy as np

from ..evidence.embedding import Vectors
from .terms import Scores, Terms

_TRUST_IN_SCORES = 0.5  # log odds for one standard deviation
_SPREADS = (0.1, 0.2)  # what counts as one, in a pool that is all alike or split in two
_LEAST_WEIGHT = 4  # of the keeps together and of the drops together, so that a single decision tells
_MOST_STEPS = 30
_MARGIN = 0.1


def learnt(scores: Scores, terms: Terms, vectors: Vectors | None, kept: Mapping[int, bool]) -> Scores:
    """`kept` says, by place, whether each record that the user decided on was kept."""
    if not kept:
        return scores
    from scipy.optimize import minimize
    from scipy.special import expit

    places, keeps = list(kept), np.array(list(kept.values()))
    words = terms.rows[: len(scores)]
    meanings = np.zeros((len(scores), 0), dtype=np.float32) if vectors is None else vectors[: len(scores)]
    # Measured from the typical relevant record, so that dropping one does not count against the topic itself.
    typical = ((scores**2 + 1e-6) / (scores**2 + 1e-6).sum()).astype(np.float32)
    centre, split = np.r_[typical @ words, typical @ meanings], words.shape[1]
    decided_words, decided_meanings = words[places], meanings[places]

    spread = float(np.clip(scores.std(), *_SPREADS)) / _TRUST_IN_SCORES
    start, signs = (scores[places] - typical @ scores) / spread, np.where(keeps, 1, -1)
    alike = np.where(keeps, keeps.sum(), (~keeps).sum())
    weights = max(alike.max(), _LEAST_WEIGHT) / alike

    def loss(guess: Scores) -> tuple[float, Scores]:
        odds = decided_words @ guess[:split] + decided_meanings @ guess[split:-1] - centre @ guess[:-1] + guess[-1]
        margins = signs * (start + odds)
        errors = -weights * signs * expit(-margins)
        slope = np.r_[errors @ decided_words, errors @ decided_meanings] - errors.sum() * centre
        return weights @ np.logaddexp(0, -margins) + guess @ guess / 2, guess + np.r_[slope, errors.sum()]

    best = minimize(loss, np.zeros(len(centre) + 1), jac=True, method="L-BFGS-B", options={"maxiter": _MOST_STEPS}).x
    shift = words @ best[:split] + meanings @ best[split:-1].astype(np.float32) - centre @ best[:-1]
    return _within_bounds(scores + spread * shift)


def _within_bounds(scores: Scores) -> Scores:
    """Between 0 and 1, in the same order."""
    inner = np.clip(scores, _MARGIN, 1 - _MARGIN)
    beyond = scores - inner
    bounded: Scores = inner + _MARGIN * beyond / (_MARGIN + np.abs(beyond))
    return bounded
