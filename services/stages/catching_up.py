"""Sending again the searches that failed, and taking in the user's papers whose worker was lost."""

from contextlib import suppress

from ..sources.failures import SourceFailed
from .following import reopen_step, step_taken
from .gathering import add_papers
from .retrying import failed_searches, unread_own_papers
from .run import Run
from .searching import SearchRound, seeds_waiting
from .supplying import own_records


def last_round(run: Run) -> int:
    """The latest in which anything was asked, but for a step along the citations that is to be taken again."""
    folder = run.folder
    rounds = [search.round for search in folder.searches.load() if search.kind != "citations"]
    rounds += [candidate.round for candidate in folder.ledger.load().candidates]
    last = max(rounds, default=1)
    return max(
        [last, *(later for later in range(last, last + len(folder.ledger.load().sent) + 1) if step_taken(run, later))]
    )


async def add_unread_papers(run: Run) -> None:
    ledger, files = run.folder.ledger.load(), unread_own_papers(run)
    files = [own for own in files if run.folder.reading(own.id).load().outcome == "full_text"]
    for own in files:
        ledger.unreadable.remove(next(skipped for skipped in ledger.unreadable if skipped.name == own.name))
    await add_papers(ledger, own_records(run, files), round=1)
    run.folder.ledger.save(ledger)


async def search_again(run: Run) -> int:
    """Returns the round from which screening goes on."""
    failed, down = failed_searches(run.folder), set[str]()
    for number in sorted({search.round for search in failed if search.kind != "citations"}):
        sources = [source for source in run.options.sources if source not in down]
        again = SearchRound(run, number, sources)
        for source in sources:
            down.add(source)
            with suppress(SourceFailed):
                await again.ask(source)
                down.remove(source)
        if seeds_waiting(run) and number == 1:
            await again.look_up_seeds()
        await again.close()
        again.report_gaps()
    for search in failed:
        if search.kind == "citations":
            reopen_step(run, search.round)
    return last_round(run)
