"""Acquisition: downloads, parses and indexes."""

from ..services.stages.acquiring import Acquiring
from .base import PlanAgent, action, job
from .team import Team
from .terms import Fact


class Acquisition(PlanAgent):
    role = "acquisition"

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._work = Acquiring(team.run)

    async def leave(self) -> None:
        await self._work.close()
        await super().leave()

    @job
    async def read_own_papers(self) -> Fact:
        return Fact("own_papers_read", await self._work.read_own_papers())

    @job
    async def list_chosen(self) -> Fact:
        return Fact("chosen", self._work.chosen())

    @job
    async def look_up(self, paper: str) -> Fact:
        if self._work.has_text(paper):
            return Fact("has_text", paper)
        return Fact("known", paper, self._work.location_count(paper), self._work.has_abstract(paper))

    @job
    async def fetch(self, paper: str, location: int) -> Fact:
        fetched = await self._work.fetch(paper, location)
        return Fact("has_text", paper) if fetched else Fact("fetch_failed", paper, location)

    @action
    def use_abstract(self, paper: str) -> None:
        self._work.use_abstract(paper)

    @action
    def give_up(self, paper: str) -> None:
        self._work.give_up(paper)

    @job
    async def find_replacement(self, paper: str) -> Fact:
        other = self._work.replacement()
        return Fact("replaced", paper, other) if other else Fact("close", paper)

    @job
    async def index(self, paper: str) -> Fact:
        await self._work.index(paper)
        return Fact("close", paper)

    @job
    async def publish(self) -> Fact:
        return Fact("published", self._work.publish())
