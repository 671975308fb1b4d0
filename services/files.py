"""Writing files so that a reader, or a crash, never meets half of one."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SCRATCH_FILES = f".{'[0-9a-f]' * 12}.part*"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())  # or a power cut may leave an empty file under the new name
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def scratch_files(folder: Path) -> Iterator[Path]:
    """Those of `replacing`: being written, or left by a process that was killed."""
    return folder.rglob(_SCRATCH_FILES)


def full_disk_behind(error: BaseException | None) -> OSError | None:
    """The want of room that led to this error, if any. A worker's error brings its causes as text alone."""
    while error:
        for code in _NO_ROOM:
            if getattr(error, "errno", None) == code or f"OSError: [Errno {code}]" in str(error):
                return OSError(code, os.strerror(code))
        error = error.__cause__ or error.__context__
    return None


def require_room(folder: Path, megabytes: int) -> None:
    """For a program that fails on a full disk without saying so."""
    if shutil.disk_usage(folder).free < megabytes * 2**20:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
