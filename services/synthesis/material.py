"""The claims on which a synthesis may rest, under the short names by which the model knows them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from pydantic import BaseModel, Field

from ..claims.models import AnyKind, Claim
from ..language.budget import size_of
from ..writing.models import Review

_LONGEST_QUESTION = 400
_LONGEST_TITLE = 120


class ShownClaim(BaseModel):
    id: str
    kind: AnyKind
    about: str | None = Field(default=None, exclude_if=lambda about: about is None)
    text: str


class ShownPaper(BaseModel):
    paper: str
    title: str
    method: str | None = Field(default=None, exclude_if=lambda method: method is None)
    claims: list[ShownClaim] = []


class Shown(BaseModel):
    question: str
    papers: list[ShownPaper] = []  # oldest first


class Material:
    """Off-topic and retracted papers are no part of it."""

    def __init__(self, review: Review) -> None:
        self.question = review.understanding.question[:_LONGEST_QUESTION]
        cited = {claim.paper for claim in review.claims}
        usable = [paper for paper in review.papers if paper.id in cited and not (paper.off_topic or paper.retracted)]
        self.papers = {paper.id: paper for paper in sorted(usable, key=lambda paper: (paper.year or 0, paper.id))}
        self.paper_aliases = {paper: f"p{number}" for number, paper in enumerate(self.papers, 1)}
        self.methods = {profile.paper: profile.method_name for profile in review.profiles}
        self._of_paper: dict[str, list[Claim]] = defaultdict(list)
        for claim in [*review.claims, *review.remarks]:
            self._of_paper[claim.paper].append(claim)
        in_order = (claim for paper in self.papers for claim in self._of_paper[paper])
        self.claims = {f"c{number}": claim for number, claim in enumerate(in_order, 1)}
        self._aliases = {claim.id: alias for alias, claim in self.claims.items()}

    def cited(self, aliases: Iterable[str]) -> list[Claim]:
        return [self.claims[alias] for alias in aliases if alias in self.claims]

    def alias(self, claim: Claim) -> str:
        return self._aliases[claim.id]

    def ranked(self, *kinds: AnyKind) -> list[list[Claim]]:
        """Each paper's claims of these kinds, best first: the first two kinds on the question, then kind by kind."""

        def rank(claim: Claim) -> tuple[bool, int]:
            return not (claim.on_question and claim.kind in kinds[:2]), kinds.index(claim.kind)

        papers = sorted(self.papers.values(), key=lambda paper: -paper.relevance_score)
        ranked = (sorted((c for c in self._of_paper[paper.id] if c.kind in kinds), key=rank) for paper in papers)
        return [claims for claims in ranked if claims]

    def show(self, claims: Sequence[Claim]) -> list[ShownPaper]:
        shown: dict[str, ShownPaper] = {}
        for claim in sorted(claims, key=lambda claim: int(self.alias(claim)[1:])):
            shown.setdefault(claim.paper, self._heading(claim.paper)).claims.append(self._shown(claim))
        return list(shown.values())

    def size(self, claim: Claim, with_heading: bool = True) -> int:
        return size_of(self._shown(claim)) + (size_of(self._heading(claim.paper)) if with_heading else 0)

    def fitting(self, claims: Iterable[Claim], room: int) -> list[Claim]:
        """As many as fit, the earlier first."""
        kept: dict[str, Claim] = {}
        papers: set[str] = set()
        for claim in claims:
            if claim.id not in kept and (size := self.size(claim, claim.paper not in papers)) <= room:
                kept[claim.id] = claim
                papers.add(claim.paper)
                room -= size
        return list(kept.values())

    def title(self, paper: str) -> str:
        return self.papers[paper].title[:_LONGEST_TITLE]

    def _heading(self, paper: str) -> ShownPaper:
        return ShownPaper(paper=self.paper_aliases[paper], title=self.title(paper), method=self.methods.get(paper))

    def _shown(self, claim: Claim) -> ShownClaim:
        about = self.paper_aliases.get(claim.about or "")
        return ShownClaim(id=self.alias(claim), kind=claim.kind, about=about, text=claim.text)


def in_turn(lists: Iterable[Sequence[Claim]]) -> list[Claim]:
    """Every list's first, then every list's second, and so on."""
    return [claim for claim in chain.from_iterable(zip_longest(*lists)) if claim]


def papers_of(claims: Iterable[Claim]) -> list[str]:
    return list(dict.fromkeys(claim.paper for claim in claims))
