"""Acquisition: downloads, parses and indexes."""

from collections.abc import Iterable

from ..services.growth.models import names_papers
from ..services.sources.openalex import key_of
from ..services.stages import pursuing
from ..services.stages.acquiring import Acquiring
from ..services.stages.consulting import consulted
from .base import PlanAgent, action, job
from .team import Team
from .terms import Atom, Fact


class Acquisition(PlanAgent):
    role = "acquisition"

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._work = Acquiring(team.run)

    def beliefs(self) -> Iterable[Fact]:
        yield from super().beliefs()
        if named := names_papers(self.run.folder):
            yield Fact("papers_named")
        if (self.run.options.sources or named) and key_of(self.run.settings):
            yield Fact("has_key")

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
        return Fact(
            "get", paper, [Atom(route) for route in self._work.untried_routes(paper)], self._work.has_abstract(paper)
        )

    @job
    async def fetch(self, paper: str, route: Atom) -> Fact:
        if await self._work.fetch(paper, route):
            return Fact("has_text", paper)
        return Fact("route_failed", paper, route) if route in self._work.closed_routes else Fact("fetch_failed", paper)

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

    @job
    async def fetch_missing(self, part: int, parts: int) -> Fact:
        await pursuing.fetch(consulted(self.run), part)
        return Fact("fetch_over", part, parts)
