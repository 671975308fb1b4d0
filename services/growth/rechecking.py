"""What has become of the papers that a run knows: which were retracted, and which works cite them now."""

from functools import partial

import aiohttp

from ..sources.arxiv import Arxiv
from ..sources.citations import Trail, walk
from ..sources.failures import LookUpFailed, SourceFailed
from ..sources.http import open_session
from ..sources.models import SearchResult
from ..sources.openalex import MAX_PER_PAGE, OpenAlex
from ..sources.openalex_records import SOURCE as OPENALEX
from ..sources.versions import journal_doi
from ..stages.gathering import add_found, remembered, save_round
from ..stages.run import Run
from ..steering.taking_in import intake_in_hand, mark_of, reply
from ..text import counted
from .repeating import retract, unseen

_NARROWED = ", best for "  # in the log's name for a trail that has words to search in


async def recheck(run: Run) -> None:
    intake, ledger = intake_in_hand(run), run.folder.ledger.load()
    notes, failures, replies = [], [], []
    run.progress("looking for retractions and newer citations")
    async with open_session() as session:
        try:
            if unchecked := await _find_retractions(run, session):
                notes.append(f"{counted(unchecked, 'paper')} could not be looked up for a retraction.")
        except LookUpFailed as failure:
            failures.append(f"Not all papers could be checked for retraction. {failure}")
        try:
            for trail in _trails_forward(run):
                fetch = partial(walk, OpenAlex(session, run.settings), trail, None, intake.round)
                replies.append(await remembered(run, f"{trail.works} {trail.text}", SearchResult, fetch))
        except SourceFailed as failure:
            failures.append(f"Not all citations could be followed. {failure}")
    new = unseen(ledger, replies, intake.round)
    await add_found(ledger, new, intake.round)
    reply(run, "recheck", notes, failures)
    save_round(run, [result.search for result in new], [mark_of("recheck", intake)])


def _trails_forward(run: Run) -> list[Trail]:
    """A paper's references do not change, so only the steps to the works that cite it are repeated."""
    logged = [it for it in run.folder.searches.load() if it.kind == "citations" and it.filters.startswith("cites:")]
    return [
        Trail(about=about, works=filters, text=about.partition(_NARROWED)[2])
        for about, filters in dict.fromkeys((search.query, search.filters) for search in logged)
    ]


async def _find_retractions(run: Run, session: aiohttp.ClientSession) -> int:
    """Searches leave retracted works out. Returns how many chosen papers none of the run's sources can look up."""
    ledger, sources = run.folder.ledger.load(), run.options.sources
    papers = [it.paper for it in ledger.chosen() if not it.paper.retracted and not it.paper.web_page]
    checked: set[str] = set()
    if OPENALEX in sources:
        openalex = OpenAlex(session, run.settings)
        reserve = [it.paper for it in ledger.candidates if it.in_reserve]
        works = {paper.openalex_id: paper.id for paper in (*reserve, *papers) if paper.openalex_id}
        for start in range(0, len(works), MAX_PER_PAGE):
            page = "|".join(list(works)[start : start + MAX_PER_PAGE])
            found, _ = await openalex.listed(f"openalex:{page},is_retracted:true")
            retract(ledger, {works[it.openalex_id] for it in found if it.retracted and it.openalex_id in works})
        checked.update(works.values())
        for paper in papers:
            if paper.doi and not paper.openalex_id and (record := await openalex.work(paper.doi)):
                retract(ledger, [paper.id] * record.retracted)
                checked.add(paper.id)
    # A preprint may be withdrawn for having been published, which says nothing against the published paper.
    preprints = {paper.arxiv_id: paper.id for paper in papers if paper.arxiv_id and not journal_doi(paper)}
    if "arxiv" in sources and preprints:
        for record in await Arxiv(session, run.settings).look_up(list(preprints)):
            if record.arxiv_id in preprints:
                retract(ledger, [preprints[record.arxiv_id]] * record.retracted)
                checked.add(preprints[record.arxiv_id])
    return sum(paper.id not in checked for paper in papers)
