"""Outliner: the deck's story and layouts, and the user's edits to them."""

from ..services.stages.editing import apply_edits, count_unclear_feedback, interpret_feedback, mark_edits
from ..services.stages.outlining import propose_outline
from .base import PlanAgent, job
from .terms import Atom, Fact


class Outliner(PlanAgent):
    role = "outliner"

    @job
    async def propose(self) -> Fact:
        await propose_outline(self.run)
        return Fact("proposed")

    @job
    async def read_feedback(self) -> Fact:
        return Fact("feedback_read", await count_unclear_feedback(self.run))

    @job
    async def interpret_feedback(self) -> Fact:
        await interpret_feedback(self.run)
        return Fact("feedback_interpreted")

    @job
    async def apply_edits(self) -> Fact:
        return Fact("applied", await apply_edits(self.run))

    @job
    async def mark_edits(self) -> Fact:
        return Fact("revised", Atom("needs_look" if await mark_edits(self.run) else "as_asked"))
