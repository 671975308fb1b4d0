"""A review's claims, looked up and cited in the one way that the report and the JSON results share."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

from ..claims.models import Claim, ClaimKind
from ..sources.models import Paper
from ..text import words
from .blocks import Citation, Line, Quote
from .citations import Citations
from .models import Review, Theme

NOT_FOUND = "not found"  # "not reported" would be a claim about the paper


class Briefing:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.citations = Citations(review.papers)
        self.papers = {paper.id: paper for paper in review.papers}
        self._claims: dict[str, list[Claim]] = defaultdict(list)
        for claim in review.claims:
            self._claims[claim.paper].append(claim)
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

    def on_question(self, paper: str) -> list[Claim]:
        return [claim for claim in self.claims(paper, "finding", "method", "aim") if claim.on_question]

    def addressing(self) -> list[Paper]:
        return [paper for paper in self.discussed if self.on_question(paper.id)]

    def nearest_question(self, most: int) -> list[Claim]:
        """A claim a paper, taken from each group in turn. Main findings stand in if none is on the question."""
        on_question = bool(self.addressing())
        by_theme = []
        for theme in self.themes:
            papers = [self.papers[paper] for paper in theme.papers if not self.papers[paper].retracted]
            papers.sort(key=lambda paper: -paper.relevance_score)
            options = (self.on_question(p.id) if on_question else self.claims(p.id, "finding") for p in papers)
            by_theme.append([claims[0] for claims in options if claims])
        in_turn = [claim for claim in chain.from_iterable(zip_longest(*by_theme)) if claim]
        chosen = sorted(in_turn, key=lambda claim: claim.kind != "finding")[:most]
        order = {paper.id: place for place, paper in enumerate(self.discussed)}
        return sorted(chosen, key=lambda claim: order[claim.paper])

    def cited(self, claim: Claim) -> Line:
        """Only a paper's own words go in quotation marks."""
        label = self.citations.cite(claim) + (", retracted" if self.papers[claim.paper].retracted else "")
        if claim.written_by != "extraction":
            return [claim.text, " ", Citation(label, claim)]
        return [Quote(claim.text if _only_shortened(claim) else claim.quote), " ", Citation(label, claim)]

    def names(self, papers: Sequence[Paper]) -> str:
        return listed([self.citations.name(paper.id) for paper in papers])


def listed(items: Sequence[str]) -> str:
    """'a, b and c'; with commas alone where the items hold an "and" themselves."""
    if len(items) < 2 or any(" and " in item for item in items):
        return ", ".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def _only_shortened(claim: Claim) -> bool:
    quoted = iter(words(claim.quote))
    return all(word in quoted for word in words(claim.text))
