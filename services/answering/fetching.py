"""A paper that a question names and the review lacks, fetched from arXiv and kept apart from the review's own."""

from pathlib import Path

from pydantic import TypeAdapter

from ...config import Settings
from ..errors import LitdeckError
from ..runs.folder import RunFolder
from ..runs.stored import Stored
from ..sources.identifiers import arxiv_id_in
from ..sources.models import Paper
from ..text import squeezed, words
from ..workers import Workers
from .shelf import Shelf

_RESULTS_READ = 20


def fetched_folder(folder: RunFolder) -> Path:
    return folder.work / "fetched"


def fetched_papers(folder: RunFolder) -> list[Paper]:
    return [_record(path).load() for path in sorted(fetched_folder(folder).glob("*.json"))]


async def fetch_paper(wanted: str, folder: RunFolder, shelf: Shelf, settings: Settings, workers: Workers) -> Paper:
    """By its id, its whole title, or the name before its title's colon. Raises a LitdeckError that says why not."""
    from ..acquisition.download import Downloader
    from ..acquisition.identity import is_same_paper
    from ..acquisition.routes import Fetcher, leads_to
    from ..questions.models import Limits, Query
    from ..reading.parsing import parse_paper
    from ..sources.arxiv import Arxiv
    from ..sources.http import open_session
    from ..sources.own_papers import safe_id

    async with open_session() as session:
        arxiv = Arxiv(session, settings)
        if arxiv_id_in(wanted):
            found = await arxiv.look_up([wanted])
        else:
            hits = await arxiv.search(Query(groups=[[" ".join(words(wanted))]]), Limits(), _RESULTS_READ)
            found = [paper for paper in hits.papers if _is_called(paper, wanted)]
        if len(found) != 1:
            raise LitdeckError(
                "arXiv has several papers of that name; give its id" if found else "arXiv does not list it"
            )
        name = safe_id(f"fetched_arxiv_{found[0].arxiv_id}", set())
        paper = found[0].model_copy(update={"id": name, "read_from": "full_text"})
        path = fetched_folder(folder) / f"{name}.pdf"
        path.parent.mkdir(parents=True, exist_ok=True)
        await Fetcher(Downloader(session, settings), settings).fetch(paper, leads_to(paper, settings)[0], path)
    try:
        document = await parse_paper(workers, settings, path)
        if not is_same_paper(paper, document):
            raise LitdeckError("its link leads to another paper")
        await shelf.take_in(name, document, workers, settings.cache_dir)
    except LitdeckError:
        path.unlink(missing_ok=True)
        raise
    _record(path.with_suffix(".json")).save(paper)
    return paper


def _is_called(paper: Paper, wanted: str) -> bool:
    return squeezed(wanted) in (squeezed(paper.title), squeezed(paper.title.partition(":")[0]))


def _record(path: Path) -> Stored[Paper]:
    return Stored(path, TypeAdapter(Paper))
