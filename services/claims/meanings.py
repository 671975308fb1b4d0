"""How near two texts are in meaning: by their vectors or, with no embedding model, by the words they share."""

import math
from collections.abc import Iterable

from ..evidence.embedding import EmbeddingModel, embed
from ..text import stems


class Meanings:
    def __init__(self, texts: Iterable[str], model: EmbeddingModel | None) -> None:
        distinct = list(dict.fromkeys(texts))
        self._vectors = dict(zip(distinct, embed(model, distinct), strict=True)) if model else None

    def nearness(self, one: str, other: str) -> float:
        """From 0 to 1, for two of the texts given."""
        if self._vectors is not None:
            return max(0.0, float(self._vectors[one] @ self._vectors[other]))
        first, second = set(stems(one)), set(stems(other))
        return len(first & second) / max(math.sqrt(len(first) * len(second)), 1)
