"""Filling the ledger with what the user supplied: their own papers, and their exports from databases."""

import asyncio
from collections import Counter
from pathlib import Path

from ..files import write_atomically
from ..runs.exports import take_export
from ..runs.models import OwnFile
from ..sources.confirming import MAX_TITLE_SEARCHES, Allowance, confirm
from ..sources.http import open_session
from ..sources.models import OWN_SOURCE, RECORDS_SOURCE, Paper, Search, SearchResult
from ..sources.openalex import OpenAlex
from ..text import counted
from ..writing.models import Skipped
from .gathering import add_found, add_papers, describe_candidates, save_round
from .run import Run

_LOOK_UPS_AT_ONCE = 4
_PROBLEMS_SHOWN = 10  # for each export
_EXPORTS_READ = "exports"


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


async def add_own_papers(run: Run) -> None:
    ledger = run.folder.ledger.load()
    if ledger.own_added:
        return
    await add_papers(ledger, own_records(run, run.manifest.inputs), round=1)
    ledger.own_added = True
    run.folder.ledger.save(ledger)
    run.progress(describe_candidates(ledger))


def own_records(run: Run, files: list[OwnFile]) -> list[Paper]:
    """The records of the files that could be read. The others are noted in the ledger."""
    ledger, papers = run.folder.ledger.load(), []
    for own in files:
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
    return sorted(papers, key=lambda paper: not str(paper.file).endswith(".pdf"))


def exports_waiting(run: Run) -> bool:
    return bool(run.options.records) and _EXPORTS_READ not in run.folder.ledger.load().sent


async def add_exports(run: Run) -> None:
    exports, seen = [], Counter[str]()
    for path in (run.folder.path / file for file in run.options.records):
        seen[path.name] += 1  # databases give each export the same name
        name = f"{path.name} ({seen[path.name]})" if seen[path.name] > 1 else path.name
        exports.append(await _read_export(run, path, name))
    await add_found(run.folder.ledger.load(), exports, round=1)
    save_round(run, [export.search for export in exports], [_EXPORTS_READ])


async def _read_export(run: Run, path: Path, name: str) -> SearchResult:
    run.progress(f"reading {name}")
    export = await asyncio.to_thread(take_export, run.folder, path)
    problems = [f"{name}, {problem}." for problem in export.problems]
    for problem in problems[:_PROBLEMS_SHOWN]:
        run.warn(problem)
    if rest := problems[_PROBLEMS_SHOWN:]:
        listing = path.with_suffix(".problems.txt")
        write_atomically(listing, "\n".join([*problems, ""]))
        where = listing.relative_to(run.folder.path).as_posix()
        run.warn(f"{name} has {counted(len(rest), 'more broken record')}. All are listed in the run's {where}.")
    search = Search(
        source=RECORDS_SOURCE,
        kind="export",
        query=name,
        round=1,
        date=run.manifest.created,
        hits=len(export.papers),
        retrieved=len(export.papers),
    )
    return SearchResult(search=search, papers=export.papers)
