"""What a paper offers to be claimed: the input of both ways of writing claims."""

from collections.abc import Sequence

from pydantic import BaseModel

from ..evidence.sentences import Sentence
from .models import Claim, ClaimKind, Profile


class Candidate(BaseModel):
    """One sentence, with any neighbour that it needs in order to be read rightly."""

    kind: ClaimKind
    sentences: list[int]  # adjoining, in order
    score: float  # comparable within a kind
    sure: bool  # good enough to be claimed with no model or person to judge it
    on_question: bool = False
    figure: str | None = None


class PaperEvidence(BaseModel):
    paper: str
    title: str
    question: str
    sentences: list[Sentence] = []  # those that the candidates are made of, in the paper's order
    candidates: list[Candidate] = []  # within a kind, the best comes first
    acronyms: dict[str, str] = {}  # those that the paper defines and the question does not use
    profile: Profile | None = None

    def ranked(self, kind: ClaimKind) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.kind == kind]

    def cited(self, numbers: Sequence[int]) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.number in numbers]

    def quote(self, numbers: Sequence[int]) -> str:
        return " ".join(sentence.text for sentence in self.cited(numbers))

    def claim(self, candidate: Candidate, number: int, text: str) -> Claim:
        first = self.cited(candidate.sentences)[0]
        return Claim(
            id=f"{self.paper}-{number}",
            paper=self.paper,
            kind=candidate.kind,
            text=text,
            quote=self.quote(candidate.sentences),
            page=first.page,
            section=first.section,
            on_question=candidate.on_question,
            figure=candidate.figure,
        )
