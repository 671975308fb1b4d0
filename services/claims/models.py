"""A claim: something a paper says, with the words and the page on which it says it."""

from typing import Literal

from pydantic import BaseModel

ClaimKind = Literal["aim", "method", "finding", "limit", "future_work"]
Writer = Literal["extraction", "model"]


class Claim(BaseModel):
    id: str  # "<paper>-<n>"
    paper: str
    kind: ClaimKind
    text: str
    quote: str  # verbatim, copied by code
    page: int | None  # where the quote starts; None if the source has no pages
    section: str
    written_by: Writer = "extraction"
    on_question: bool = False  # it speaks to the user's question, not just to the paper's own subject
    figure: str | None = None  # the label of the figure or table that the quote itself points to


class PaperClaims(BaseModel):
    """One paper's claims; within a kind, the best comes first."""

    paper: str
    claims: list[Claim] = []
    written_by: Writer = "extraction"


class DroppedClaim(BaseModel):
    claim: Claim
    reason: str
