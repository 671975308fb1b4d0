"""Filling the ledger: with the user's own papers, and with what a source finds."""

import asyncio
from pathlib import Path

from ..screening.ledger import Candidate, Ledger
from ..sources.confirming import MAX_TITLE_SEARCHES, Allowance, confirm
from ..sources.http import open_session
from ..sources.merging import merge
from ..sources.models import OWN_SOURCE, Paper, Search
from ..sources.openalex import OpenAlex, SourceFailed
from ..text import counted
from ..writing.models import Skipped
from .run import Run

_RECORDS_PER_PAPER = 3
_FEWEST_RECORDS = 50
_LOOK_UPS_AT_ONCE = 4


def _add(ledger: Ledger, papers: list[Paper], round: int) -> None:
    known = {candidate.paper.id: candidate for candidate in ledger.candidates}
    merged = merge([candidate.paper for candidate in ledger.candidates], papers)
    added = set()
    for paper in merged.papers:
        if paper.id not in known:
            ledger.candidates.append(Candidate(paper=paper, round=round))
            added.add(paper.id)
        elif paper != known[paper.id].paper:
            known[paper.id].paper, known[paper.id].assessment = paper, None  # more is known of it now
    for paper in papers:
        if paper.id in added:
            added.remove(paper.id)
        else:
            ledger.duplicates.append(paper)


async def confirm_own_papers(run: Run) -> None:
    """Ask OpenAlex about each of the user's papers. The first LookUpFailed ends it, and the answers so far are kept."""
    allowance, slots = Allowance(), asyncio.Semaphore(_LOOK_UPS_AT_ONCE)

    async def confirm_one(paper: str, openalex: OpenAlex) -> None:
        async with slots:
            reading = run.folder.reading(paper).load()
            if reading.outcome == "full_text" and reading.confirmation is None:
                reading.confirmation = await confirm(run.folder.document(paper).load(), openalex, allowance)
                run.folder.reading(paper).save(reading)

    run.progress("confirming your papers with OpenAlex")
    async with open_session() as session:
        openalex = OpenAlex(session, run.settings)
        try:
            async with asyncio.TaskGroup() as group:
                for own in run.manifest.inputs:
                    group.create_task(confirm_one(own.id, openalex))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
    if allowance.refused:
        run.warn(
            f"OpenAlex was not searched for the titles of {allowance.refused:,} of your papers, so their details are "
            f"as read off the files. A run makes {MAX_TITLE_SEARCHES} such searches, while the day's budget lasts."
        )


def add_own_papers(run: Run) -> None:
    ledger = run.folder.ledger.load()
    if ledger.own_added:
        return
    papers = []
    for own in run.manifest.inputs:
        reading = run.folder.reading(own.id).load()
        if reading.outcome != "full_text":
            ledger.unreadable.append(Skipped(name=own.name, reason="; ".join(reading.failures)))
            continue
        document = run.folder.document(own.id).load()
        arxiv_url = document.arxiv_id and f"https://arxiv.org/abs/{document.arxiv_id}"
        paper = Paper(
            id=own.id,
            title=document.title or Path(own.name).stem,
            abstract=document.abstract,
            authors=document.authors,
            year=document.year,
            doi=document.doi,
            arxiv_id=document.arxiv_id,
            url=f"https://doi.org/{document.doi}" if document.doi else arxiv_url,
            file=own.file,
            source=OWN_SOURCE,
        )
        if reading.confirmation:
            paper = reading.confirmation.applied_to(paper)
            if reading.confirmation.wrong_doi and document.doi:
                run.warn(f"The DOI found in {own.name} ({document.doi}) belongs to another work, so it is not used.")
                run.folder.document(own.id).save(document.model_copy(update={"doi": None}))
        papers.append(paper)
    # Of two copies of one study, the one with pages stays.
    _add(ledger, sorted(papers, key=lambda paper: not str(paper.file).endswith(".pdf")), round=1)
    ledger.own_added = True
    run.folder.ledger.save(ledger)
    run.progress(describe_candidates(ledger))


async def search_source(run: Run, source: str, round: int) -> None:
    """Send the round's queries. Raises SourceFailed, with what was found until then kept."""
    understanding, ledger = run.folder.understanding.load(), run.folder.ledger.load()
    wanted = max(_FEWEST_RECORDS, _RECORDS_PER_PAPER * run.options.max_papers)
    async with open_session() as session:
        client = {"openalex": OpenAlex}[source](session, run.settings)
        for query in understanding.queries:
            key = f"{source} {query.groups}"
            if query.round != round or key in ledger.sent:
                continue
            run.progress(f"round {round}: asking {source}")
            try:
                result = await client.search(query, understanding.limits, wanted)
            except SourceFailed as failure:
                _log(run, failure.search)
                raise
            _add(ledger, result.papers, round)
            ledger.found += len(result.papers)
            ledger.sent.append(key)
            _log(run, result.search)
            if result.search.error:
                run.warn(f"The search is incomplete. {result.search.error}")
            run.folder.ledger.save(ledger)
    run.progress(describe_candidates(ledger))


def _log(run: Run, search: Search) -> None:
    run.folder.searches.save([*run.folder.searches.load(), search])


def describe_candidates(ledger: Ledger) -> str:
    own = sum(candidate.paper.own for candidate in ledger.candidates)
    parts = [f"{counted(len(ledger.candidates) - own, 'paper')} found"] * bool(ledger.sent)
    return ", ".join(parts + [f"{own} of your own"] * bool(own))
