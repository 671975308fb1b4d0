"""What a check is given, and what it finds."""

from typing import Literal

from pydantic import BaseModel

from ..claims.models import Claim, DroppedClaim

Verdict = Literal["supported", "refuted", "not_enough_info"]


class Check(BaseModel):
    verdict: Verdict
    reason: str
    needs_judge: bool = False  # the rules found no fault, and could not establish the claim either

    @property
    def supported(self) -> bool:
        return self.verdict == "supported"


class Context(BaseModel):
    """What is known of the paper that a quote comes from."""

    title: str = ""
    authors: list[str] = []  # names that may stand for "we": "Schaul et al."
    methods: list[str] = []  # names that may stand for "our method"
    acronyms: dict[str, str] = {}  # "DPR": "Dense Passage Retriever"
    year: int | None = None


class Pair(BaseModel):
    claim: str
    evidence: str


class CheckedClaims(BaseModel):
    passed: list[Claim] = []
    dropped: list[DroppedClaim] = []
