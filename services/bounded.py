"""Reading a file that may be far larger than it should be."""

import os
from pathlib import Path

_PIECE = 2**20


def read_at_most(path: Path, most_bytes: int) -> bytes | None:
    """None if it holds more. Raises OSError."""
    with path.open("rb") as file:
        if (size := os.fstat(file.fileno()).st_size) > most_bytes:
            return None
        pieces = [file.read(size)]
        while piece := file.read(_PIECE):  # a pipe has no size
            pieces.append(piece)
            if (size := size + len(piece)) > most_bytes:
                return None
    return b"".join(pieces)


def line_count(text: str) -> int:
    """With any of the three line ends, and without making the lines."""
    return max(text.count("\n"), text.count("\r")) + (not text.endswith(("\n", "\r")))
