"""Having a paper read: from the cache, by a local worker, or by a cluster that sees none of our files."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ...config import Settings
from ..caching.store import Cache
from ..files import write_atomically
from ..workers import Workers
from .models import Document, UnreadablePaper
from .reader import PdfReader, check_file, read_paper

_DOCUMENT = "document.json"


@dataclass(frozen=True)
class _File:
    path: Path
    content: bytes | None = None
    travels: bool = False  # to a worker on another machine

    def __reduce__(self) -> tuple[type["_File"], tuple[Path, bytes | None]]:
        """It is read only as it is sent, so files that wait for a cluster stay on disk."""
        return _File, (self.path, self.path.read_bytes() if self.travels else self.content)

    def on_disk(self, scratch: Path) -> Path:
        if self.content is None:
            return self.path
        copy = scratch.with_suffix(self.path.suffix)
        copy.write_bytes(self.content)
        return copy


async def parse_paper(
    workers: Workers, settings: Settings, path: Path, figure_dir: Path | None = None, companion: Path | None = None
) -> Document:
    """`read_paper`, off the event loop. Raises UnreadablePaper or WorkerLost."""
    check_file(path)
    companion = companion if companion and _is_usable(companion) else None
    reader, crops = settings.pdf_reader, figure_dir is not None

    async def parse() -> bytes:
        files = (file and _File(file, travels=workers.is_remote) for file in (path, companion))
        return await workers.offload(settings.parse_timeout, _parsed, *files, reader, crops)

    async with workers.turn():
        inputs = path, path.suffix.lower(), companion, reader, str(crops)
        return _unpacked(await Cache(settings.cache_dir, "parses").remembered(parse, *inputs), figure_dir)


def _is_usable(companion: Path) -> bool:
    try:
        check_file(companion)
    except UnreadablePaper:
        return False
    return True


def _parsed(paper: _File, companion: _File | None, reader: PdfReader, crops: bool) -> bytes:
    """The document and its figures, in one archive."""
    packed = io.BytesIO()
    with TemporaryDirectory(prefix="litdeck-parse-") as folder, zipfile.ZipFile(packed, "w") as archive:
        scratch = Path(folder)
        figures = scratch / "figures" if crops else None
        other = companion.on_disk(scratch / "companion") if companion else None
        document = read_paper(paper.on_disk(scratch / "paper"), figures, other, reader)
        archive.writestr(_DOCUMENT, document.model_dump_json())
        for picture in sorted(scratch.glob("figures/*")):
            archive.writestr(picture.name, picture.read_bytes())
    return packed.getvalue()


def _unpacked(packed: bytes, figure_dir: Path | None) -> Document:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        for name in archive.namelist():
            if figure_dir and name != _DOCUMENT:
                write_atomically(figure_dir / Path(name).name, archive.read(name))
        return Document.model_validate_json(archive.read(_DOCUMENT))
