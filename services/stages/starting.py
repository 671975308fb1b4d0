"""Making the folder of a new run, once its inputs are known to be usable."""

import shutil
from pathlib import Path

from pydantic import BaseModel

from ...config import Settings
from ..deck.templates import check_template
from ..editing.requests import SLIDES_A_MINUTE
from ..errors import BadInput, LitdeckError
from ..questions.understanding import checked_question
from ..runs.folder import RunFolder
from ..runs.library import create_run
from ..runs.models import RunOptions
from ..sources.own_papers import copy_papers, find_papers
from ..text import counted
from ..writing.styles import DEFAULT_STYLE, check_style, is_style_file

SOURCES = ("openalex",)

_NAMES_SHOWN = 5
_FEWEST_SLIDES = 5


class Request(BaseModel):
    question: str
    papers: list[Path] = []
    sources: list[str] = []  # none named means all
    offline: bool = False
    slides_per_paper: int | None = None
    minutes: int | None = None  # of the talk; it takes the place of the setting for slides
    template: Path | None = None


def _sources_of(request: Request) -> list[str]:
    named = list(dict.fromkeys(source.casefold() for source in request.sources))
    if unknown := [source for source in named if source not in SOURCES]:
        raise BadInput(f"There is no source called {unknown[0]!r}. Choose from: {', '.join(SOURCES)}.")
    if request.offline and named:
        raise BadInput("--offline asks no source, and --source names one. Leave out one of the two.")
    if request.offline and not request.papers:
        raise BadInput("--offline leaves nothing to read. Add --papers with your own files, or try `litdeck demo`.")
    return [] if request.offline else named or list(SOURCES)


def _slides_of(request: Request, settings: Settings) -> int:
    return max(_FEWEST_SLIDES, round(request.minutes * SLIDES_A_MINUTE)) if request.minutes else settings.slides


def _copied(file: Path, folder: RunFolder, name: str) -> str:
    """The copy's path within the run, which then does not depend on where the file was."""
    (folder.path / "inputs").mkdir(exist_ok=True)
    shutil.copyfile(file.expanduser(), folder.path / "inputs" / name)
    return f"inputs/{name}"


def start_run(request: Request, settings: Settings) -> RunFolder:
    question = checked_question(request.question)
    options = RunOptions(
        sources=_sources_of(request),
        max_papers=settings.max_papers,
        slides=_slides_of(request, settings),
        slides_per_paper=request.slides_per_paper,
        citation_style=settings.citation_style,
        model=settings.model,
        embedding_model=settings.embedding_model,
    )
    given = find_papers(request.papers)
    if request.template:
        check_template(request.template.expanduser())
    if settings.citation_style != DEFAULT_STYLE:
        check_style(settings.citation_style)
    folder = create_run(settings.out, question, options)
    manifest = folder.manifest.load()
    try:
        manifest.inputs = copy_papers(given.papers, folder.path, settings.max_file_mb)
        if request.template:
            manifest.settings.template = _copied(request.template, folder, "template.pptx")
        if is_style_file(settings.citation_style):
            manifest.settings.citation_style = _copied(Path(settings.citation_style), folder, "style.csl")
    except BaseException as error:
        discard_run(folder)  # with only some of its inputs, it would resume into a wrong review
        if isinstance(error, OSError):
            raise LitdeckError(f"Could not copy your files into {settings.out}: {error.strerror}.") from error
        raise
    if given.ignored:
        names = ", ".join(given.ignored[:_NAMES_SHOWN]) + (" and others" if given.ignored[_NAMES_SHOWN:] else "")
        manifest.warnings.append(f"Passed over {counted(len(given.ignored), 'file')} of no readable kind: {names}.")
    folder.manifest.save(manifest)
    return folder


def discard_run(folder: RunFolder) -> None:
    """For a run in which no work was done: its folder holds only copies."""
    shutil.rmtree(folder.path, ignore_errors=True)
