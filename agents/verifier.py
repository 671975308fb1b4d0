"""Verifier: screens papers, checks every claim against its page, and criticises the synthesis."""

from collections.abc import Iterable

from ..services.stages import charting, replying
from ..services.stages.claiming import check_paper
from ..services.stages.consulting import consulted
from ..services.stages.editing import check_edits
from ..services.stages.following import can_follow
from ..services.stages.screening import screen, settle_papers
from ..services.stages.synthesizing import criticize_draft
from ..services.steering.admitting import admit
from ..services.steering.findings import check_wordings
from ..services.steering.papers import steer_papers
from ..services.steering.taking_in import intake_in_hand
from .base import PlanAgent, job
from .terms import Atom, Fact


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
        return Fact("steered", Atom(steer_papers(self.run)))

    @job
    async def admit(self) -> Fact:
        return Fact("admitted", Atom(intake_in_hand(self.run).asked_at), await admit(self.run))

    @job
    async def check_wordings(self) -> Fact:
        return Fact("wordings_judged", await check_wordings(self.run))

    @job
    async def settle(self) -> Fact:
        screened = settle_papers(self.run)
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

    @job
    async def check_quotes(self) -> Fact:
        return Fact("quotes_judged", replying.check_quotes(consulted(self.run)))

    @job
    async def check_answer(self) -> Fact:
        return Fact("answer_judged", *await replying.check_wording(consulted(self.run)))

    @job
    async def check_chart(self) -> Fact:
        await charting.check_chart(consulted(self.run))
        return Fact("chart_judged")
