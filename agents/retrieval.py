"""Retrieval: gathers candidates from the user's files, from the sources, and along citations."""

from collections.abc import Iterable

from ..services.growth.pages import add_pages
from ..services.growth.rechecking import recheck
from ..services.sources.failures import LookUpFailed, SourceFailed
from ..services.stages import catching_up, pursuing
from ..services.stages.consulting import consulted
from ..services.stages.following import follow_citations, outlook, step_taken, warn_of_spent_budget
from ..services.stages.retrying import UNCONFIRMED, UNFOLLOWED, unread_own_papers, withdraw
from ..services.stages.searching import SearchRound, seeds_waiting
from ..services.stages.supplying import add_exports, add_own_papers, confirm_own_papers, exports_waiting
from ..services.steering.taking_in import add_files, add_identified, open_intake
from .base import PlanAgent, action, job
from .terms import Atom, Fact


class Retrieval(PlanAgent):
    role = "retrieval"

    _round: SearchRound

    def beliefs(self) -> Iterable[Fact]:
        yield from super().beliefs()
        if self.run.manifest.inputs and not self.run.folder.ledger.load().own_added:
            yield Fact("own_papers_waiting")
        if exports_waiting(self.run):
            yield Fact("exports_waiting")
        if seeds_waiting(self.run):
            yield Fact("seeds_waiting")
        if unread_own_papers(self.run):
            yield Fact("own_papers_unread")

    @job
    async def confirm_own_papers(self) -> Fact:
        try:
            await confirm_own_papers(self.run)
        except LookUpFailed as failure:
            return Fact("confirming_failed", str(failure))
        if not self.run.folder.ledger.load().own_added:  # or the ledger has some of them as they were read
            withdraw(self.run, lambda warning: warning.startswith(UNCONFIRMED))
        return Fact("take_own")

    @action
    def report_unconfirmed(self, why: str) -> None:
        self.run.warn(UNCONFIRMED + why)

    @job
    async def add_own_papers(self) -> Fact:
        await add_own_papers(self.run)
        return Fact("own_added")

    @job
    async def add_unread_papers(self) -> Fact:
        await catching_up.add_unread_papers(self.run)
        return Fact("catch_up")

    @job
    async def search_again(self) -> Fact:
        return Fact("caught_up", await catching_up.search_again(self.run))

    @job
    async def add_exports(self) -> Fact:
        await add_exports(self.run)
        return Fact("exports_added")

    @job
    async def open_intake(self) -> Fact:
        left = open_intake(self.run)
        if left.pages or left.recheck:
            return Fact("pages_waiting" if left.pages else "update_due")
        return Fact("intake", left.round, left.files, left.identifiers, left.queries)

    @job
    async def add_pages(self) -> Fact:
        await add_pages(self.run)
        return Fact("take_in")

    @job
    async def recheck(self) -> Fact:
        await recheck(self.run)
        return Fact("take_in")

    @job
    async def add_files(self) -> Fact:
        await add_files(self.run)
        return Fact("take_in")

    @job
    async def add_identified(self) -> Fact:
        await add_identified(self.run)
        return Fact("take_in")

    @action
    def open_round(self, round: int, sources: list[str]) -> None:
        self._round = SearchRound(self.run, round, sources)

    @job
    async def ask(self, source: Atom, round: int) -> Fact:
        try:
            await self._round.ask(str(source))
        except SourceFailed:
            return Fact("source_failed", source, round)
        return Fact("finished", source, round)

    @job
    async def look_up_seeds(self, round: int) -> Fact:
        await self._round.look_up_seeds()
        return Fact("finished", Atom("seeds"), round)

    @job
    async def close_round(self, round: int) -> Fact:
        answering = await self._round.close()
        return Fact("closed", round, answering, len(self.run.folder.ledger.load().candidates))

    @action
    def report_gaps(self) -> None:
        self._round.report_gaps()

    @job
    async def look_ahead(self, round: int, best: int) -> Fact:
        if step_taken(self.run, round):  # the run stopped just after it
            return Fact("followed", round)
        ahead = outlook(self.run, round, best)
        return Fact("outlook", round, ahead.steps, ahead.gain, ahead.leads, ahead.requests_left)

    @job
    async def follow_citations(self, round: int, best: int) -> Fact:
        try:
            await follow_citations(self.run, round, best)
        except SourceFailed as failure:
            return Fact("following_failed", round, str(failure))
        return Fact("followed", round)

    @action
    def report_failure(self, why: str) -> None:
        self.run.warn(UNFOLLOWED + why)

    @action
    def report_spent_budget(self) -> None:
        warn_of_spent_budget(self.run, "not all citations were followed")

    @job
    async def find_passages(self) -> Fact:
        await pursuing.find_passages(consulted(self.run))
        return Fact("passages_found")

    @job
    async def assess(self, part: int, parts: int) -> Fact:
        run = consulted(self.run)
        online = Atom("online" if pursuing.may_fetch(run) else "offline")
        return Fact("need", Atom(pursuing.need_of(run, part)), online, part, parts)

    @job
    async def search_by(self, by: Atom, part: int, parts: int) -> Fact:
        weak = await pursuing.search(consulted(self.run), part, by)
        return Fact("searched", by, Atom("weak" if weak else "strong"), part, parts)

    @action
    def do_without(self, part: int, why: str) -> None:
        pursuing.do_without(consulted(self.run), part, why)
