"""BM25 term weights, which need no download. Qdrant adds the inverse document frequency when it searches."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from ..text import STOPWORDS, one_line

if TYPE_CHECKING:
    from fastembed import SparseTextEmbedding

_TERMS_IN_A_CHUNK = 60


class TermWeights(BaseModel):
    indices: list[int]
    values: list[float]


def weigh_passages(texts: Sequence[str]) -> list[TermWeights]:
    vectors = _bm25().embed([one_line(text) for text in texts])
    return [TermWeights(indices=vector.indices.tolist(), values=vector.values.tolist()) for vector in vectors]


def weigh_query(text: str) -> TermWeights:
    (vector,) = _bm25().query_embed(one_line(text))
    return TermWeights(indices=vector.indices.tolist(), values=vector.values.tolist())


@cache
def _bm25() -> "SparseTextEmbedding":
    from fastembed import SparseTextEmbedding

    # Given a folder, fastembed downloads nothing; given stop words, it reads nothing from that folder.
    here = str(Path(__file__).parent)
    return SparseTextEmbedding(
        "Qdrant/bm25", cache_dir=here, specific_model_path=here, stopwords=set(STOPWORDS), avg_len=_TERMS_IN_A_CHUNK
    )
