"""A claim: something a paper says, with the words and the page on which it says it."""

from typing import Literal

from pydantic import BaseModel

ClaimKind = Literal["aim", "method", "finding", "limit", "future_work"]
AnyKind = ClaimKind | Literal["remark"]  # a remark is what a paper says about an earlier one
Writer = Literal["extraction", "model", "user"]


class Claim(BaseModel):
    id: str  # "<paper>-<n>"
    paper: str
    kind: AnyKind
    text: str
    quote: str  # verbatim, copied by code
    page: int | None  # where the quote starts; None if the source has no pages
    section: str
    written_by: Writer = "extraction"
    on_question: bool = False  # it speaks to the user's question, not just to the paper's own subject
    figure: str | None = None  # the label of the figure or table that the quote, or the sentence before it, points to
    about: str | None = None  # the paper that a remark is about


class PaperClaims(BaseModel):
    """One paper's claims; within a kind, the best comes first."""

    paper: str
    claims: list[Claim] = []
    written_by: Writer = "extraction"


class Detail(BaseModel):
    """A cell of the comparison table."""

    text: str
    source: Claim  # holds the page and the quote


class Profile(BaseModel):
    """A paper in brief. None means "not found", never "not reported"."""

    paper: str
    method_name: str | None = None
    design: Detail | None = None
    data: Detail | None = None  # the data or population, with its size
    result: Detail | None = None


class Extras(BaseModel):
    """What is drawn from a paper beside its claims, whoever words those."""

    alternatives: list[Claim] = []  # the runners-up; within a kind, the best comes first
    remarks: list[Claim] = []
    profile: Profile | None = None
    replaced: int = 0  # a model's wordings that failed their check, and gave way to the paper's sentence


class Cites(BaseModel):
    paper: str
    cited: str


class Relations(BaseModel):
    """What takes all of a run's papers to find out. The remarks are not checked yet."""

    names: dict[str, str] = {}  # of methods, by paper
    cites: list[Cites] = []
    remarks: list[Claim] = []


class DroppedClaim(BaseModel):
    claim: Claim
    reason: str
