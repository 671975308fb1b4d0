"""`litdeck parse`: one paper, as a review would read it."""

import asyncio
import json
import tempfile
from pathlib import Path

from ..config import Settings
from ..services.errors import BadInput
from ..services.reading.markdown import to_markdown
from ..services.reading.models import Document, UnreadablePaper
from ..services.reading.parsing import parse_paper
from ..services.workers import WorkerLost, Workers
from .console import open_console


def show_parse(file: Path, settings: Settings, figures: Path | None, *, as_json: bool) -> None:
    if figures:
        _prepare(figures)
    document = asyncio.run(_read(file, settings, figures))
    if as_json:
        print(json.dumps(document.model_dump(exclude={"page_texts"}), indent=2))
    else:
        open_console().file.write(to_markdown(document))
    if figures:
        cropped = sum(figure.image is not None for figure in document.figures)
        open_console(stderr=True).print(f"Figures cropped into {figures}: {cropped} of {len(document.figures)}")


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BadInput(f"Figures cannot be saved in {folder} ({error.strerror}); name another folder.") from None


async def _read(file: Path, settings: Settings, figures: Path | None) -> Document:
    try:
        with Workers(1) as workers:
            return await parse_paper(workers, settings, file, figures)
    except UnreadablePaper as error:
        raise BadInput(f"{file} was not read: {error}.") from None
    except WorkerLost as error:
        raise BadInput(f"{file} was not read: {error}; raise LITDECK_PARSE_TIMEOUT or save the file again.") from None
