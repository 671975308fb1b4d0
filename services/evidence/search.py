"""Hybrid search over indexed papers. The index files are only read, so any number of searches can share them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from pydantic import BaseModel

from .embedding import EmbeddingModel, embed
from .keywords import weigh_query
from .parts import Part
from .qdrant import Collection, QdrantServer
from .scanning import Scan
from .sentences import Sentence
from .table import PassageTable

_MOST_IN_LOCAL_QDRANT = 5_000  # passages; it goes through them in Python, and its loading grows with their square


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
        self._table = PassageTable(paper_ids, folder, model.name if model else None)
        self._model = model if self._table.is_embedded else None
        self._run = folder.parent.name
        self._engine: Collection | Scan | None = None

    def open(self, server: QdrantServer | None = None) -> Collection | Scan:
        """Decides where the passages are searched; the first search does so if nobody has."""
        if self._engine is None:
            table = self._table
            # Qdrant's client takes longer to import than one paper takes to read.
            suits_qdrant = len(set(table.papers)) > 1 and len(table) <= _MOST_IN_LOCAL_QDRANT
            self._engine = Collection(table, server, self._run) if suits_qdrant or (server and table) else Scan(table)
        return self._engine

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
        wanted = papers if paper is None else [paper]
        if not self._table or not query.strip() or limit < 1 or (wanted is not None and not wanted):
            return []
        vector = None if self._model is None or words_only else embed(self._model, [query])[0]
        return [self._passage(*hit) for hit in self.open().find(weigh_query(query), vector, wanted, limit)]

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self.close()

    def _passage(self, row: int, score: float) -> Passage:
        sentences = self._table.sentences(row)
        first = sentences[0]
        return Passage(
            paper=self._table.papers[row],
            page=first.page,
            section=first.section,
            part=first.part,
            text=" ".join(sentence.text for sentence in sentences),
            sentences=sentences,
            score=score,
        )
