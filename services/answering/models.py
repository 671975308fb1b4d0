"""Questions and answers, in the shapes that `ask` reads and prints."""

from pydantic import BaseModel, ConfigDict


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a file's stem may be a number

    question: str
    paper: str | None = None


class Citation(BaseModel):
    paper: str
    page: int | None
    quote: str


class FoundPassage(BaseModel):
    paper: str
    page: int | None
    text: str


class Answer(BaseModel):
    answer: str
    citations: list[Citation] = []  # empty if the papers do not answer
    passages: list[FoundPassage] = []  # best first
