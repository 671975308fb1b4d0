"""Values on their way between Python and AgentSpeak. Text is never parsed, so it cannot become a term."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import agentspeak


class Atom(str):
    """A word of the plans' own vocabulary, as opposed to a string."""


Value: TypeAlias = "str | int | Sequence[Value]"


class Fact:
    """A belief to hold, or a goal to pursue."""

    def __init__(self, name: str, *values: Value) -> None:
        self.name = name
        self.values = values

    def as_term(self) -> Any:
        return agentspeak.Literal(self.name, tuple(map(_to_term, self.values)))


def _to_term(value: Value) -> Any:
    if isinstance(value, Atom):
        return agentspeak.Literal(str(value))
    return value if isinstance(value, str | int) else tuple(map(_to_term, value))


def from_term(term: Any) -> Any:
    if isinstance(term, agentspeak.Literal):
        return Fact(term.functor, *map(from_term, term.args)) if term.args else Atom(term.functor)
    if isinstance(term, tuple):
        return [from_term(item) for item in term]
    return int(term) if isinstance(term, float) and term.is_integer() else term
