"""Hybrid search over indexed papers, in a Qdrant that lives in memory and so locks no folder."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from pydantic import BaseModel

from .embedding import EmbeddingModel, embed
from .indexing import Chunk, read_index
from .keywords import weigh_query
from .parts import Part
from .sentences import Sentence

_COLLECTION = "passages"
_DENSE = "dense"
_BM25 = "bm25"
_FEWEST_TO_FUSE = 30


class Passage(BaseModel):
    paper: str
    page: int | None  # where it starts
    section: str
    part: Part
    text: str
    sentences: list[Sentence]
    score: float  # orders the passages of one search, and means nothing beyond it

    @property
    def sentence_numbers(self) -> list[int]:
        return [sentence.number for sentence in self.sentences]


class PassageIndex:
    """Vectors are used if `model` made them for every paper; otherwise BM25 ranks all the papers alike."""

    def __init__(self, paper_ids: Iterable[str], folder: Path, model: EmbeddingModel | None) -> None:
        from qdrant_client import QdrantClient, models

        papers = {paper_id: read_index(paper_id, folder) for paper_id in paper_ids}
        embedded = model is not None and all(indexed.model == model.name for indexed, _ in papers.values())
        self._model = model if embedded else None
        self._chunks: list[tuple[str, Chunk]] = []
        dense: dict[str, models.VectorParams] = {}
        points = []
        for paper_id, (indexed, vectors) in papers.items():
            for row, chunk in enumerate(indexed.chunks):
                named: dict[str, models.Vector] = {_BM25: models.SparseVector(**chunk.terms.model_dump())}
                if embedded and vectors is not None:
                    named[_DENSE] = vectors[row].tolist()
                    dense[_DENSE] = models.VectorParams(size=vectors.shape[1], distance=models.Distance.DOT)
                points.append(models.PointStruct(id=len(self._chunks), vector=named, payload={"paper": paper_id}))
                self._chunks.append((paper_id, chunk))
        self._client = QdrantClient(":memory:")
        sparse = {_BM25: models.SparseVectorParams(modifier=models.Modifier.IDF)}
        self._client.create_collection(_COLLECTION, vectors_config=dense, sparse_vectors_config=sparse)
        if points:
            with warnings.catch_warnings(action="ignore"):  # it recommends a server above 20,000 points
                self._client.upsert(_COLLECTION, points)

    @property
    def hybrid(self) -> bool:
        return self._model is not None

    def search(
        self,
        query: str,
        limit: int = 10,
        paper: str | None = None,
        *,
        papers: Sequence[str] | None = None,
        words_only: bool = False,
    ) -> list[Passage]:
        """The best passages first, in one paper, in some or in all. With vectors there is always a nearest one."""
        from qdrant_client import models

        if not self._chunks or not query.strip() or limit < 1:
            return []
        wanted = papers if paper is None else [paper]
        within = None
        if wanted is not None:
            within = models.Filter(must=[models.FieldCondition(key="paper", match=models.MatchAny(any=list(wanted)))])
        terms = models.SparseVector(**weigh_query(query).model_dump())
        if self._model is None or words_only:
            found = self._client.query_points(_COLLECTION, terms, using=_BM25, query_filter=within, limit=limit)
        else:
            depth = max(limit, _FEWEST_TO_FUSE)
            vector = embed(self._model, [query])[0].tolist()
            searches = [
                models.Prefetch(query=vector, using=_DENSE, limit=depth, filter=within),
                models.Prefetch(query=terms, using=_BM25, limit=depth, filter=within),
            ]
            fusion = models.FusionQuery(fusion=models.Fusion.RRF)
            found = self._client.query_points(_COLLECTION, fusion, prefetch=searches, query_filter=within, limit=limit)
        return [self._passage(int(point.id), point.score) for point in found.points]

    def close(self) -> None:
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self.close()

    def _passage(self, point: int, score: float) -> Passage:
        paper, chunk = self._chunks[point]
        first = chunk.sentences[0]
        return Passage(
            paper=paper,
            page=first.page,
            section=first.section,
            part=first.part,
            text=" ".join(sentence.text for sentence in chunk.sentences),
            sentences=chunk.sentences,
            score=score,
        )
