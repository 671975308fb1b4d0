"""Going further: one step along the citations of the seeds and of the best papers so far."""

from functools import partial
from itertools import takewhile

from pydantic import BaseModel

from ..questions.topic import terms_of
from ..screening.ledger import Candidate, Ledger
from ..sources.citations import Trail, citing, doi_for_filter, records_of, references_of, walk
from ..sources.failures import SourceFailed
from ..sources.http import open_session
from ..sources.models import Paper, SearchResult
from ..sources.openalex import MAX_PER_PAGE, OpenAlex
from ..sources.openalex_records import SOURCE
from .gathering import add_found, complete, remembered, save_round
from .retrying import UNFOLLOWED, withdraw_mended_searches
from .run import Run

_FOLLOWED = "followed "


class Outlook(BaseModel):
    """What the plans need in order to decide on a further step."""

    steps: int  # taken so far
    gain: int  # relevant papers that the round before brought
    leads: int
    requests_left: int


def can_follow(run: Run) -> bool:
    """OpenAlex is asked only if the user chose it as a source, or gave seeds to start from."""
    return SOURCE in run.options.sources or bool(run.options.sources and run.options.seeds)


def warn_of_spent_budget(run: Run, loss: str) -> None:
    budget = f"The search budget ({run.settings.search_budget:,} requests)"
    run.warn(f"{budget} did not suffice: {loss}. Raise LITDECK_SEARCH_BUDGET to search further.")


def _followed(candidate: Candidate) -> str:
    return _FOLLOWED + candidate.paper.id


def _step(round: int) -> str:
    return f"citations {round}"


def _leads(ledger: Ledger, best: int) -> list[Candidate]:
    """The seeds and the `best` relevant papers, of those that can be followed and have not been."""
    done = set(ledger.sent)
    open_ = [
        c
        for c in ledger.candidates
        if (c.paper.openalex_id or doi_for_filter(c.paper)) and c.by_user != "drop" and _followed(c) not in done
    ]
    relevant = [c for c in open_ if c.relevant and not c.seed and not c.paper.retracted]
    relevant.sort(key=lambda c: -c.paper.relevance_score)
    # OpenAlex lacks the references of many works, and the step back must not go empty for that.
    lacking = sum(bool(c.paper.openalex_id) and not c.paper.referenced_works for c in relevant[:best])
    further = [c for c in relevant[best:] if c.paper.referenced_works][:lacking]
    return [c for c in open_ if c.seed] + relevant[:best] + further


def step_taken(run: Run, round: int) -> bool:
    return _step(round) in run.folder.ledger.load().sent


def reopen_step(run: Run, round: int) -> None:
    """Only one that failed at once: what a step has brought would be counted twice."""
    ledger = run.folder.ledger.load()
    if step_taken(run, round) and all(it.error for it in run.folder.searches.load() if it.round == round):
        start = ledger.sent.index(_step(round))
        leads = sum(1 for _ in takewhile(lambda mark: mark.startswith(_FOLLOWED), ledger.sent[start + 1 :]))
        del ledger.sent[start : start + 1 + leads]
        run.folder.ledger.save(ledger)


def outlook(run: Run, round: int, best: int) -> Outlook:
    ledger = run.folder.ledger.load()
    return Outlook(
        steps=sum(step_taken(run, earlier) for earlier in range(round)),
        gain=sum(candidate.relevant for candidate in ledger.candidates if candidate.round == round - 1),
        leads=len(_leads(ledger, best)),
        requests_left=max(0, run.settings.search_budget - ledger.requests),
    )


class _BudgetGone(Exception):
    pass


class _Step:
    def __init__(self, run: Run, openalex: OpenAlex, round: int) -> None:
        self.replies: list[SearchResult] = []
        self.requests = 0
        self._run, self._openalex, self._round = run, openalex, round
        self._ledger, self._understanding = run.folder.ledger.load(), run.folder.understanding.load()
        self._known: set[str] = set()

    async def take(self, leads: list[Candidate]) -> None:
        # The same request brings retractions and links to full texts, so the papers to be read join it.
        papers = {candidate.paper.id: candidate.paper for candidate in [*leads, *self._ledger.chosen()]}.values()
        if unplaced := [paper for paper in papers if not paper.openalex_id and doi_for_filter(paper)]:
            await complete(self._ledger, (await self._ask(records_of(unplaced), limited=False)).papers)
        self._known = {c.paper.openalex_id for c in self._ledger.candidates if c.paper.openalex_id}
        for called, seed in (("seed", True), ("relevant paper", False)):
            group = [lead.paper for lead in leads if lead.seed == seed and lead.paper.openalex_id]
            for start in range(0, len(group), MAX_PER_PAGE):
                await self._both_ways(group[start : start + MAX_PER_PAGE], called)

    async def _both_ways(self, papers: list[Paper], called: str) -> None:
        for trail in references_of(papers, self._known, called):
            await self._gather(trail)
        trail = citing(papers, called)
        if (await self._gather(trail)).search.hits > MAX_PER_PAGE:
            narrowed = trail.narrowed(terms_of(self._understanding.keywords))
            if narrowed.text:
                await self._gather(narrowed)

    async def _gather(self, trail: Trail) -> SearchResult:
        self.replies.append(reply := await self._ask(trail, limited=True))
        self._known |= {paper.id for paper in reply.papers}
        return reply

    async def _ask(self, trail: Trail, limited: bool) -> SearchResult:
        if self._ledger.requests + self.requests >= self._run.settings.search_budget:
            raise _BudgetGone
        fetch = partial(walk, self._openalex, trail, self._understanding.limits if limited else None, self._round)
        reply = await remembered(self._run, f"{trail.works} {trail.text}", SearchResult, fetch)
        self.requests += 1
        return reply


async def follow_citations(run: Run, round: int, best: int) -> None:
    """Raises SourceFailed, with what was found until then kept."""
    ledger = run.folder.ledger.load()
    leads, failure = _leads(ledger, best), None
    run.progress(f"round {round}: following citations")
    async with open_session() as session:
        step = _Step(run, OpenAlex(session, run.settings), round)
        try:
            await step.take(leads)
        except _BudgetGone:
            warn_of_spent_budget(run, "not all citations were followed")
        except SourceFailed as error:
            failure = error
    await add_found(ledger, step.replies, round)
    ledger.requests += step.requests
    searches = [reply.search for reply in step.replies] + ([failure.search] if failure else [])
    if failure:
        run.warn(f"{UNFOLLOWED}{failure}")  # before the step counts as taken, or a stop would lose it
    save_round(run, searches, [_step(round), *map(_followed, leads)])
    withdraw_mended_searches(run)
    if failure:
        raise failure
