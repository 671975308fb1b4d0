"""Good replies, kept under a hash of their question, so that a resumed run asks nothing twice."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from .provider import Message

_BYTES_PER_TOKEN = 8
_SPARE_BYTES = 1024


class Kept(BaseModel):
    reply: str
    plain: bool  # the provider took no schema


class Place:
    """Where one reply is kept. It is written in place, so a checksum tells a whole entry from any other."""

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def recall(self) -> Kept | None:
        if self._path:
            with suppress(OSError, ValidationError):
                checksum, _, content = self._path.read_bytes().partition(b"\n")
                if checksum == self._checksum(content := content.rstrip()):
                    return Kept.model_validate_json(content)
        return None

    @contextmanager
    def with_room(self, tokens: int) -> Iterator[None]:
        """Take the space before the reply is paid for: a full disk then stops the call, and does not lose it."""
        if self._path is None:
            yield
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._path.write_bytes(b" " * (tokens * _BYTES_PER_TOKEN + _SPARE_BYTES))
            yield
        finally:
            if self.recall() is None:
                self._path.unlink(missing_ok=True)

    def keep(self, kept: Kept) -> None:
        if self._path:
            content = kept.model_dump_json().encode()
            with open(os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666), "r+b") as file:  # its space stays taken
                file.write(self._checksum(content) + b"\n" + content)
                file.truncate()

    def _checksum(self, content: bytes) -> bytes:
        return _digest([self._path.name.encode() if self._path else b"", content]).encode()


class ReplyMemory:
    """With no folder it keeps nothing. A question that one process asks twice gets two places, so two answers."""

    def __init__(self, folder: Path | None = None, server: str = "") -> None:
        self._folder = folder
        self._server = server
        self._taken: set[Path] = set()

    @contextmanager
    def place_for(self, model: str, task: str, messages: Sequence[Message], tokens: int) -> Iterator[Place]:
        if (folder := self._folder) is None:
            yield Place(None)
            return
        parts = [part for message in messages for part in (message.content.encode(), *message.pictures)]
        key = _digest([f"{self._server} {model} {tokens}".encode(), *parts])[:32]
        path = next(path for turn in count(1) if (path := folder / f"{task}-{key}-{turn}") not in self._taken)
        self._taken.add(path)
        try:
            yield Place(path)
        except BaseException:
            self._taken.discard(path)
            raise


def _digest(parts: Sequence[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
