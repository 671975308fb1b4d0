"""A synthesis's statements on slides: their citations, their evidence, and the notes that go with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..claims.models import Claim
from ..text import counted, one_line
from ..writing.models import Statement
from .composing import suits, suits_title
from .drafting import BODY_SIZE, MOST_WORDS, filled, fits, papers_of, quote_row, source_doubts, word_count
from .material import Material, in_turn
from .models import Choices, Headline, Point, Slide, SlideKind, Table, Visual

_MOST_CITED, _MOST_ROWS, _MOST_QUOTES = 4, 4, 3


@dataclass(frozen=True)
class Backed:
    """A statement with its claims, one from each paper first."""

    text: str
    claims: list[Claim]

    @property
    def cited(self) -> list[Claim]:
        return self.claims[: min(len(papers_of(self.claims)), _MOST_CITED)]

    @property
    def weight(self) -> str:
        return counted(len(papers_of(self.claims)), "paper")

    @property
    def title(self) -> str | None:
        """The statement as a title, if it fits."""
        text = self.text if self.text.endswith("et al.") else self.text.removesuffix(".")
        return text if suits_title(text, squeezed=True) else None


class Statements:
    def __init__(self, material: Material) -> None:
        self.material = material
        review = material.review
        every = (*review.alternatives, *review.remarks, *review.claims)
        self._claims = {claim.id: claim for claim in every if claim.paper in material.papers}

    def backed(self, *statements: Statement | None) -> list[Backed]:
        """Those that still have a claim in the review."""
        found = []
        for statement in filter(None, statements):
            by_paper: dict[str, list[Claim]] = {}
            for claim in filter(None, map(self._claims.get, dict.fromkeys(statement.claims))):
                by_paper.setdefault(claim.paper, []).append(claim)
            if by_paper and one_line(statement.text):
                found.append(Backed(one_line(statement.text), list(in_turn(by_paper.values()))))
        return found

    def citation(self, statement: Backed, most: int = _MOST_CITED) -> str:
        cited = statement.cited[:most]
        rest = len(papers_of(statement.claims)) - len(cited)
        return "; ".join(self._cite(claim, statement) for claim in cited) + (f"; and {rest:,} more" if rest else "")

    def _cite(self, claim: Claim, statement: Backed) -> str:
        """With every page of that paper on which the statement rests."""
        cite = self.material.citations.cite(claim)
        pages = sorted({other.page for other in statement.claims if other.paper == claim.paper and other.page})
        return cite.replace(f", p. {claim.page}", f", pp. {', '.join(map(str, pages))}") if len(pages) > 1 else cite

    def point(self, statement: Backed) -> Point:
        source = f"{statement.weight}: {self.citation(statement)}"
        return Point(text=statement.text, source=source, claim=statement.claims[0].id)

    def _foot(self, head: Backed) -> str:
        lines = (f"The headline rests on {head.weight}: {self.citation(head, most)}." for most in (4, 2, 1))
        return next((line for line in lines if suits("source", line)), f"The headline rests on {head.weight}.")

    def slide(
        self,
        kind: SlideKind,
        kicker: str,
        title: Backed | str,
        said: Sequence[Backed] = (),
        points: Sequence[Point] = (),
        visual: Visual | None = None,
        quotes: Sequence[Claim] = (),
        unshown: Sequence[Backed] = (),
    ) -> Slide:
        """`said` and `quotes` are what its points and visual show; `unshown` statements go in the notes alone."""
        head = title if isinstance(title, Backed) else None
        shown = [head, *said] if head else list(said)
        behind = {claim.id: claim for statement in shown for claim in statement.claims} | {it.id: it for it in quotes}
        papers = papers_of([*(claim for statement in shown for claim in statement.cited), *quotes])
        say = " ".join(f"{statement.text.removesuffix('.')} ({statement.weight})." for statement in shown)
        more = "\n".join(f"{statement.text} ({self.citation(statement)})" for statement in unshown)
        lone = head is not None and len(papers_of(head.claims)) == 1
        return Slide(
            kind=kind,
            title=title if isinstance(title, str) else title.title or title.text,
            kicker=kicker if suits("kicker", kicker) else "",
            claims=list(behind),
            papers=papers,
            points=list(points),
            visual=visual,
            source=self._foot(head) if head else "",
            notes=self.material.notes(
                say, [it for it in behind.values() if it.paper in papers], [more and f"If there is time:\n{more}"]
            ),
            choices=Choices(
                titles=[self._headline(other) for other in (*said, *unshown) if other.title][:_MOST_ROWS],
                points=[self.point(other) for other in unshown][:_MOST_ROWS],
            ),
            doubts=[*source_doubts(self.material, papers), *["Its headline rests on one paper."] * lone],
        )

    def _headline(self, statement: Backed) -> Headline:
        claims = [claim.id for claim in statement.claims]
        return Headline(text=statement.title or statement.text, claims=claims, source=self._foot(statement))

    def table(self, header: str, statements: Sequence[Backed]) -> Table:
        rows = [
            [Point(text=it.text, source=self.citation(it), claim=it.claims[0].id), Point(lead=it.weight)]
            for it in statements
        ]
        return Table(
            header=[header, "Rests on"],
            rows=rows,
            large=True,
            description=f"Table: {header.lower()}, with the sources.",
        )

    def listing(
        self, kind: SlideKind, kicker: str, title: Backed | str, header: str, statements: Sequence[Backed]
    ) -> Slide | None:
        """As many of the statements as a table has room for, at the body's size if that shows any."""
        for size in (BODY_SIZE, 0):
            for count in range(min(len(statements), _MOST_ROWS), 0, -1):
                said, unshown = statements[:count], statements[count:]
                slide = self.slide(kind, kicker, title, said, visual=self.table(header, said), unshown=unshown)
                if fits(slide, size):
                    return slide
        return None

    def quoted(self, kind: SlideKind, kicker: str, head: Backed, unshown: Sequence[Backed] = ()) -> Slide | None:
        """The statement over the papers' own words. One that is too long for a title is set large instead."""
        if not head.title:
            slide = self.slide(kind, "", kicker, [head], [self.point(head)], unshown=unshown)
            return slide if fits(slide) else None

        def draft(claims: list[Claim]) -> Slide:
            return next(slide for slide in self._quotings(kind, kicker, head, claims, unshown) if is_brief(slide))

        # Where a paper gives the result, how it was obtained is for the notes.
        reporting = {claim.paper for claim in head.claims if claim.kind == "finding"}
        telling = [claim for claim in head.claims if claim.kind != "method" or claim.paper not in reporting]
        chosen = filled(draft, telling, _MOST_QUOTES, BODY_SIZE) or filled(draft, telling, 1)
        return draft(chosen) if chosen else None

    def _quotings(
        self, kind: SlideKind, kicker: str, head: Backed, claims: list[Claim], unshown: Sequence[Backed]
    ) -> Iterator[Slide]:
        if len(claims) == 1:
            yield self.slide(
                kind, kicker, head, points=[self.material.point(claims[0])], quotes=claims, unshown=unshown
            )
        rows = [quote_row(self.material, claim) for claim in claims]
        table = Table(
            header=["Source", "What it says"],
            rows=rows,
            large=len(rows) == 1,
            description="Table of the evidence for the title.",
        )
        yield self.slide(kind, kicker, head, visual=table, quotes=claims, unshown=unshown)


def is_brief(slide: Slide) -> bool:
    return word_count(slide) <= MOST_WORDS or (not slide.points and isinstance(slide.visual, Table))
