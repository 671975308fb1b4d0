"""Vectors for records: embedded in the workers, and remembered so that no text is embedded twice."""

import asyncio
import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..evidence.embedding import EmbeddingModel, Vectors, embed
from ..workers import Workers

Result = TypeVar("Result")

_BATCH = 32
_BATCH_SECONDS = 900  # far above need, so that only a hang meets it
_LOOKED_UP_AT_ONCE = 2000
_LOCKED_SECONDS = 10  # that another process may keep us waiting
_CHECKSUM_BYTES = 8
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


class VectorCache:
    """A cache that cannot be read or written only costs time. A damaged row is a miss; a damaged file is replaced."""

    def __init__(self, cache_dir: Path, model: str) -> None:
        self._path = cache_dir / "record_vectors.sqlite"
        self._model = model

    def known(self, texts: Sequence[str]) -> list[Vectors | None]:
        def look_up(table: sqlite3.Connection, key: bytes) -> Vectors | None:
            row = table.execute("SELECT CAST(entry AS BLOB) FROM checked_vectors WHERE key = ?", [key]).fetchone()
            entry = (row and row[0]) or b""
            vector = entry[_CHECKSUM_BYTES:]
            return np.frombuffer(vector, dtype=np.float32) if entry == _entry(key, vector) else None

        return self._using(lambda table: [look_up(table, self._key(text)) for text in texts]) or [None] * len(texts)

    def keep(self, texts: Sequence[str], vectors: Vectors) -> None:
        keys = map(self._key, texts)
        rows = [(key, _entry(key, vector.tobytes())) for key, vector in zip(keys, vectors, strict=True)]
        self._using(lambda table: table.executemany("INSERT OR REPLACE INTO checked_vectors VALUES (?, ?)", rows))

    def _using(self, work: Callable[[sqlite3.Connection], Result]) -> Result | None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            for _ in range(2):
                try:
                    with closing(sqlite3.connect(self._path, timeout=_LOCKED_SECONDS)) as table, table:
                        table.execute("PRAGMA synchronous = OFF")  # the checksums catch what a power cut tears
                        table.execute("CREATE TABLE IF NOT EXISTS checked_vectors (key BLOB PRIMARY KEY, entry BLOB)")
                        return work(table)
                except (sqlite3.Error, UnicodeDecodeError) as error:  # the second, for a message that quotes damage
                    if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                        break
                    self._path.unlink(missing_ok=True)
        return None

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._model}\n{text}".encode(errors="replace")).digest()


def _entry(key: bytes, vector: bytes) -> bytes:
    return hashlib.sha256(key + vector).digest()[:_CHECKSUM_BYTES] + vector


class Embedder:
    def __init__(self, model: EmbeddingModel, workers: Workers, cache_dir: Path) -> None:
        self._model = model
        self._workers = workers
        self._cache = VectorCache(cache_dir, model.name)

    async def vectors(self, texts: Sequence[str], progress: Callable[[int, int], None] | None = None) -> Vectors:
        """`progress` hears how many of the texts that are not in the cache are done."""
        rows: Vectors = np.zeros(0, dtype=np.float32)
        missing: list[int] = []
        done = 0

        def put(place: int, row: Vectors) -> None:
            nonlocal rows
            if not rows.size:  # the first row tells the width
                rows = np.zeros((len(texts), len(row)), dtype=np.float32)
            rows[place] = row

        async def work(places: list[int]) -> None:
            nonlocal done
            batch = [texts[place] for place in places]
            fresh = await self._workers.offload(_BATCH_SECONDS, embed, self._model, batch)
            self._cache.keep(batch, fresh)
            for place, row in zip(places, fresh, strict=True):
                put(place, row)
            done += len(places)
            if progress:
                progress(done, len(missing))

        for start in range(0, len(texts), _LOOKED_UP_AT_ONCE):
            known = await asyncio.to_thread(self._cache.known, texts[start : start + _LOOKED_UP_AT_ONCE])
            for place, row in enumerate(known, start):
                if row is None:
                    missing.append(place)
                else:
                    put(place, row)

        batches = [missing[start : start + _BATCH] for start in reversed(range(0, len(missing), _BATCH))]
        under_way: set[asyncio.Task[None]] = set()
        try:
            while batches or under_way:
                while batches and len(under_way) < self._workers.side_by_side:  # which grows with a cluster
                    under_way.add(asyncio.create_task(work(batches.pop())))
                finished, under_way = await asyncio.wait(under_way, return_when=asyncio.FIRST_COMPLETED)
                await asyncio.gather(*finished)
        finally:
            for task in under_way:
                task.cancel()
        return rows
