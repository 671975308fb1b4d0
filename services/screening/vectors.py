"""Vectors for records: embedded in the workers, and remembered so that no text is embedded twice."""

import asyncio
import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from ..evidence.embedding import EmbeddingModel, Vectors, embed
from ..workers import Workers

_BATCH = 32
_BATCHES_AT_ONCE = 8
_BATCH_SECONDS = 900  # far above need, so that only a hang meets it


class VectorCache:
    """A cache that cannot be read or written only costs time."""

    def __init__(self, cache_dir: Path, model: str) -> None:
        self._path = cache_dir / "record_vectors.sqlite"
        self._model = model

    def known(self, texts: Sequence[str]) -> list[Vectors | None]:
        with suppress(sqlite3.Error, OSError), closing(self._open()) as table:
            rows = (table.execute("SELECT vector FROM vectors WHERE key = ?", [self._key(t)]).fetchone() for t in texts)
            return [row and np.frombuffer(row[0], dtype=np.float32) for row in rows]
        return [None] * len(texts)

    def keep(self, texts: Sequence[str], vectors: Vectors) -> None:
        rows = [(self._key(text), vector.tobytes()) for text, vector in zip(texts, vectors, strict=True)]
        with suppress(sqlite3.Error, OSError), closing(self._open()) as table, table:
            table.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        table = sqlite3.connect(self._path)
        table.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        return table

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._model}\n{text}".encode(errors="replace")).digest()


class Embedder:
    def __init__(self, model: EmbeddingModel, workers: Workers, cache_dir: Path) -> None:
        self._model = model
        self._workers = workers
        self._cache = VectorCache(cache_dir, model.name)

    async def vectors(self, texts: Sequence[str], progress: Callable[[int, int], None] | None = None) -> Vectors:
        """`progress` hears how many of the texts that are not in the cache are done."""
        rows = self._cache.known(texts)
        missing = [place for place, row in enumerate(rows) if row is None]
        batches = (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH))
        done = 0

        async def work() -> None:
            nonlocal done
            for places in batches:
                batch = [texts[place] for place in places]
                fresh = await self._workers.offload(_BATCH_SECONDS, embed, self._model, batch)
                self._cache.keep(batch, fresh)
                for place, row in zip(places, fresh, strict=True):
                    rows[place] = row
                done += len(places)
                if progress:
                    progress(done, len(missing))

        await asyncio.gather(*(work() for _ in range(_BATCHES_AT_ONCE)))
        return np.array(rows, dtype=np.float32)
