"""Qdrant's ranking, worked out on the table's arrays: BM25 and vectors, fused by reciprocal rank."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .embedding import Vectors
from .keywords import TermWeights
from .table import FEWEST_TO_FUSE, Hit, PassageTable

_FIRST_RANK = 2  # in fusion, the best passage scores 1/2, the next 1/3


class Scan:
    def __init__(self, table: PassageTable) -> None:
        self._table = table

    def find(self, terms: TermWeights, vector: Vectors | None, papers: Sequence[str] | None, limit: int) -> list[Hit]:
        wanted = set(self._table.papers if papers is None else papers)
        allowed = np.array([paper in wanted for paper in self._table.papers])
        by_words = self._bm25(terms)
        with_a_word = allowed & (by_words > 0)
        if vector is None or self._table.vectors is None:
            return _best(by_words, with_a_word, limit)
        depth = max(limit, FEWEST_TO_FUSE)
        fused: dict[int, float] = {}
        for hits in (_best(self._table.vectors @ vector, allowed, depth), _best(by_words, with_a_word, depth)):
            for rank, (row, _) in enumerate(hits, _FIRST_RANK):
                fused[row] = fused.get(row, 0) + 1 / rank
        return sorted(fused.items(), key=lambda hit: -hit[1])[:limit]

    def close(self) -> None:
        """It holds nothing but the table."""

    def _bm25(self, query: TermWeights) -> NDArray[np.float32]:
        table = self._table
        scores = np.zeros(len(table))
        for term, weight in sorted(zip(query.indices, query.values, strict=True)):
            places = np.flatnonzero(table.terms == term)
            rarity = math.log((len(table) - len(places) + 0.5) / (len(places) + 0.5) + 1)
            scores[np.searchsorted(table.starts, places, side="right") - 1] += weight * rarity * table.weights[places]
        return scores.astype(np.float32)


def _best(scores: NDArray[np.float32], allowed: NDArray[np.bool_], count: int) -> list[Hit]:
    order = np.argsort(scores)[::-1]
    return [(int(row), float(scores[row])) for row in order[allowed[order]][:count]]
