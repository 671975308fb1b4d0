"""What model calls have cost, and whether the next one may be sent."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, FiniteFloat, ValidationError

from ..errors import BudgetSpent

_WITHOUT_A_RUN = "Raise --budget or LITDECK_BUDGET, as to {budget}, and ask again."


class _Line(BaseModel):
    usd: FiniteFloat  # a call's worst case before it is sent, and the correction once it has ended


@dataclass
class Charge:
    usd: float = 0.0


class Purse:
    """`spent` holds the worst case of each call that has not ended, and so of any that a kill left unknown.

    `at_least` is spending that is known from elsewhere, should the ledger lack it. In `way_out`, {budget} stands for a
    larger budget.
    """

    def __init__(
        self, budget: float | None, ledger: Path | None = None, at_least: float = 0.0, way_out: str = _WITHOUT_A_RUN
    ) -> None:
        self.budget = budget
        self._ledger = ledger
        self._way_out = way_out
        written = _total(ledger) if ledger else 0.0
        self.spent = max(written, at_least)
        self._unwritten = self.spent - written
        self._in_flight = 0
        self._queue = asyncio.Lock()
        self._ended = asyncio.Event()
        self._refusal: str | None = None

    def reopen(self) -> None:
        """After a refusal even a cheap call is refused, until this."""
        self._refusal = None

    @asynccontextmanager
    async def reserved(self, worst: float) -> AsyncIterator[Charge]:
        """Raises BudgetSpent, but only once no call is in flight. Set the charge to what the call cost."""
        async with self._queue:
            while self._in_flight and not self._covers(worst):
                self._ended.clear()
                await self._ended.wait()
            if not self._refusal and not self._covers(worst):
                self._refusal = self._explain(worst)
            if self._refusal:
                raise BudgetSpent(self._refusal)
            self._write(worst)
            self.spent += worst
            self._in_flight += 1
        charge = Charge()
        try:
            yield charge
        finally:
            self.spent += charge.usd - worst
            self._in_flight -= 1
            self._ended.set()
            with suppress(OSError):  # the worst case then stands, which is safe
                self._write(charge.usd - worst)

    def _covers(self, worst: float) -> bool:
        return self.budget is None or not worst or self.spent + worst <= self.budget

    def _explain(self, worst: float) -> str:
        budget = self.budget or 0
        larger = math.ceil(max(budget, self.spent + worst) * 200) / 100
        return (
            f"Stopped before passing the budget of {dollars(budget)}: {dollars(self.spent)} is spent, and the next "
            f"model call could cost up to {dollars(worst)}. " + self._way_out.replace("{budget}", f"{larger:.2f}")
        )

    def _write(self, usd: float) -> None:
        if self._ledger and usd:
            self._ledger.parent.mkdir(parents=True, exist_ok=True)
            with self._ledger.open("a", encoding="utf-8") as file:  # the break comes first, to end a torn line
                file.write("\n" + _Line(usd=usd + self._unwritten).model_dump_json())
            self._unwritten = 0.0


def dollars(usd: float) -> str:
    whole, _, fraction = f"{max(usd, 0):,.{4 if usd >= 0.01 else 6}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0').ljust(2, '0')}"


def _total(ledger: Path) -> float:
    total = 0.0
    with suppress(FileNotFoundError), ledger.open("rb") as lines:
        for line in lines:
            with suppress(ValidationError):
                total += _Line.model_validate_json(line).usd
    return total
