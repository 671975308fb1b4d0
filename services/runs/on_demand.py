"""A run's papers as mappings that hold none of them: each is read when asked for. Cheap to hand to a worker."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from ..reading.models import Document
from .stored import Stored

Key = TypeVar("Key")
Value = TypeVar("Value")

_DOCUMENT = TypeAdapter(Document)


class _OnDemand(Mapping[Key, Value]):
    def __init__(self, files: Mapping[Key, Path]) -> None:
        self._files = files

    def _read(self, key: Key) -> Document:
        return Stored(self._files[key], _DOCUMENT).load()

    def __contains__(self, key: object) -> bool:
        return key in self._files

    def __iter__(self) -> Iterator[Key]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class Documents(_OnDemand[Key, Document]):
    def __getitem__(self, key: Key) -> Document:
        return self._read(key)


class Texts(_OnDemand[Key, str]):
    def __getitem__(self, key: Key) -> str:
        return self._read(key).text
