"""The passages of some papers, packed into arrays: as Python objects they would take five times the memory."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from .embedding import Vectors
from .indexing import read_index
from .keywords import TermWeights
from .sentences import Sentence

Hit = tuple[int, float]  # a passage's row, and its score

FEWEST_TO_FUSE = 30

_SENTENCES = TypeAdapter(list[Sentence])


class PassageTable:
    """One row a passage. It has vectors only if `model` made them for every paper."""

    def __init__(self, paper_ids: Iterable[str], folder: Path, model: str | None) -> None:
        self.papers: list[str] = []  # of each row
        self._sentences: list[bytes] = []
        self.is_embedded = model is not None
        lengths, terms, weights, blocks = [0], [np.empty(0, np.uint32)], [np.empty(0)], []
        for paper in dict.fromkeys(paper_ids):
            indexed, vectors = read_index(paper, folder)
            chunks = indexed.chunks
            self.is_embedded = self.is_embedded and indexed.model == model
            self.papers += [paper] * len(chunks)
            self._sentences += [_SENTENCES.dump_json(chunk.sentences) for chunk in chunks]
            lengths += [len(chunk.terms.indices) for chunk in chunks]
            terms.append(np.array([term for chunk in chunks for term in chunk.terms.indices], np.uint32))
            weights.append(np.array([weight for chunk in chunks for weight in chunk.terms.values]))
            if self.is_embedded and vectors is not None and chunks:
                blocks.append(vectors)
        self.vectors: Vectors | None = np.concatenate(blocks) if self.is_embedded and blocks else None
        # The terms of all rows, end to end. Row n has those from starts[n] to starts[n + 1].
        self.starts, self.terms, self.weights = np.cumsum(lengths), np.concatenate(terms), np.concatenate(weights)

    def __len__(self) -> int:
        return len(self.papers)

    def sentences(self, row: int) -> list[Sentence]:
        return _SENTENCES.validate_json(self._sentences[row])

    def term_weights(self, row: int) -> TermWeights:
        own = slice(self.starts[row], self.starts[row + 1])
        return TermWeights(indices=self.terms[own].tolist(), values=self.weights[own].tolist())
