"""Renderer: writes the report and the deck, with no model."""

import asyncio
from collections.abc import Awaitable, Iterable

from ..services.deck.models import Remedy
from ..services.deck.office import find_office
from ..services.stages.outlining import settle_outline
from ..services.stages.presenting import convert_deck, draw_deck, fit_to_template, repair_outline
from ..services.stages.reporting import write_reports
from .base import PlanAgent, action, job
from .team import Team
from .terms import Fact


class Renderer(PlanAgent):
    role = "renderer"

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._reporting = asyncio.Lock()

    async def _beside_reports(self, work: Awaitable[None]) -> None:
        """A deck that cannot be drawn ends the run, but only once the reports are written."""
        try:
            await work
        except Exception:
            async with self._reporting:
                raise

    def beliefs(self) -> Iterable[Fact]:
        yield from super().beliefs()
        if find_office():
            yield Fact("has_libreoffice")
        if self.run.options.template:
            yield Fact("has_template")

    @job
    async def write_reports(self) -> Fact:
        async with self._reporting:
            await write_reports(self.run)
        return Fact("reported")

    @action
    def take_approved_outline(self) -> None:
        settle_outline(self.run)

    @job
    async def fit_to_template(self) -> Fact:
        await self._beside_reports(fit_to_template(self.run))
        return Fact("fitted")

    @job
    async def draw(self, round: int) -> Fact:
        await self._beside_reports(draw_deck(self.run))
        return Fact("drawn", round)

    @job
    async def convert(self, round: int) -> Fact:
        await convert_deck(self.run)
        return Fact("rendered", round)

    @job
    async def mend(self, round: int, remedies: list[Remedy]) -> Fact:
        await repair_outline(self.run, remedies)
        return Fact("mended", round)
