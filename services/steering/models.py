"""What has come of the decisions at the papers and findings gates."""

from typing import Literal

from pydantic import BaseModel

from ..checking.models import CheckedClaims
from ..claims.models import Claim
from ..runs.models import Gate, OwnFile

Outcome = Literal["go_on", "ask_again", "take_in"]


class Intake(BaseModel):
    """More papers for a run that has been screened already. It is one round of the search."""

    asked_at: Gate | Literal["growth"]  # the latter for `add` and `update`
    round: int
    search: str = ""
    identifiers: list[str] = []  # DOIs and arXiv ids
    pages: list[str] = []  # web addresses
    files: list[OwnFile] = []
    repeat: bool = False  # every search so far is sent again
    duplicates_before: int = 0  # those after them are the known papers that this round met again
    chosen_before: list[str] = []
    replies: dict[str, list[str]] = {}  # by step, so that one taken twice answers once
    failures: dict[str, list[str]] = {}  # likewise


class Choice(BaseModel):
    """A decision at the findings gate, as far as it was followed. Whole claims, as ids change on a new reading."""

    drop: list[Claim] = []
    keep: list[Claim] = []
    worded: list[Claim] = []  # with the user's text, which has passed its check
    unworded: list[Claim] = []  # back to the text that they had


class Steering(BaseModel):
    answered: int = 0  # how many entries of decisions.json there were when the last was dealt with
    outcome: Outcome = "go_on"
    replies: list[str] = []
    intake: Intake | None = None  # the latest
    choices: list[Choice] | None = None  # None until the findings gate has been answered
    verdicts: CheckedClaims = CheckedClaims()  # on the wordings of the decision in hand
    warnings_before_writing: int | None = None  # the later ones are about a review that reopening replaces
