"""Finding an agent's plan library, following its choices and beliefs, and putting its errors into words."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import agentspeak
from pydantic import BaseModel

from ..services.errors import BadInput, LitdeckError

_PACKAGED = Path(__file__).resolve().parent.parent / "asl"


class ChosenPlan(BaseModel):
    goal: str
    plan: str  # its label; the goal's name if it has none


class ChangedBelief(BaseModel):
    agent: str
    belief: str
    change: Literal["added", "removed"]


def library_of(role: str, overrides: Path | None) -> Path:
    if overrides is not None and not overrides.is_dir():
        raise BadInput(f"LITDECK_PLANS_DIR is {overrides}, which is no folder. Correct it or leave it out.")
    edited = overrides and overrides / f"{role}.asl"
    return edited if edited and edited.is_file() else _PACKAGED / f"{role}.asl"


class _WatchedContext:
    """The interpreter adopts the first plan whose context holds, so a context that holds is a choice made."""

    def __init__(self, plan: Any, on_chosen: Callable[[ChosenPlan], None]) -> None:
        goal = plan.head.functor
        self._choice = ChosenPlan(goal=goal, plan=plan.annotation.functor if plan.annotation else goal)
        self._context = plan.context
        self._on_chosen = on_chosen

    def execute(self, mind: Any, intention: Any) -> Iterator[None]:
        for _ in self._context.execute(mind, intention):
            self._on_chosen(self._choice)
            yield


def watch_choices(mind: Any, on_chosen: Callable[[ChosenPlan], None]) -> None:
    for plans in mind.plans.values():
        for plan in plans:
            plan.context = _WatchedContext(plan, on_chosen)


def watch_beliefs(mind: Any, agent: str, on_changed: Callable[[ChangedBelief], None]) -> None:
    add, remove = mind.add_belief, mind.remove_belief

    def add_belief(term: Any, scope: Any) -> None:
        add(term, scope)
        on_changed(ChangedBelief(agent=agent, belief=str(term.grounded(scope)), change="added"))

    def remove_belief(term: Any, intention: Any) -> bool:
        if found := bool(remove(term, intention)):
            on_changed(ChangedBelief(agent=agent, belief=str(term.grounded(intention.scope)), change="removed"))
        return found

    mind.add_belief, mind.remove_belief = add_belief, remove_belief


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


@contextmanager
def plan_errors(library: Path, kind: type[LitdeckError] = LitdeckError) -> Iterator[None]:
    """agentspeak logs what went wrong and raises only a count; raise the cause and its line instead."""
    collector = _Collector()
    loggers = [agentspeak.runtime.LOGGER, agentspeak.stdlib.LOGGER]
    for logger in loggers:
        logger.handlers, logger.propagate = [collector], False
    try:
        yield
    except (agentspeak.AggregatedError, agentspeak.AslError, UnicodeDecodeError) as error:
        cause = error.__context__ if isinstance(error, agentspeak.AggregatedError) else error
        if isinstance(cause, LitdeckError | OSError):
            raise cause from None
        first = collector.records[0] if collector.records else None
        place = getattr(first, "loc", None)
        line = f", line {place.lineno}" if place else ""
        raise kind(f"A plan failed in {library.name}{line}: {cause or (first and first.getMessage())}.") from error
