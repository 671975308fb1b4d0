"""Taking more papers into a run. Each step marks itself done in the ledger, in the write that holds its result."""

import shutil
from functools import partial

from pydantic import BaseModel

from ..errors import LitdeckError
from ..screening.ledger import Candidate, Ledger
from ..sources.http import open_session
from ..sources.models import Paper
from ..sources.seeds import SeedResult, look_up_seeds
from ..sources.studies import first_records
from ..stages.gathering import add_found, add_papers, remembered, save_round
from ..stages.run import Run
from ..stages.supplying import own_records
from .additions import queries_for
from .models import Intake


class ToDo(BaseModel):
    round: int
    files: int
    identifiers: int
    queries: int
    pages: int
    recheck: bool


def intake_in_hand(run: Run) -> Intake:
    if intake := run.folder.steering.load().intake:
        return intake
    raise LitdeckError("A plan asked to take in more papers, and no decision names any. Check the plans.")


def mark_of(step: str, intake: Intake) -> str:
    return f"intake {intake.round} {step}"


def reply(run: Run, step: str, replies: list[str], failures: list[str]) -> None:
    intake = intake_in_hand(run)
    intake.replies[step], intake.failures[step] = replies, failures
    run.folder.steering.save(run.folder.steering.load())


def open_intake(run: Run) -> ToDo:
    folder, intake = run.folder, intake_in_hand(run)
    ledger, understanding = folder.ledger.load(), folder.understanding.load()
    queries = queries_for(folder, intake.search, intake.round) if intake.search else []
    if mark_of("opened", intake) not in ledger.sent:
        ledger.own_added = True  # or a resumed run would take the added files for those of its start
        folder.ledger.save(ledger)
        run.manifest.inputs += [own for own in intake.files if own not in run.manifest.inputs]
        run.save()
        understanding.queries = [query for query in understanding.queries if query.round != intake.round] + queries
        folder.understanding.save(understanding)
        ledger.requests = 0  # the budget bounds what litdeck asks unbidden, so each request of the user's has its own
        ledger.sent.append(mark_of("opened", intake))
        folder.ledger.save(ledger)
    return ToDo(
        round=intake.round,
        files=len(intake.files) * (mark_of("files", intake) not in ledger.sent),
        identifiers=len(intake.identifiers) * (mark_of("identifiers", intake) not in ledger.sent),
        queries=len(understanding.queries if intake.repeat else queries),
        pages=len(intake.pages) * (mark_of("pages", intake) not in ledger.sent),
        recheck=intake.repeat and mark_of("recheck", intake) not in ledger.sent,
    )


def candidates_for(ledger: Ledger, papers: list[Paper]) -> list[Candidate | None]:
    """For each paper, the candidate that is the same study."""
    known = [candidate.paper for candidate in ledger.candidates]
    firsts = first_records([*known, *papers], settled=len(known))[len(known) :]
    return [ledger.candidates[first] if first < len(known) else None for first in firsts]


def insist_on(run: Run, candidate: Candidate, named: bool = False) -> None:
    candidate.chosen, candidate.by_user, candidate.paper.off_topic = True, "keep", False
    if named and not candidate.named:
        candidate.named, paper = True, candidate.paper.id
        if not run.options.sources and run.folder.reading(paper).load().outcome != "full_text":
            _forget_claims(run, paper)  # its full text has never been tried for
            run.folder.reading(paper).discard()


def _forget_claims(run: Run, paper: str) -> None:
    run.folder.draft(paper).discard()
    run.folder.checked(paper).discard()
    (run.folder.index / f"{paper}.zip").unlink(missing_ok=True)


async def add_files(run: Run) -> None:
    folder, intake, ledger = run.folder, intake_in_hand(run), run.folder.ledger.load()
    unreadable_before = len(ledger.unreadable)
    papers = own_records(run, intake.files)
    replies = []
    failures = [f"{file.name} could not be read: {file.reason}." for file in ledger.unreadable[unreadable_before:]]
    for paper, known in zip(papers, candidates_for(ledger, papers), strict=True):
        if known is None:
            replies.append(f"Added “{paper.title}”.")
            continue
        insist_on(run, known)
        reading = folder.reading(known.paper.id).load()
        if reading.outcome == "full_text" and reading.file != paper.file:
            replies.append(f"“{known.paper.title}” is in the list with its full text already. It is kept.")
        else:
            _use_file_for(run, known.paper.id, paper.id)
            replies.append(f"“{known.paper.title}” was in the list already. It will be read from your file.")
    await add_papers(ledger, papers, intake.round)
    reply(run, "files", replies, failures)
    ledger.sent.append(mark_of("files", intake))
    folder.ledger.save(ledger)


def _use_file_for(run: Run, known: str, own: str) -> None:
    """What was drawn from the abstract alone is drawn again."""
    folder = run.folder
    _forget_claims(run, known)
    if folder.figures(own).is_dir():
        shutil.copytree(folder.figures(own), folder.figures(known), dirs_exist_ok=True)
    folder.document(known).save(folder.document(own).load())
    folder.reading(known).save(folder.reading(own).load())


async def add_identified(run: Run) -> None:
    intake, ledger = intake_in_hand(run), run.folder.ledger.load()
    async with open_session() as session:
        fetch = partial(look_up_seeds, intake.identifiers, session, run.settings)
        found = await remembered(run, mark_of("identifiers", intake), SeedResult, fetch)
    replies = [
        f"“{known.paper.title}” was in the list already. It is kept." if known else f"Added “{paper.title}”."
        for paper, known in zip(found.papers, candidates_for(ledger, found.papers), strict=True)
    ]
    failures = []
    if found.missing:
        cause = found.search.error or "No such work is known. Check the DOI or arXiv id, or add the paper as a file."
        failures.append(f"Not found: {', '.join(found.missing)}. {cause}")
    await add_found(ledger, [found], intake.round)
    for candidate in filter(None, candidates_for(ledger, found.papers)):
        insist_on(run, candidate, named=True)
    reply(run, "identifiers", replies, failures)
    searches = [found.search.model_copy(update={"round": intake.round})] if found.papers else []
    save_round(run, searches, [mark_of("identifiers", intake)])
