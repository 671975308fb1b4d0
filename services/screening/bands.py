"""Where the lines between exclude, unsure and include are drawn."""

from dataclasses import dataclass

import numpy as np

from ...config import Strictness
from .terms import Scores

CLEAR_FROM = 0.65  # below it, a model's opinion is worth having

# A database export is searched widely on purpose, and even its irrelevant records use the question's words.
# So between these sizes, the lines move from fixed scores to shares of the pool.
_SMALL_POOL, _LARGE_POOL = 100, 300
_LOWEST_LINE = 0.15


@dataclass(frozen=True)
class _Level:
    exclude_below: float
    relevant_from: float
    excluded_share: float
    included_share: float


_LEVELS: dict[Strictness, _Level] = {
    "loose": _Level(0.2, 0.4, 0.2, 0.4),
    "normal": _Level(0.3, 0.5, 1 / 3, 0.25),
    "strict": _Level(0.45, 0.6, 0.55, 0.1),
}


@dataclass(frozen=True)
class Bands:
    exclude_below: float
    relevant_from: float  # where there is no "unsure": in a review, a paper is read or not
    include_from: float


def bands_for(scores: Scores, strictness: Strictness) -> Bands:
    level = _LEVELS[strictness]
    large = np.clip((len(scores) - _SMALL_POOL) / (_LARGE_POOL - _SMALL_POOL), 0, 1)
    low, high = np.quantile(scores, [level.excluded_share, 1 - level.included_share])
    low = np.clip(low, _LOWEST_LINE, level.relevant_from + 0.2)
    high = np.clip(high, level.relevant_from, level.relevant_from + 0.3)
    exclude_below = float(large * low + (1 - large) * level.exclude_below)
    include_from = float(large * high + (1 - large) * level.relevant_from)
    return Bands(exclude_below, max(exclude_below, level.relevant_from), include_from)
