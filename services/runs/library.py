"""Creating, finding and listing run folders."""

import itertools
import json
import re
import shutil
import unicodedata
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from platform import python_version

from pydantic import BaseModel

from ..errors import BadInput, LitdeckError
from ..text import STOPWORDS, words
from .folder import MANIFEST, RunFolder
from .models import FORMAT, Manifest, RunOptions, now

_SLUG_LENGTH = 48
_RECORDED_VERSIONS = ("litdeck", "spade", "spade-bdi", "pypdfium2", "docling-core", "fastembed", "python-pptx")


class Listing(BaseModel):
    run: Path
    question: str
    state: str


def slug_of(question: str) -> str:
    plain = unicodedata.normalize("NFKD", question).encode("ascii", "ignore").decode()
    slug = "-".join(word for word in words(plain) if word not in STOPWORDS)
    if len(slug) > _SLUG_LENGTH:
        slug = re.sub(r"-[^-]*$", "", slug[: _SLUG_LENGTH + 1])
    return slug[:_SLUG_LENGTH] or "review"


def create_run(out: Path, question: str, options: RunOptions) -> RunFolder:
    folder = claim_folder(out, question)
    folder.manifest.save(new_manifest(question, options))
    return folder


def new_manifest(question: str, options: RunOptions) -> Manifest:
    versions = {"python": python_version()} | {package: version(package) for package in _RECORDED_VERSIONS}
    return Manifest(question=question, settings=options, versions=versions)


def claim_folder(out: Path, question: str) -> RunFolder:
    """It becomes a run once its manifest is saved."""
    name = f"{slug_of(question)}_{now():%Y%m%d_%H%M%S}"
    try:
        out.mkdir(parents=True, exist_ok=True)
        folder = RunFolder(_claim(out.resolve(), name))
        try:
            folder.searches.save([])
            folder.decisions.save([])
        except OSError:
            shutil.rmtree(folder.path, ignore_errors=True)
            raise
    except OSError as error:
        raise BadInput(f"Cannot make a run folder in {out}: {error.strerror}. Choose another with --out.") from error
    return folder


def _claim(out: Path, name: str) -> Path:
    attempts = itertools.count(2)
    path = out / name
    while True:
        try:
            path.mkdir()
        except FileExistsError:
            path = out / f"{name}_{next(attempts)}"
        else:
            return path


def find_run(name: str, out: Path) -> RunFolder:
    """A run by its path, its folder's name under `out`, or the unambiguous start of that name."""
    matches = [path for path in (Path(name), out / name) if (path / MANIFEST).is_file()][:1]
    matches = matches or [path for path in _run_paths(out) if name and path.name.startswith(name)]
    if not matches and (unborn := next(filter(_never_began, (Path(name), out / name)), None)):
        raise BadInput(f"{unborn.name} did not get all its inputs copied. Delete it, and start the review again.")
    if not matches:
        raise BadInput(f"There is no run at {name}, nor one of that name in {out}. `litdeck runs` lists them.")
    if len(matches) > 1:
        raise BadInput(f"{len(matches)} runs start with {name}. Give the whole name; `litdeck runs` lists them.")
    require_known_format(matches[0])
    return RunFolder(matches[0].resolve())


def _never_began(path: Path) -> bool:
    folder = RunFolder(path)
    return folder.searches.exists() and not folder.trace.exists()


def require_known_format(path: Path) -> None:
    try:
        written = int(json.loads((path / MANIFEST).read_bytes())["format"])
    except (ValueError, KeyError, TypeError, OverflowError):
        raise BadInput(f"{path / MANIFEST} is damaged. Restore it from a copy, or start a new review.") from None
    if written > FORMAT:
        name = path.resolve().name
        raise BadInput(f"{name} has format {written}, and this litdeck reads up to {FORMAT}. Upgrade litdeck.")


def _run_paths(out: Path) -> list[Path]:
    return [manifest.parent for manifest in out.glob(f"*/{MANIFEST}")]


def list_runs(out: Path) -> Iterator[Listing]:
    """Newest first. A folder that cannot be read is listed as such."""
    for path in sorted(_run_paths(out), key=lambda path: path.name.partition("_")[2], reverse=True):
        try:
            require_known_format(path)
            folder = RunFolder(path)
            yield Listing(run=path.resolve(), question=folder.manifest.load().question, state=_state_of(folder))
        except (LitdeckError, OSError) as error:
            yield Listing(run=path.resolve(), question=str(error), state="unreadable")


def _state_of(folder: RunFolder) -> str:
    manifest = folder.manifest.load()
    if manifest.state == "waiting":
        return f"waiting at the {manifest.gate} gate"
    if manifest.state == "running":
        try:
            with folder.locked():
                return "interrupted"
        except BadInput:
            return "running"
    return manifest.state.replace("_", " ")
