"""A review's claims, looked up and cited in the one way that the report and the JSON results share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..claims.models import Claim, ClaimKind, Profile
from ..claims.showing import as_quoted
from ..sources.models import Paper
from .blocks import Citation, Line, Quote, Span
from .citations import Citations, cautions
from .models import Review, Theme

NOT_FOUND = "not found"  # "not reported" would be a claim about the paper


class Briefing:
    def __init__(self, review: Review, numbers: Mapping[str, int] | None = None) -> None:
        """`numbers` are the papers' places in a numbered reference list."""
        self.review = review
        self._numbers = numbers or {}
        self.citations = Citations(review.papers)
        self.papers = {paper.id: paper for paper in review.papers}
        self._claims: dict[str, list[Claim]] = defaultdict(list)
        for claim in review.claims:
            self._claims[claim.paper].append(claim)
        self._profiles = {profile.paper: profile for profile in review.profiles}
        self._by_id = {claim.id: claim for claim in (*review.alternatives, *review.remarks, *review.claims)}
        self.on_topic = [paper for paper in review.papers if not paper.off_topic]
        self.themes = self._themes()
        self.discussed = [self.papers[paper] for theme in self.themes for paper in theme.papers]

    def _themes(self) -> list[Theme]:
        """The review's groups, holding every on-topic paper with a claim once, and no other paper."""
        waiting = {paper.id: None for paper in self.on_topic if self.claims(paper.id)}
        themes = []
        for theme in self.review.themes:
            if members := [paper for paper in theme.papers if paper in waiting]:
                themes.append(Theme(name=theme.name, papers=members))
                for paper in members:
                    waiting.pop(paper, None)
        return [*themes, Theme(name="Ungrouped papers", papers=list(waiting))] if waiting else themes

    def claims(self, paper: str, *kinds: ClaimKind) -> list[Claim]:
        """Best first within a kind; of every kind if none is given."""
        claims = self._claims.get(paper, [])
        return [claim for kind in kinds for claim in claims if claim.kind == kind] if kinds else claims

    def across_papers(self, kind: ClaimKind) -> list[Claim]:
        return [claim for paper in self.discussed for claim in self.claims(paper.id, kind)]

    def addressing(self) -> list[Paper]:
        """The papers with a claim on the question itself."""
        return [paper for paper in self.discussed if any(claim.on_question for claim in self.claims(paper.id))]

    def cited(self, claim: Claim) -> Line:
        return [worded(claim), *self.sources([claim])]

    def sources(self, claims: Iterable[Claim]) -> Line:
        """' (Mnih et al., 2013, p. 4; Schaul et al., 2015, p. 1)'"""
        alike: dict[str, list[Claim]] = defaultdict(list)
        for claim in claims:
            alike[self.label(claim)].append(claim)
        spans: list[Span] = []
        for label, (first, *more) in alike.items():
            spans += ["; " if spans else " (", Citation(label, first, tuple(more))]
        return [*spans, ")"] if spans else []

    def label(self, claim: Claim) -> str:
        return f"{self.citations.label(claim.paper)}{self.number(claim.paper)}, {self.citations.place(claim)}"

    def number(self, paper: str) -> str:
        return f" [{self._numbers[paper]}]" if paper in self._numbers else ""

    def with_ids(self, ids: Iterable[str]) -> list[Claim]:
        """Those that the review still holds."""
        found = (self._by_id.get(key) for key in dict.fromkeys(ids))
        return [claim for claim in found if claim and claim.paper in self.papers]

    def profile(self, paper: str) -> Profile:
        return self._profiles.get(paper) or Profile(paper=paper)

    def known_as(self, paper: str) -> str:
        """'Karpukhin et al. (2020), DPR'"""
        name = self.profile(paper).method_name
        return self.citations.name(paper) + (f", {name}" if name else "")

    def names(self, papers: Sequence[Paper]) -> str:
        return listed([self.name(paper) for paper in papers])

    def name(self, paper: Paper) -> str:
        """'Roe (2020) (retracted)'"""
        return self.citations.name(paper.id) + "".join(f" ({mark})" for mark in cautions(paper))


def worded(claim: Claim) -> str | Quote:
    """Only a paper's own words go in quotation marks."""
    return Quote(as_quoted(claim)) if claim.written_by == "extraction" else claim.text


def marks(paper: Paper) -> str:
    found = cautions(paper) + ["abstract only"] * (paper.read_from == "abstract") + ["off-topic"] * paper.off_topic
    return "".join(f" ({mark})" for mark in found)


def listed(items: Sequence[str]) -> str:
    """'a, b and c'; with commas alone where the items hold an "and" themselves."""
    if len(items) < 2 or any(" and " in item for item in items):
        return ", ".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"
