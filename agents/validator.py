"""Validator: inspects the rendered deck, and sends its faults back."""

from collections.abc import Iterable
from functools import cached_property

from ..services.deck.viewing import Seen
from ..services.stages.presenting import ask_vision_model, inspect, report_faults
from .base import PlanAgent, action, job
from .terms import Atom, Fact


class Validator(PlanAgent):
    role = "validator"

    def beliefs(self) -> Iterable[Fact]:
        yield from super().beliefs()
        if self.run.vision_model:
            yield Fact("has_vision_model")

    @cached_property
    def _opinions(self) -> dict[bytes, list[Seen]]:
        return {}

    @job
    async def inspect(self, round: int) -> Fact:
        return Fact("inspected", round, [Atom(kind) for kind in await inspect(self.run)])

    @job
    async def look(self, round: int) -> Fact:
        kinds = await ask_vision_model(self.run, self._opinions)
        return Fact("unseen") if kinds is None else Fact("judged", round, [Atom(kind) for kind in kinds])

    @action
    def report_faults(self) -> None:
        report_faults(self.run)
