"""Good downloads, kept by their URL."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from ..files import replacing, write_atomically


class DownloadCache:
    """Only ever a saving: a damaged entry is a miss, and a folder that cannot be written is no error."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def copy_to(self, url: str, destination: Path, max_bytes: int) -> bool:
        content, checksum = self._paths(url)
        try:
            if content.stat().st_size > max_bytes:
                return False
            expected = checksum.read_bytes()
            with replacing(destination) as scratch:
                shutil.copyfile(content, scratch)
                if _digest(scratch) != expected:
                    raise OSError("damaged entry")
        except OSError:
            return False
        return True

    def keep(self, url: str, file: Path) -> None:
        content, checksum = self._paths(url)
        with suppress(OSError):
            with replacing(content) as scratch:
                shutil.copyfile(file, scratch)
            write_atomically(checksum, _digest(file))

    def forget(self, url: str) -> None:
        for path in self._paths(url):
            with suppress(OSError):
                path.unlink()

    def _paths(self, url: str) -> tuple[Path, Path]:
        name = hashlib.sha256(url.encode(errors="replace")).hexdigest()
        return self._folder / f"{name}.pdf", self._folder / f"{name}.sha256"


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
