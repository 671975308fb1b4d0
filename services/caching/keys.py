"""The key of a cache entry: what went in, and the code that worked on it."""

import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path

from pydantic import BaseModel

_SERVICES = Path(__file__).parent.parent
_LIBRARIES = ("pypdfium2", "pillow", "lxml", "docling-core", "docling-slim", "fastembed", "onnxruntime", "tokenizers")

KeyPart = str | bytes | Path | BaseModel | None


def key_of(*parts: KeyPart) -> str:
    """A path stands for its file's content, so a paper is found again under any name."""
    whole = hashlib.sha256(_code())
    for part in parts:
        whole.update(_digest(part))
    return whole.hexdigest()


def _digest(part: KeyPart) -> bytes:
    if isinstance(part, Path):
        with part.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    if isinstance(part, BaseModel):
        part = part.model_dump_json()
    return hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()


@cache
def _code() -> bytes:
    """Any change to the services or their libraries starts afresh, so no version number can be forgotten."""
    code = hashlib.sha256()
    for source in sorted(_SERVICES.rglob("*.py")):
        code.update(source.read_bytes())
    for library in _LIBRARIES:
        try:
            code.update(metadata.version(library).encode())
        except metadata.PackageNotFoundError:
            continue
    return code.digest()
