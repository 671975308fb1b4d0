"""The words of a pool of records, as sparse rows."""

from array import array
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..text import stem, stems, words

Scores = NDArray[np.float64]

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75  # BM25's customary k1 and b


class Terms:
    def __init__(self, texts: Iterable[str]) -> None:
        from scipy.sparse import csr_array

        self._columns: dict[str, int] = {}
        columns, counts, starts = array("i"), array("f"), array("i", [0])
        for text in texts:
            found = Counter(stems(text))
            columns.extend(self._columns.setdefault(word, len(self._columns)) for word in found)
            counts.extend(found.values())
            starts.append(len(columns))
        self._size, width = len(starts) - 1, len(self._columns)
        self._counts = csr_array((np.asarray(counts), np.asarray(columns), np.asarray(starts)), (self._size, width))
        self._records_with = np.bincount(self._counts.indices, minlength=width)

    @cached_property
    def rows(self) -> Any:
        """Without the words that only one record has, which link it to none."""
        return self.tf_idf(in_at_least=2)

    def tf_idf(self, in_at_least: int = 1) -> Any:
        """Each row has unit length."""
        rarity = np.log((self._size + 1) / (self._records_with + 0.5)) * (self._records_with >= in_at_least)
        rows = self._counts.copy()
        rows.data = (1 + np.log(rows.data)) * rarity.astype(np.float32)[rows.indices]
        rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)) + 1e-9, np.diff(rows.indptr))
        return rows

    def bm25(self, query: str) -> Scores:
        asked = [self._columns[word] for word in dict.fromkeys(stems(query)) if word in self._columns]
        counts, lengths = self._counts[:, asked].tocoo(), self._counts.sum(axis=1)
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / max(lengths.mean(), 1))
        rarity = np.log(1 + (self._size - self._records_with[asked] + 0.5) / (self._records_with[asked] + 0.5))
        weights = rarity[counts.col] * counts.data / (counts.data + damping[counts.row])
        return np.bincount(counts.row, weights, minlength=self._size).astype(np.float64)

    def rarest(self, text: str, apart_from: set[str], most: int) -> list[str]:
        """The words of `text` that fewest records have, in their order."""
        found = {stem(word): word for word in words(text) if len(word) > 3 and word.isalpha()}
        roots = [root for root in found if root in self._columns and root not in apart_from]
        rare = sorted(roots, key=lambda root: self._records_with[self._columns[root]])[:most]
        return [found[root] for root in roots if root in rare]
