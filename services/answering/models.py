"""Questions and answers, in the shapes that `ask` reads and prints."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Tool = Literal[
    "route", "follow_up", "split", "search_by_meaning", "search_by_keyword", "summarise", "compare", "fetch", "word",
    "check", "note",
]  # fmt: skip


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a file's stem may be a number

    question: str
    paper: str | None = None


class Citation(BaseModel):
    paper: str
    page: int | None
    quote: str
    label: str = Field(default="", exclude_if=lambda label: not label)  # "Mnih et al., 2013, p. 4", with its marks


class FoundPassage(BaseModel):
    paper: str
    page: int | None
    text: str
    label: str = Field(default="", exclude_if=lambda label: not label)


class Step(BaseModel):
    """One thing that was done on the way to an answer."""

    tool: Tool
    text: str  # a whole sentence, for people

    def describe(self) -> str:
        return self.text

    def __str__(self) -> str:
        return self.text


class Answer(BaseModel):
    answer: str
    citations: list[Citation] = []  # empty if the papers do not answer
    passages: list[FoundPassage] = []  # best first
    steps: list[Step] = Field(default=[], exclude_if=lambda steps: not steps)
