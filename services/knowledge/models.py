"""A reading plan, the trace of a concept, and open problems. `paper` is always an id in research.json."""

from typing import Literal, TypeVar

from pydantic import BaseModel

Use = Literal["proposes", "uses", "reports", "faults", "mentions"]


class Excerpt(BaseModel):
    paper: str
    page: int | None
    section: str = ""
    quote: str  # verbatim, copied by code
    citation: str = ""  # "Mnih et al., 2013, p. 4", with any caution


class SectionToRead(BaseModel):
    heading: str
    page: int | None = None


class Step(BaseModel):
    paper: str
    title: str
    why: str
    label: str = ""  # "Mnih et al., 2013", with any caution
    name: str | None = None  # of its method
    needs: list[str] = []  # the earlier steps that it builds on
    sections: list[SectionToRead] = []
    built_on: Excerpt | None = None  # the sentence in which a later paper builds on it
    goal: bool = False  # the target, or one of the main papers on the topic


class LeftOut(BaseModel):
    paper: str
    title: str
    why: str
    known: bool = False


class MissingWork(BaseModel):
    title: str
    reference: str  # as one of the papers prints it
    cited_by: list[str]
    mentions: int = 0


class ReadingPlan(BaseModel):
    target: str  # as the user gave it
    target_paper: str | None = None  # None for a topic
    known: str = ""
    steps: list[Step] = []  # in reading order, the target last
    left_out: list[LeftOut] = []
    missing: list[MissingWork] = []
    unmatched: list[str] = []  # what the user knows that names no paper of the run
    notes: list[str] = []


class ConceptUse(Excerpt):
    title: str
    year: int | None
    how: Use
    mentions: int  # sentences


class ConceptTrace(BaseModel):
    concept: str
    also_as: list[str] = []  # its short or long forms, as the papers define them
    first: Excerpt | None = None  # its first mention in the earliest paper
    uses: list[ConceptUse] = []  # one for each paper, by date
    absent_from: list[str] = []
    notes: list[str] = []


class Statement(Excerpt):
    kind: Literal["limit", "future_work"]
    year: int | None


class OpenProblem(BaseModel):
    name: str | None = None  # of a problem that is stated more than once
    papers: list[str]
    statements: list[Statement]
    taken_up: list[Excerpt] = []  # what later papers say of their own work on it: a lead, not a verdict


class Gaps(BaseModel):
    problems: list[OpenProblem] = []  # those that most papers raise come first
    none_found_in: list[str] = []
    grouped_by: Literal["words", "model"] = "words"
    notes: list[str] = []


Result = TypeVar("Result", ReadingPlan, ConceptTrace, Gaps)
