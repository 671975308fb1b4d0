"""Retrieval: gathers candidates from the sources and from the user's own papers."""

from collections.abc import Iterable

from ..services.sources.failures import LookUpFailed, SourceFailed
from ..services.stages.searching import add_own_papers, confirm_own_papers, search_source
from .base import PlanAgent, action, job
from .terms import Atom, Fact


class Retrieval(PlanAgent):
    role = "retrieval"

    def beliefs(self) -> Iterable[Fact]:
        yield from super().beliefs()
        if self.run.manifest.inputs and not self.run.folder.ledger.load().own_added:
            yield Fact("own_papers_waiting")

    @job
    async def confirm_own_papers(self) -> Fact:
        try:
            await confirm_own_papers(self.run)
        except LookUpFailed as failure:
            return Fact("confirming_failed", str(failure))
        return Fact("take_own")

    @action
    def report_unconfirmed(self, why: str) -> None:
        self.run.warn(f"Not all of your papers could be confirmed, or checked for retraction. {why}")

    @action
    def add_own_papers(self) -> None:
        add_own_papers(self.run)

    @job
    async def ask(self, source: Atom, round: int) -> Fact:
        try:
            await search_source(self.run, source, round)
        except SourceFailed as failure:
            return Fact("source_failed", source, round, len(self.run.folder.ledger.load().candidates), str(failure))
        return Fact("answered", source, round)

    @action
    def report_failure(self, why: str) -> None:
        self.run.warn(f"The search is incomplete. {why}")
