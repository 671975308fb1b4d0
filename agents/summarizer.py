"""Summarizer: draws each paper's claims, and writes the review and its synthesis from those that pass."""

from ..services.language.models import ModelFailed
from ..services.stages import charting, pursuing, replying
from ..services.stages.claiming import Claiming
from ..services.stages.consulting import consulted
from ..services.stages.reviewing import write_review
from ..services.stages.synthesizing import Synthesizing
from ..services.steering.findings import group_for_gate, steer_findings, wordings_to_check
from .base import PlanAgent, action, job
from .team import Team
from .terms import Atom, Fact


class Summarizer(PlanAgent):
    role = "summarizer"

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._work = Claiming(team.run)
        self._synthesis = Synthesizing(team.run)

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
    async def group(self) -> Fact:
        await group_for_gate(self.run)
        return Fact("ask")

    @job
    async def count_wordings(self) -> Fact:
        return Fact("reworded", len(wordings_to_check(self.run)))

    @job
    async def apply_decision(self) -> Fact:
        return Fact("steered", Atom(steer_findings(self.run)))

    @job
    async def write_review(self) -> Fact:
        return Fact("written", await write_review(self.run))

    @job
    async def count_papers(self) -> Fact:
        return Fact("to_synthesize", self._synthesis.papers())

    @job
    async def draft_synthesis(self) -> Fact:
        failure = await self._synthesis.draft()
        return Fact("keep_briefing", failure) if failure else Fact("submit", 1)

    @job
    async def mend(self, round: int, most_fixes: int) -> Fact:
        await self._synthesis.mend(most_fixes)
        return Fact("submit", round + 1)

    @job
    async def weigh(self) -> Fact:
        return Fact("weighed", *self._synthesis.weigh())

    @job
    async def adopt(self) -> Fact:
        self._synthesis.adopt()
        return Fact("hand_over")

    @action
    def note_briefing(self, why: str) -> None:
        self._synthesis.keep_briefing(why)

    @job
    async def summarise_paper(self, part: int, parts: int) -> Fact:
        pursuing.summarise(consulted(self.run), part)
        return Fact("digested", part, parts)

    @job
    async def compare_papers(self, part: int, parts: int) -> Fact:
        await pursuing.compare(consulted(self.run), part)
        return Fact("digested", part, parts)

    @job
    async def word_answer(self) -> Fact:
        try:
            return Fact("answer_worded", await replying.word_answer(consulted(self.run)))
        except ModelFailed as failure:
            return Fact("quote_instead", str(failure))

    @action
    def note_quoting(self, why: str) -> None:
        self.run.warn(f"This answer is in the papers' own words, as the model's could not be used: {why.rstrip('.')}.")

    @job
    async def answer_in(self, form: Atom) -> Fact:
        forms = {"words": replying.answer_in_words, "quotes": replying.answer_in_quotes, "nothing": replying.decline}
        forms[form](consulted(self.run))
        return Fact("answered")

    @job
    async def chart(self, use: Atom) -> Fact:
        await charting.chart(consulted(self.run), use)
        return Fact("charted")

    @job
    async def refine_chart(self) -> Fact:
        await charting.refine_chart(consulted(self.run))
        return Fact("submit_chart")
