"""Which of the relevant papers to read: the best, but each bringing something that the others lack."""

from collections.abc import Sequence

import numpy as np

from .terms import Terms

_REPEAT_COST = 0.5  # of merit, for a paper in the very words of one that is chosen


def varied(texts: Sequence[str], merits: Sequence[float], taken: Sequence[str], most: int) -> list[int]:
    """Maximal marginal relevance: the places of `most` texts, given those that are `taken` in any case."""
    if len(texts) <= most:
        return list(range(len(texts)))
    rows = Terms([*texts, *taken]).tf_idf()
    repeats, open_merits = np.zeros(len(texts)), np.array(merits)

    def take(place: int) -> None:
        np.maximum(repeats, (rows @ rows[[place]].toarray()[0])[: len(texts)], out=repeats)

    for place in range(len(texts), len(texts) + len(taken)):
        take(place)
    chosen: list[int] = []
    while len(chosen) < most:
        chosen.append(int(np.argmax(open_merits - _REPEAT_COST * repeats)))
        open_merits[chosen[-1]] = -np.inf
        take(chosen[-1])
    return chosen
