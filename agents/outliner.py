"""Outliner: the deck's story and layouts."""

from ..services.stages.outlining import propose_outline
from .base import PlanAgent, job
from .terms import Fact


class Outliner(PlanAgent):
    role = "outliner"

    @job
    async def propose(self) -> Fact:
        await propose_outline(self.run)
        return Fact("proposed")
