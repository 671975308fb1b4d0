"""A synthesis on its way between the writer and the critic."""

from typing import Literal

from pydantic import BaseModel

# In the order in which they earn one of a round's few fixes.
Role = Literal[
    "answer", "headline", "conflict", "side", "conclusion", "problem", "name", "point", "agreement", "limit", "gap"
]
Aspect = Literal["fidelity", "relevance", "substance", "structure"]

MOST_CITED = 6
_MOST_WORDS: dict[Role, int] = {"answer": 20, "headline": 16, "conflict": 16, "name": 5, "problem": 16}
_USUAL_WORDS = 18


def most_words(role: Role) -> int:
    return _MOST_WORDS.get(role, _USUAL_WORDS)


class Fault(BaseModel):
    aspect: Aspect
    reason: str


class Sentence(BaseModel):
    role: Role
    group: int = 0  # the theme or the conflict that it belongs to, from 1
    text: str
    claims: list[str]  # aliases as the model wrote them, so perhaps unknown ones
    supported: bool = False  # this wording has passed the rules and the judge
    read: bool = False  # the critic has seen this wording
    fault: Fault | None = None
    given_up: bool = False  # the writer left it as it was, so the next round's fixes go to others

    @property
    def stands(self) -> bool:
        return self.supported and self.fault is None


class Draft(BaseModel):
    sentences: list[Sentence] = []
    homes: dict[str, int] = {}  # the theme in which the model put each paper
    withdrawn: int = 0  # by the writer, who could not mend them
