"""Results on disk by their key. Only ever a saving: a damaged entry is a miss, and a full disk is no error."""

import asyncio
import hashlib
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ..files import write_atomically
from .keys import KeyPart, key_of

Kind = Literal["parses", "indexes", "evidence", "pictures"]

_CHECKSUM_BYTES = 32


class Cache:
    """Entries are written whole under their final name, so any number of runs may share the folder."""

    def __init__(self, cache_dir: Path, kind: Kind) -> None:
        self._folder = cache_dir / kind

    def get(self, key: str) -> bytes | None:
        try:
            entry = (self._folder / key).read_bytes()
        except OSError:
            return None
        checksum, content = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
        if checksum != _checksum(key, content):
            return None
        with suppress(OSError):
            os.utime(self._folder / key)  # what was used last is removed last
        return content

    def put(self, key: str, content: bytes) -> None:
        with suppress(OSError):
            write_atomically(self._folder / key, _checksum(key, content) + content)

    async def remembered(self, make: Callable[[], Awaitable[bytes]], *inputs: KeyPart) -> bytes:
        """What `make` gave for these inputs before, or gives now. A failure is not remembered."""
        key = await asyncio.to_thread(key_of, *inputs)
        if (content := await asyncio.to_thread(self.get, key)) is None:
            content = await make()
            await asyncio.to_thread(self.put, key, content)
        return content


def _checksum(key: str, content: bytes) -> bytes:
    checksum = hashlib.sha256(key.encode())
    checksum.update(content)
    return checksum.digest()
