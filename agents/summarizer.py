"""Summarizer: draws each paper's claims, and writes the review from those that pass their check."""

from ..services.stages.claiming import Claiming
from ..services.stages.reviewing import write_review
from .base import PlanAgent, action, job
from .team import Team
from .terms import Atom, Fact


class Summarizer(PlanAgent):
    role = "summarizer"

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._work = Claiming(team.run)

    @job
    async def relate(self) -> Fact:
        await self._work.relate()
        return Fact("related", len(self._work.papers()))

    @job
    async def list_papers(self) -> Fact:
        return Fact("papers", self._work.papers())

    @job
    async def look_for_draft(self, paper: str) -> Fact:
        return Fact("drafted", paper, Atom(self._work.drafted_by(paper)))

    @job
    async def extract(self, paper: str) -> Fact:
        await self._work.extract(paper)
        return Fact("drafted", paper, Atom("extraction"))

    @job
    async def word(self, paper: str) -> Fact:
        failure = await self._work.word(paper)
        return Fact("fall_back", paper, failure) if failure else Fact("drafted", paper, Atom("model"))

    @action
    def note_fallback(self, paper: str, why: str) -> None:
        self._work.note_fallback(paper, why)

    @action
    def count_done(self) -> None:
        self._work.settle()

    @job
    async def collect(self) -> Fact:
        return Fact("collected", self._work.collect())

    @job
    async def write_review(self) -> Fact:
        return Fact("written", await write_review(self.run))
