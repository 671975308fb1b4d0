"""How large the caches are, and making them smaller. Only files that litdeck has named are ever removed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from ...config import Settings
from .store import Kind

_FOLDERS = ("downloads", *get_args(Kind), "replies")
_ENTRY = re.compile(r"[0-9a-f]{64}(\.pdf|\.sha256)?|\.[0-9a-f]{12}\.part(\.pdf|\.sha256)?|[\w-]+-[0-9a-f]{32}-\d+")
_VECTORS = "record vectors"
_VECTOR_FILES = re.compile(r"record_vectors\.sqlite(-journal|-wal|-shm)?")


class CacheSize(BaseModel):
    name: str
    files: int = 0
    bytes: int = 0


@dataclass(frozen=True, order=True)
class _Entry:
    used: float
    size: int
    cache: str
    path: str


def sizes(cache_dir: Path) -> list[CacheSize]:
    caches = {name: CacheSize(name=name) for name in (*_FOLDERS, _VECTORS)}
    for entry in _entries(cache_dir):
        caches[entry.cache].files += 1
        caches[entry.cache].bytes += entry.size
    return list(caches.values())


def trim(cache_dir: Path, most_bytes: int) -> int:
    """Remove what was used longest ago until the rest fits, and return the bytes freed. Safe beside a run."""
    entries = sorted(_entries(cache_dir))
    excess, freed = sum(entry.size for entry in entries) - most_bytes, 0
    for entry in entries:
        if most_bytes and freed >= excess:
            break
        with suppress(OSError):
            os.unlink(entry.path)
            freed += entry.size
    return freed


def keep_within_limit(settings: Settings) -> None:
    trim(settings.cache_dir, settings.cache_mb * 2**20)


def _entries(cache_dir: Path) -> Iterator[_Entry]:
    yield from _files(cache_dir, _VECTOR_FILES, _VECTORS)
    for name in _FOLDERS:
        yield from _files(cache_dir / name, _ENTRY, name)


def _files(folder: Path, named: re.Pattern[str], cache: str) -> Iterator[_Entry]:
    with suppress(OSError), os.scandir(folder) as files:
        for file in files:
            with suppress(OSError):  # another run may have removed it
                if named.fullmatch(file.name) and file.is_file():
                    yield _Entry(file.stat().st_mtime, file.stat().st_size, cache, file.path)
