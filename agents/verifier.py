"""Verifier: screens papers, checks every claim against its page, and criticises the synthesis."""

from collections.abc import Iterable

from ..services.stages.claiming import check_paper
from ..services.stages.editing import check_edits
from ..services.stages.following import can_follow
from ..services.stages.screening import apply_paper_decision, screen
from ..services.stages.synthesizing import criticize_draft
from .base import PlanAgent, job
from .terms import Fact


class Verifier(PlanAgent):
    role = "verifier"

    def beliefs(self) -> Iterable[Fact]:
        yield from super().beliefs()
        if can_follow(self.run):
            yield Fact("citations_at_hand")

    @job
    async def screen(self, round: int, sources_answering: int) -> Fact:
        screened = await screen(self.run)
        new = sum(candidate.round == round for candidate in self.run.folder.ledger.load().candidates)
        return Fact("screened", round, sources_answering, new, screened.relevant)

    @job
    async def count_chosen(self) -> Fact:
        return Fact("chosen", len(self.run.folder.ledger.load().chosen()))

    @job
    async def apply_decision(self) -> Fact:
        screened = apply_paper_decision(self.run)
        return Fact("settled", screened.chosen, screened.promising)

    @job
    async def check(self, paper: str) -> Fact:
        return Fact("verdict", paper, *await check_paper(self.run, paper))

    @job
    async def criticize(self, round: int) -> Fact:
        return Fact("criticized", round, await criticize_draft(self.run, round))

    @job
    async def check_edits(self) -> Fact:
        return Fact("edits_judged", await check_edits(self.run))
