"""One round of the search: the sources are asked side by side, and their replies join the ledger in a fixed order."""

import asyncio
import math
import re
from dataclasses import dataclass
from functools import partial

from ..growth.repeating import unseen
from ..questions.models import Query
from ..screening.ledger import Ledger
from ..sources.clients import open_client
from ..sources.failures import SourceFailed
from ..sources.http import open_session
from ..sources.models import Paper, SearchResult
from ..sources.seeds import SeedResult, look_up_seeds
from ..sources.studies import first_records
from ..text import counted
from .following import can_follow, warn_of_spent_budget
from .gathering import add_found, remembered, save_round
from .retrying import INCOMPLETE_SEARCH, withdraw, withdraw_mended_searches
from .run import Run

_RECORDS_PER_PAPER = 3
_FEWEST_RECORDS = 100  # a full page costs OpenAlex no more credits than a short one
_PAGE = 100  # records; the budget counts a request for each page of this size
_KEPT_FOR_CITATIONS = 1 / 4  # of the budget
_MOST_FAILURES_IN_A_ROW = 2
_SEEDS_LOOKED_UP = "seeds"
_MISSING_SEEDS = re.compile(r"\d+ seeds? not found: ")


@dataclass
class _Request:
    source: str
    query: Query
    repeat: bool
    reply: SearchResult | None = None
    answered: bool = False

    @property
    def key(self) -> str:
        return f"{self.source} {self.query.groups}" + f" again in round {self.query.round}" * self.repeat


def seeds_waiting(run: Run) -> bool:
    return bool(run.options.seeds) and _SEEDS_LOOKED_UP not in run.folder.ledger.load().sent


class SearchRound:
    """The budget is shared out before anything is sent, so that it does not go to whoever answers first."""

    def __init__(self, run: Run, number: int, sources: list[str]) -> None:
        self._run, self._number = run, number
        self._seeds: SeedResult | None = None
        ledger, budget = run.folder.ledger.load(), run.settings.search_budget
        intake = run.folder.steering.load().intake
        self._repeat = repeat = intake is not None and intake.repeat and intake.round == number
        queries = [
            query.model_copy(update={"round": number})
            for query in run.folder.understanding.load().queries
            if repeat or query.round == number
        ]
        self._sources = [source for source in run.options.sources if source in sources]
        asked = {r.key: r for r in (_Request(source, query, repeat) for query in queries for source in self._sources)}
        unsent = [request for request in asked.values() if request.key not in ledger.sent]
        self._answered_before = {request.source for request in asked.values() if request.key in ledger.sent}
        left = max(0, budget - int(budget * _KEPT_FOR_CITATIONS) * can_follow(run) - ledger.requests)
        self._requests = unsent[:left]
        wanted = max(_FEWEST_RECORDS, _RECORDS_PER_PAPER * run.options.max_papers)
        self._wanted = min(wanted, left // max(len(self._requests), 1) * _PAGE)
        if unsent[left:]:
            warn_of_spent_budget(run, f"round {number} left {counted(len(unsent[left:]), 'request')} unsent")
        elif unsent and self._wanted < wanted:
            warn_of_spent_budget(run, f"each query of round {number} fetched at most {self._wanted:,} records")

    async def ask(self, source: str) -> None:
        """Send a source its queries. Raises SourceFailed if it is of no further use; its replies so far are kept."""
        run, limits = self._run, self._run.folder.understanding.load().limits
        requests = [request for request in self._requests if request.source == source]
        failures = 0
        async with open_session() as session:
            client = open_client(source, session, run.settings)
            for request in requests:
                send = partial(client.search, request.query, limits, self._wanted)
                try:
                    request.reply = await remembered(run, request.key, SearchResult, send)
                except SourceFailed as failure:
                    request.reply, failures = SearchResult(search=failure.search, papers=[]), failures + 1
                    if failure.unreachable or failures == min(_MOST_FAILURES_IN_A_ROW, len(requests)):
                        raise
                else:
                    request.answered, failures = True, 0
                finished = sum(request.reply is not None for request in self._requests)
                run.progress(f"round {self._number}", done=finished, total=len(self._requests))

    async def look_up_seeds(self) -> None:
        run = self._run
        async with open_session() as session:
            fetch = partial(look_up_seeds, run.options.seeds, session, run.settings)
            self._seeds = await remembered(run, _SEEDS_LOOKED_UP, SeedResult, fetch)

    async def close(self) -> int:
        """Put the replies in the ledger, and return the number of sources that answered."""
        ledger, seeds = self._run.folder.ledger.load(), self._seeds
        requests = sorted(self._requests, key=lambda request: self._sources.index(request.source))
        answered = [request for request in requests if request.answered]
        searched = [request.reply for request in requests if request.reply]
        if self._repeat:
            searched = await asyncio.to_thread(unseen, ledger, searched, self._number)
        replies = [seeds, *searched] if seeds else searched
        keys = [request.key for request in answered]
        await add_found(ledger, replies, self._number)
        ledger.requests += sum(max(1, math.ceil(len(r.reply.papers) / _PAGE)) for r in answered if r.reply)
        if seeds and (seeds.papers or not seeds.search.error):
            _mark_seeds(ledger, seeds.papers)
            keys.append(_SEEDS_LOOKED_UP)
            withdraw(self._run, lambda warning: bool(_MISSING_SEEDS.match(warning)))
            self._report_missing_seeds()  # before they count as looked up, or a stop would lose it
        save_round(self._run, [reply.search for reply in replies], keys)
        withdraw_mended_searches(self._run)
        return len(self._answered_before | {request.source for request in answered})

    def report_gaps(self) -> None:
        """Name each source that failed, and each seed that is not in."""
        for request in self._requests:
            if request.reply and request.reply.search.error:
                self._run.warn(INCOMPLETE_SEARCH + request.reply.search.error)
        self._report_missing_seeds()

    def _report_missing_seeds(self) -> None:
        if self._seeds and (missing := self._seeds.missing):
            cause = self._seeds.search.error or "No such work is known. Check the DOI or arXiv id."
            self._run.warn(f"{counted(len(missing), 'seed')} not found: {', '.join(missing)}. {cause}")


def _mark_seeds(ledger: Ledger, seeds: list[Paper]) -> None:
    """A seed may have joined a paper that was known."""
    known = [candidate.paper for candidate in ledger.candidates]
    studies = set(first_records([*known, *seeds], settled=len(known))[len(known) :])
    for index, candidate in enumerate(ledger.candidates):
        candidate.seed = candidate.seed or index in studies
