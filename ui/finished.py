"""What the command line, the Python API and MCP all do around a finished run."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from ..config import Settings
from ..services.errors import BadInput, LitdeckError
from ..services.runs.folder import RunFolder
from ..services.runs.library import find_run

Result = TypeVar("Result")


def finished_run(name: str | Path, settings: Settings) -> RunFolder:
    folder = find_run(str(Path(name).expanduser()) if str(name).startswith("~/") else str(name), settings.out)
    state = folder.manifest.load().state
    if state == "no_evidence":
        raise BadInput(f"{folder.path.name} found no evidence, so it has no papers to work with. Start a new review.")
    if state != "done":
        raise BadInput(f"{folder.path.name} is not finished. Wait if it is at work, or else: {resuming(folder)}")
    return folder


def resuming(folder: RunFolder) -> str:
    return f"litdeck resume {shlex.quote(str(folder.path))}"


def sorted_items(items: Sequence[str | Path]) -> tuple[list[Path], list[str]]:
    """Files and folders, and then ids and addresses."""
    paths, others = [], []
    for item in items:
        if isinstance(item, Path) or _is_path(item):
            paths.append(Path(item))
        else:
            others.append(item)
    return paths, others


def _is_path(item: str) -> bool:
    """Also one that is missing, so that it is reported as a missing file and not as a bad id."""
    if not item.strip() or re.match(r"\s*(https?://|www\.|doi\b|arxiv\b|10\.\d{4,}/)", item, re.IGNORECASE):
        return os.path.exists(item)
    return os.path.exists(os.path.expanduser(item)) or item.lower().endswith((".pdf", ".xml", ".md", ".txt", "/"))


def require(result: Result | None) -> Result:
    if result is None:
        raise LitdeckError("The agents sent an empty reply. Ask again.")
    return result
