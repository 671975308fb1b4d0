"""The work that takes all of a run's papers. A worker reads them from the folder, so none is sent to it."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from ..caching.store import Cache
from ..claims.models import Relations
from ..claims.relating import relate
from ..runs.on_demand import Documents, Texts
from ..sources.models import Paper
from ..writing.models import Theme
from ..writing.themes import group_papers
from .run import WORK_SECONDS, Run

_SECONDS_A_PAPER = 2  # far above need, so that only a hang meets it
_THEMES = TypeAdapter(list[Theme])


def _files(run: Run, papers: Sequence[Paper]) -> dict[str, Path]:
    return {paper.id: run.folder.document(paper.id).path for paper in papers}


def _deadline(papers: Sequence[Paper]) -> int:
    return WORK_SECONDS + _SECONDS_A_PAPER * len(papers)


async def relations_of(run: Run, papers: list[Paper]) -> Relations:
    topic, files = run.folder.understanding.load().topic, _files(run, papers)

    async def find() -> bytes:
        found = await run.workers.run(_deadline(papers), relate, papers, Documents(files), topic)
        return found.model_dump_json().encode()

    cache = Cache(run.settings.cache_dir, "evidence")
    return Relations.model_validate_json(await cache.remembered(find, "relations", topic, *papers, *files.values()))


async def themes_for(run: Run, papers: list[Paper]) -> list[Theme]:
    understanding, files = run.folder.understanding.load(), _files(run, papers)

    async def find() -> bytes:
        found = await run.workers.run(_deadline(papers), group_papers, papers, Texts(files), understanding)
        return _THEMES.dump_json(found)

    cache = Cache(run.settings.cache_dir, "evidence")
    return _THEMES.validate_json(await cache.remembered(find, "themes", understanding, *papers, *files.values()))
