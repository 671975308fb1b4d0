"""What a user asks of a finished review, and what comes back."""

from typing import Literal

from pydantic import BaseModel

from ..knowledge.models import ConceptTrace, Gaps, ReadingPlan
from .models import Answer

Use = Literal["ask", "plan", "trace", "gaps", "search", "note"]

LONGEST_REQUEST = 2000  # characters
LONGEST_NOTE = 20_000


class Request(BaseModel):
    text: str = ""  # a question, a plan's target, a concept or a note; with no `use`, any of them in a sentence
    use: Use | None = None  # None: QueryUnderstanding routes it
    known: str = ""  # for a plan: what the user knows already
    paper: str | None = None  # ask or search this paper alone
    offline: bool = False


class Reply(BaseModel):
    """`answer` serves ask, search (its passages) and note (a confirmation)."""

    use: Use
    answer: Answer | None = None
    plan: ReadingPlan | None = None
    trace: ConceptTrace | None = None
    gaps: Gaps | None = None
