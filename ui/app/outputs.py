"""Which of a run's files may leave the server."""

import zipfile
from pathlib import Path, PurePosixPath

from ...services.errors import BadInput
from ...services.runs.folder import RunFolder

_SUFFIXES = {".md", ".html", ".docx", ".pptx", ".pdf", ".bib", ".ris", ".csv", ".json", ".jsonl", ".txt", ".png"}
_PLACES = ("*", "papers/*", "figures/*/*", "earlier/*/*")


def output_path(folder: RunFolder, relative: str) -> Path:
    if not _is_output(folder, relative):
        raise BadInput("This review has no such file.")
    return folder.path / relative


def _is_output(folder: RunFolder, relative: str) -> bool:
    parts = relative.split("/")
    if any(not part or part.startswith(".") or "\\" in part for part in parts):
        return False
    if not any(len(parts) == place.count("/") + 1 and PurePosixPath(relative).match(place) for place in _PLACES):
        return False
    path = folder.path / relative
    try:
        return (len(parts) > 1 or path.suffix in _SUFFIXES) and path.resolve() == path and path.is_file()
    except (OSError, ValueError, RuntimeError):  # a name that no file can have, or links in a ring
        return False


def outputs_of(folder: RunFolder) -> list[str]:
    found = (path.relative_to(folder.path).as_posix() for place in _PLACES for path in sorted(folder.path.glob(place)))
    return [path for path in found if _is_output(folder, path)]


def write_zip(folder: RunFolder, target: Path) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for output in outputs_of(folder):
            archive.write(folder.path / output, f"{folder.path.name}/{output}")
