"""Finding the user's own papers and copying them into a run."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from ..errors import BadInput
from ..files import replacing
from ..reading.reader import SUFFIXES
from ..runs.models import OwnFile
from ..text import one_line

MAX_OWN_PAPERS = 10_000
MAX_FILES_IN_FOLDER = 200_000  # of any kind

_ID_LENGTH = 60
_JATS = (".xml", ".nxml")
# An id names `<id>.md`, so it must not be one of the run's own files, a Windows device or an OpenAlex id.
_RESERVED = re.compile(r"report|readme|notes|con|prn|aux|nul|(com|lpt)\d|w\d+", re.IGNORECASE)


class GivenPaper(BaseModel):
    path: Path
    companion: Path | None = None


class Given(BaseModel):
    papers: list[GivenPaper] = []
    ignored: list[str] = []  # names of files in the given folders that are of no kind we read


def find_papers(paths: Sequence[Path]) -> Given:
    kinds = ".pdf, JATS .xml, .md or .txt"
    found: dict[Path, Path] = {}
    ignored = []
    for path in map(Path.expanduser, paths):
        if not path.exists():
            raise BadInput(f"--papers {path}: there is no such file or folder. Check the path.")
        files = _files_up_to_limit(path) if path.is_dir() else [path]
        readable = [file for file in files if file.suffix.lower() in SUFFIXES]
        if not readable:
            fault = "holds no" if path.is_dir() else "is not a"
            raise BadInput(f"--papers {path} {fault} {kinds} file. Save the papers in one of those forms.")
        ignored += [_name_of(file) for file in files if file.suffix.lower() not in SUFFIXES]
        found |= {file.resolve(): file for file in readable}
    papers = _paired(list(found.values()))
    if len(papers) > MAX_OWN_PAPERS:
        raise BadInput(f"--papers holds more than {MAX_OWN_PAPERS:,} papers. Name a narrower folder.")
    return Given(papers=papers, ignored=ignored)


def _files_up_to_limit(folder: Path) -> list[Path]:
    """A whole disk is not walked to its end only to be refused."""
    files = list(islice(_files_under(folder), MAX_FILES_IN_FOLDER + 1))
    if len(files) > MAX_FILES_IN_FOLDER:
        raise BadInput(f"--papers {folder} holds more than {MAX_FILES_IN_FOLDER:,} files. Name a narrower folder.")
    return files


def _files_under(folder: Path) -> Iterator[Path]:
    for here, folders, names in os.walk(folder):
        # A run folder holds copies and reports, not further papers.
        folders[:] = sorted(f for f in folders if f[0] != "." and not Path(here, f, "run.json").exists())
        yield from (Path(here, name) for name in sorted(names) if not name.startswith((".", "~$")))


def _paired(files: list[Path]) -> list[GivenPaper]:
    """A PDF and an XML with the same stem are one paper."""
    papers = {file: GivenPaper(path=file) for file in files}
    pdfs: dict[str, list[Path]] = {}
    for file in files:
        if file.suffix.lower() == ".pdf":
            pdfs.setdefault(file.stem.casefold(), []).append(file)
    for file in files:
        namesakes = pdfs.get(file.stem.casefold(), []) if file.suffix.lower() in _JATS else []
        partners = [pdf for pdf in namesakes if pdf.parent == file.parent] or namesakes
        if len(partners) == 1 and papers[partners[0]].companion is None:
            papers[partners[0]].companion = papers.pop(file).path
    return list(papers.values())


def _name_of(file: Path) -> str:
    return one_line(file.name)


def safe_id(stem: str, taken: set[str]) -> str:
    """A file name that is new to `taken`, also on a file system that ignores letter case."""
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    base = re.sub(r"[^A-Za-z0-9-]+", "_", plain)[:_ID_LENGTH].strip("_-") or "paper"
    if _RESERVED.fullmatch(base):
        base += "_paper"
    name, count = base, 1
    while name.casefold() in taken:
        count += 1
        name = f"{base}_{count}"
    taken.add(name.casefold())
    return name


def copy_papers(papers: Sequence[GivenPaper], run: Path, max_file_mb: int) -> list[OwnFile]:
    taken: set[str] = set()
    copies = []
    for paper in papers:
        own = OwnFile(id=safe_id(paper.path.stem, taken), name=_name_of(paper.path))
        if not (problem := _why_not_copied(paper.path, max_file_mb)):
            own.file = _copy(paper.path, run, own.id)
            if paper.companion and not _why_not_copied(paper.companion, max_file_mb):
                own.companion = _copy(paper.companion, run, own.id)
        own.problem = problem
        copies.append(own)
    return copies


def _why_not_copied(path: Path, max_file_mb: int) -> str | None:
    if not path.is_file() or not os.access(path, os.R_OK):
        return "it cannot be opened; check that it is a file and that you may read it"
    if path.stat().st_size > max_file_mb * 2**20:
        return f"it is larger than {max_file_mb} MB; raise LITDECK_MAX_FILE_MB to read it"
    return None


def _copy(source: Path, run: Path, paper: str) -> str:
    name = f"papers/{paper}{source.suffix.lower()}"
    with replacing(run / name) as scratch:
        shutil.copyfile(source, scratch)
    return name
