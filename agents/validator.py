"""Validator: inspects the rendered deck, and sends its faults back."""

from ..services.stages.presenting import inspect, report_faults
from .base import PlanAgent, action, job
from .terms import Atom, Fact


class Validator(PlanAgent):
    role = "validator"

    @job
    async def inspect(self, round: int) -> Fact:
        return Fact("inspected", round, [Atom(kind) for kind in await inspect(self.run)])

    @action
    def report_faults(self) -> None:
        report_faults(self.run)
