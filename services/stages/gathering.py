"""Bringing records into the ledger, so that each is counted once however often a run is stopped and resumed."""

import asyncio
import hashlib
import shutil
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TypeVar

from pydantic import TypeAdapter

from ..runs.stored import Stored
from ..screening.ledger import Candidate, Ledger
from ..sources.merging import Merged, merge
from ..sources.models import Paper, Search, SearchResult
from ..text import counted
from .run import Run

Reply = TypeVar("Reply", bound=SearchResult)

_REPLIES = "replies"


async def remembered(run: Run, key: str, shape: type[Reply], fetch: Callable[[], Awaitable[Reply]]) -> Reply:
    """A reply waits on disk until its round is in the ledger."""
    name = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:20]
    stored = Stored(run.folder.work / _REPLIES / f"{name}.json", TypeAdapter(shape))
    if not stored.exists():
        reply = await fetch()
        if reply.search.error and not reply.papers:  # it may be answered next time
            return reply
        stored.save(reply)
    return stored.load()


def save_round(run: Run, searches: Iterable[Search], keys: Iterable[str]) -> None:
    """Log the searches, then save the ledger with `keys` marked as done. A new try takes a failed one's place."""
    log, ledger = list(run.folder.searches.load()), run.folder.ledger.load()
    for search in searches:
        if search not in log:
            failed = (
                at for at, old in enumerate(log) if old.error and not old.retrieved and _asked(old) == _asked(search)
            )
            place = next(failed, len(log))
            log[place : place + 1] = [search]
    run.folder.searches.save(log)
    ledger.sent += keys
    run.folder.ledger.save(ledger)
    shutil.rmtree(run.folder.work / _REPLIES, ignore_errors=True)
    run.progress(describe_candidates(ledger))


def _asked(search: Search) -> tuple[str, str, str, int]:
    return search.source, search.query, search.filters, search.round


async def _merged(ledger: Ledger, papers: list[Paper]) -> Merged:
    return await asyncio.to_thread(merge, [candidate.paper for candidate in ledger.candidates], papers)


def _update(candidates: Sequence[Candidate], papers: Sequence[Paper]) -> None:
    for candidate, paper in zip(candidates, papers, strict=False):
        if paper != candidate.paper:
            candidate.paper, candidate.assessment = paper, None  # more is known of it now


async def complete(ledger: Ledger, records: list[Paper]) -> None:
    """Fill in the known papers from further records of them. Nothing is added or counted."""
    _update(ledger.candidates, (await _merged(ledger, records)).papers)


async def add_papers(ledger: Ledger, papers: list[Paper], round: int) -> None:
    """Each paper becomes a candidate or a duplicate."""
    if not papers:
        return
    merged = (await _merged(ledger, papers)).papers
    new = merged[len(ledger.candidates) :]
    standing = Counter((paper.source, paper.id) for paper in new)
    # A paper's record takes the place of a web page about it, and then the page is the duplicate.
    successors: Counter[tuple[str, str]] = Counter()
    for candidate, paper in zip(ledger.candidates, merged, strict=False):
        if paper.source != candidate.paper.source:
            ledger.duplicates.append(candidate.paper)
            successors[paper.source, paper.title] += 1
    _update(ledger.candidates, merged)
    for paper in papers:
        if standing[paper.source, paper.id]:
            standing[paper.source, paper.id] -= 1
        elif successors[paper.source, paper.title]:
            successors[paper.source, paper.title] -= 1
        else:
            ledger.duplicates.append(paper)
    taken = Counter(candidate.paper.id.casefold() for candidate in ledger.candidates)
    for paper in new:
        name = paper.id
        while taken[name.casefold()]:  # an id names files, and two sources may have used the same one
            taken[paper.id.casefold()] += 1
            name = f"{paper.id}_{taken[paper.id.casefold()]}"
        taken[name.casefold()] = 1
        ledger.candidates.append(Candidate(paper=paper.model_copy(update={"id": name}), round=round))


async def add_found(ledger: Ledger, replies: Iterable[SearchResult], round: int) -> None:
    papers = [paper for reply in replies for paper in reply.papers]
    await add_papers(ledger, papers, round)
    ledger.found += len(papers)


def describe_candidates(ledger: Ledger) -> str:
    own = sum(candidate.paper.own for candidate in ledger.candidates)
    parts = [f"{counted(len(ledger.candidates) - own, 'paper')} found"] * bool(ledger.sent)
    return ", ".join(parts + [f"{own} of your own"] * bool(own))
