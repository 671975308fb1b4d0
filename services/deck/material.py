"""A review, indexed for making slides from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from ..claims.models import Claim, ClaimKind
from ..claims.showing import as_quoted
from ..text import one_line, stems
from ..writing.citations import Citations
from ..writing.models import PaperFigure, Review, Theme
from .models import Point

Item = TypeVar("Item")

_UNGROUPED = "Other papers"


def in_turn(queues: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first of each, then the second of each, and so on."""
    return (item for turn in zip_longest(*queues) for item in turn if item is not None)


def listed(names: Sequence[str]) -> str:
    """'A, B and C'"""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class Material:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.citations = Citations(review.papers)
        self.papers = {paper.id: paper for paper in review.papers if not paper.off_topic}
        self.off_topic = [paper for paper in review.papers if paper.off_topic]
        self._claims: dict[str, list[Claim]] = defaultdict(list)
        for claim in review.claims:
            if claim.paper in self.papers and one_line(claim.text):
                self._claims[claim.paper].append(claim)
        self.figures: dict[str, list[PaperFigure]] = defaultdict(list)
        for figure in review.figures:
            self.figures[figure.paper].append(figure)
        self._pointers: dict[str, list[Claim]] = defaultdict(list)
        for claim in (*review.claims, *review.alternatives):
            if claim.figure and claim.paper in self.papers:
                self._pointers[claim.paper].append(claim)
        self.method_names = {profile.paper: profile.method_name for profile in review.profiles if profile.method_name}
        self.titles: dict[str, str | None] = {}  # by claim, as far as they have been worked out
        self.themes = self._themes()
        self.theme_of = {paper: theme.name for theme in self.themes for paper in theme.papers}

    def _themes(self) -> list[Theme]:
        """Every paper that has something to show, once, the oldest of each theme first."""
        waiting, themes = dict.fromkeys(self._claims), []
        rest = Theme(name=_UNGROUPED if self.review.themes else "", papers=list(waiting))
        for theme in [*self.review.themes, rest]:
            members = [paper for paper in dict.fromkeys(theme.papers) if paper in waiting]
            for paper in members:
                del waiting[paper]
            if members:
                members.sort(key=lambda paper: self.papers[paper].year or 9999)
                themes.append(theme.model_copy(update={"name": one_line(theme.name), "papers": members}))
        return themes

    def claims(self, paper: str, *kinds: ClaimKind) -> list[Claim]:
        """Kind by kind, the best first, with those that speak to the question ahead of the rest."""
        own = self._claims.get(paper, [])
        return [c for kind in kinds for c in sorted(own, key=lambda claim: not claim.on_question) if c.kind == kind]

    def place(self, claim: Claim) -> int:
        """Among its paper's claims of its kind, from 0."""
        alike = [other.id for other in self._claims.get(claim.paper, []) if other.kind == claim.kind]
        return alike.index(claim.id) if claim.id in alike else len(alike)

    def subject(self, paper: str) -> set[str]:
        """The stems of its title and of its method's name."""
        return set(stems(f"{self.papers[paper].title} {self.method_names.get(paper, '')}"))

    def pointers(self, paper: str) -> list[Claim]:
        """Its checked sentences, runners-up too, that point to a figure or table."""
        return self._pointers.get(paper, [])

    def on_question(self, paper: str) -> bool:
        return any(claim.on_question for claim in self._claims.get(paper, []))

    def by_priority(self) -> list[str]:
        """The order in which papers get a slide: the themes take turns, each with its most relevant paper first."""

        def standing(paper: str) -> tuple[bool, float]:
            return not self.on_question(paper), -self.papers[paper].relevance_score

        turns = in_turn(sorted(theme.papers, key=standing) for theme in self.themes)
        return sorted(turns, key=lambda paper: not self.on_question(paper))

    def point(self, claim: Claim, lead: str = "") -> Point:
        return Point(
            text=one_line(claim.text if claim.written_by != "extraction" else as_quoted(claim)),
            lead=lead,
            source=self.citations.cite(claim),
            quoted=claim.written_by == "extraction",
            claim=claim.id,
        )

    def notes(self, say: str, claims: Sequence[Claim] = (), asides: Sequence[str] = ()) -> str:
        """Speaker notes: what to say, then the quotes behind it."""
        quotes = "\n".join(f"“{one_line(claim.quote)}” ({self.citations.cite(claim)})" for claim in claims)
        return "\n\n".join(filter(None, [f"Say: {say}", *asides, quotes and f"Word for word:\n{quotes}"]))
