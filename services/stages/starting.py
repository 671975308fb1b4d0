"""Making the folder of a new run, once its inputs are known to be usable."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from ...config import Settings
from ..errors import BadInput, LitdeckError
from ..files import replacing
from ..questions.limits import possible
from ..questions.models import Limits
from ..questions.understanding import checked_question, understand
from ..records.models import RecordFile
from ..runs.exports import parsed_export
from ..runs.folder import RunFolder
from ..runs.library import claim_folder, new_manifest
from ..runs.models import Gate, RunOptions, now
from ..screening.criteria import checked_criteria
from ..sources.identifiers import arxiv_id_in, bare_doi
from ..sources.models import WEB_SOURCE
from ..sources.own_papers import copy_papers, find_papers
from ..text import counted, one_line, squeezed

_NAMES_SHOWN = 5
_FEWEST_SLIDES = 5
MOST_SEEDS = 100


class Request(BaseModel):
    question: str
    papers: list[Path] = []
    sources: list[str] = []  # none named means the default ones
    records: list[Path] = []
    seeds: list[str] = []
    limits: Limits = Limits()
    include: list[str] = []
    exclude: list[str] = []
    offline: bool = False
    slides_per_paper: int | None = None
    minutes: int | None = None  # of the talk; it takes the place of the setting for slides
    template: Path | None = None
    unasked: list[Gate] = []  # gates to switch off


def _source_called(name: str) -> str:
    plain = squeezed(name)
    return WEB_SOURCE if plain == "tavily" else plain


def _sources_of(request: Request, settings: Settings) -> list[str]:
    from ..sources.clients import DEFAULT_SOURCES, SOURCES

    named = list(dict.fromkeys(_source_called(name) for given in request.sources for name in given.split(",")))
    if unknown := [source for source in named if source not in SOURCES]:
        raise BadInput(f"There is no source called {unknown[0]!r}. Choose from: {', '.join(SOURCES)}.")
    if request.offline and named:
        raise BadInput("--offline asks no source, and --source names one. Leave out one of the two.")
    if request.offline and request.seeds:
        raise BadInput("--offline asks no source, and --seed needs one. Leave out one of the two.")
    if WEB_SOURCE in named and not settings.tavily_key:
        raise BadInput("Searching the web needs a key from tavily.com in LITDECK_TAVILY_KEY.")
    if request.offline and not (request.papers or request.records):
        raise BadInput("--offline leaves nothing to read. Add --papers with your own files, or try `litdeck demo`.")
    return [] if request.offline else named or list(DEFAULT_SOURCES)


def checked_seeds(given: list[str]) -> list[str]:
    seeds = []
    for text in filter(None, (part.strip(" .;") for seed in given for part in re.split(r",\s|,(?=10\.)", seed))):
        if not (seed := arxiv_id_in(text) or bare_doi(text)):
            raise BadInput(f"“{one_line(text)[:80]}” is no DOI or arXiv id. Give one like 10.1000/xyz or 1706.03762.")
        seeds.append(seed)
    if len(seeds) > MOST_SEEDS:
        raise BadInput(f"There are more than {MOST_SEEDS} seeds. Give the rest as an export, with --records.")
    return list(dict.fromkeys(seeds))


def _slides_of(request: Request, settings: Settings) -> int:
    if not request.minutes:
        return settings.slides
    from ..editing.requests import SLIDES_A_MINUTE

    return max(_FEWEST_SLIDES, round(request.minutes * SLIDES_A_MINUTE))


def _checked_exports(request: Request) -> dict[Path, RecordFile]:
    """A file that is no export is refused before any work."""
    if not request.records:
        return {}
    from ..records.reader import read_records

    return {file: read_records(file) for file in dict.fromkeys(it.expanduser().resolve() for it in request.records)}


def _checked_style_file(style: str) -> Path | None:
    if style == Settings.model_fields["citation_style"].default:
        return None
    from ..writing.styles import check_style, is_style_file

    check_style(style)
    return Path(style) if is_style_file(style) else None


def _copied(file: Path, folder: RunFolder, name: str) -> str:
    """The copy's path within the run, which then does not depend on where the file was."""
    with replacing(folder.path / "inputs" / name) as copy:
        shutil.copyfile(file.expanduser(), copy)
    return f"inputs/{name}"


def start_run(request: Request, settings: Settings) -> RunFolder:
    question = checked_question(request.question)
    options = RunOptions(
        sources=_sources_of(request, settings),
        limits=request.limits,
        include=checked_criteria(request.include),
        exclude=checked_criteria(request.exclude),
        seeds=checked_seeds(request.seeds),
        strictness=settings.strictness,
        max_papers=settings.max_papers,
        slides=_slides_of(request, settings),
        slides_per_paper=request.slides_per_paper,
        citation_style=settings.citation_style,
        model=settings.model,
        embedding_model=settings.embedding_model,
        unasked=request.unasked,
        budget=settings.budget,
    )
    possible(understand(question, now().year).limits.under(request.limits), now().year)
    given = find_papers(request.papers)
    exports = _checked_exports(request)
    if request.template:
        from ..deck.templates import check_template

        check_template(request.template.expanduser())
    style_file = _checked_style_file(settings.citation_style)
    manifest = new_manifest(question, options)
    if given.ignored:
        names = ", ".join(given.ignored[:_NAMES_SHOWN]) + (" and others" if given.ignored[_NAMES_SHOWN:] else "")
        manifest.warnings.append(f"Passed over {counted(len(given.ignored), 'file')} of no readable kind: {names}.")
    folder = claim_folder(settings.out, question)
    try:
        manifest.inputs = copy_papers(given.papers, folder.path, settings.max_file_mb)
        for number, (export, records) in enumerate(exports.items(), 1):
            manifest.settings.records.append(copy := _copied(export, folder, f"records/{number}/{export.name}"))
            parsed_export(folder, folder.path / copy).save(records)
        if request.template:
            manifest.settings.template = _copied(request.template, folder, "template.pptx")
        if style_file:
            manifest.settings.citation_style = _copied(style_file, folder, "style.csl")
        folder.manifest.save(manifest)  # last: with only some of its inputs, a run would resume into a wrong review
    except BaseException as error:
        shutil.rmtree(folder.path, ignore_errors=True)
        if isinstance(error, OSError):
            raise LitdeckError(f"Could not copy your files into {settings.out}: {error.strerror}.") from error
        raise
    return folder


def discard_run(folder: RunFolder) -> None:
    """For a run in which no work was done: its folder holds only copies. One that another process has taken stays."""
    with suppress(BadInput, OSError):
        with folder.locked():
            folder.manifest.discard()  # first, so that what a kill leaves is no run
        shutil.rmtree(folder.path, ignore_errors=True)
