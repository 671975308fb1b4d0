"""The slides of a synthesis. Their titles, read in order, are its argument."""

from collections.abc import Iterator, Sequence

from ..text import counted, one_line
from ..writing.models import Synthesis
from .drafting import BODY_SIZE, first_that_fits, fits, name_of, papers_of, spelt
from .exhibits import exhibit_for
from .framing import caution
from .material import Material
from .models import Branch, Picture, Point, Slide, SlideKind, Table, ThemeMap
from .quoting import TAKEAWAY
from .statements import Backed, Statements, is_brief

_MOST_BRANCHES, _MOST_NAMED = 6, 5
_BRIEF_QUOTE = 200  # characters


class ArgumentSlides:
    """Makes a synthesis's slides, and shows no figure twice."""

    def __init__(self, material: Material, synthesis: Synthesis) -> None:
        self._material, self._synthesis, self._said = material, synthesis, Statements(material)
        self._shown: set[str] = set()
        self.themes = [
            (one_line(theme.name), statements)
            for theme in synthesis.themes
            if (statements := self._said.backed(theme.headline, *theme.points))
        ]

    def problem(self) -> Slide | None:
        found = self._said.backed(self._synthesis.problem)
        return self._said.quoted("problem", "The problem", found[0]) if found else None

    def opening(self) -> list[Slide]:
        """The answer over a map of the themes; if they are too much for one slide, one after the other."""
        found = self._said.backed(self._synthesis.answer)
        slide = first_that_fits(filter(is_brief, self._maps(found[0]))) if found and found[0].title else None
        overview = None if slide else first_that_fits(filter(is_brief, self._maps(None)))
        if found and (slide := slide or self._said.quoted("answer", "The answer", found[0])):
            slide.doubts.append("It gives the answer, which a language model worded: read it against the quotes.")
        return list(filter(None, [slide, overview]))

    def _maps(self, answer: Backed | None) -> Iterator[Slide]:
        if not 1 < len(self.themes) <= _MOST_BRANCHES:
            return
        members = [(name, papers_of(claim for it in said for claim in it.claims)) for name, said in self.themes]
        told = "; ".join(f"{name} ({counted(len(papers), 'paper')})" for name, papers in members)
        say = f"The talk takes these themes in turn: {told}."
        for most, counts in ((_MOST_NAMED, True), (_MOST_NAMED, False), (2, True)):
            branches = [self._branch(name, papers, most, counts) for name, papers in members]
            themes = ThemeMap(root=counted(len(branches), "theme"), branches=branches, description=f"Themes: {told}.")
            if answer:
                slide = self._said.slide("answer", "The answer", answer, visual=themes)
                slide.notes = slide.notes.replace("\n\n", f" {say}\n\n", 1)
            else:
                title, notes = f"The evidence falls into {spelt(len(branches))} themes", self._material.notes(say)
                slide = Slide(kind="overview", title=title, kicker="Overview", visual=themes, notes=notes)
            slide.papers = list(dict.fromkeys([*slide.papers, *(p for _, papers in members for p in papers[:most])]))
            yield slide

    def _branch(self, name: str, papers: Sequence[str], most: int, counts: bool) -> Branch:
        members = [Point(lead=counted(len(papers), "paper"))] if counts else []
        members += [Point(source=name_of(self._material, paper)) for paper in papers[:most]]
        members += [Point(source=f"and {len(papers) - most:,} more")] if len(papers) > most else []
        return Branch(name=name, members=members)

    def theme(self, place: int) -> list[Slide]:
        """The headline's slide, then one for each point that it has no room for."""
        name, (head, *points) = self.themes[place]
        kicker = f"Theme {place + 1} of {len(self.themes)}: {name}" if len(self.themes) > 1 else name
        opening = self._illustrated(kicker, head, points) or self._plain(kicker, name, head, points)
        self._shown.add(opening.visual.description if opening and opening.visual else "")
        slides = [opening] if opening else []
        rest = [point for point in points if not opening or point.text not in _texts(opening)]
        for point in sorted(rest, key=lambda point: not self._exhibits(point)):
            if slide := self._illustrated(kicker, point, []) or self._said.quoted("finding", kicker, point):
                self._shown.add(slide.visual.description if slide.visual else "")
                slides.append(slide)
        return [slide.model_copy(update={"key": f"theme:{place + 1}"}) for slide in slides]

    def _plain(self, kicker: str, name: str, head: Backed, points: list[Backed]) -> Slide | None:
        if not head.title:
            return self._said.listing("finding", kicker, name, "What the papers show", [head, *points])
        if len(points) > 1:
            return self._said.listing("finding", kicker, head, "What the papers show", points)
        return self._said.quoted("finding", kicker, head, points)

    def _exhibits(self, statement: Backed) -> list[Picture | Table]:
        """Of each paper's most telling claim. A lesser one's figure, or one guessed for a method, misses the point."""
        telling = (claim for claim in statement.cited if claim.kind != "method" or claim.figure)
        found = (exhibit_for(self._material, claim) for claim in telling)
        return [exhibit for exhibit in found if exhibit and exhibit.description not in self._shown]

    def _illustrated(self, kicker: str, head: Backed, points: Sequence[Backed]) -> Slide | None:
        """A figure goes only beside the statement that rests on it."""
        if not head.title:
            return None
        own = {claim.id for claim in head.claims}
        nearest = sorted(points, key=lambda point: not own & {claim.id for claim in point.claims})
        pairs = [([point], exhibit) for point in nearest for exhibit in self._exhibits(point)]
        pairs += [([], exhibit) for exhibit in self._exhibits(head)]
        for said, exhibit in pairs:
            behind = [it for it in (said or [head])[0].cited if exhibit_for(self._material, it) == exhibit]
            rest = [point for point in points if point not in said]
            shown = [self._said.point(point) for point in said]
            slide = self._said.slide("finding", kicker, head, said, shown, exhibit, behind[:1], rest)
            if is_brief(slide) and fits(slide):
                slide.notes += f"\n\nShown: {exhibit.description}"
                if not behind[0].figure:
                    slide.doubts.insert(0, "Its quotes do not point to the exhibit: check that it bears them out.")
                others = {it.description: it for _, it in pairs if it != exhibit}
                slide.choices.visuals += [
                    *others.values(),
                    *[self._said.table("What the papers show", rest)] * bool(rest),
                ]
                return slide
        return None

    def conflicts(self) -> Iterator[Slide]:
        for place, conflict in enumerate(self._synthesis.conflicts, 1):
            heads, sides = self._said.backed(conflict.headline), self._said.backed(*conflict.sides)
            if len(sides) < 2:
                continue
            title = heads[0] if heads and heads[0].title else "The papers disagree on one point"
            drafts = list(self._sides(title, sides))
            slide = next((draft for draft in drafts if fits(draft, BODY_SIZE)), drafts[-1])
            slide.doubts.insert(0, "It says that papers disagree: check that they measured the same thing.")
            yield slide.model_copy(update={"key": f"conflict:{place}", "source": ""})

    def _sides(self, title: Backed | str, sides: Sequence[Backed]) -> Iterator[Slide]:
        """The sides next to each other, each over a paper's own words; with no room for those, one under the other."""
        leads = ["One side", "The other side", *["A further view"] * len(sides)]
        header = [f"{lead}: {side.weight}" for lead, side in zip(leads, sides, strict=False)]
        stated = [Point(text=side.text, source=self._said.citation(side), claim=side.claims[0].id) for side in sides]
        quotes = [side.claims[0] for side in sides]
        words = [self._material.point(claim, "In its words") for claim in quotes]
        beside = Table(header=header, rows=[stated, words], large=True, description="Table of the conflict’s sides.")
        brief = all(point.quoted and len(point.text) <= _BRIEF_QUOTE for point in words)
        for table in [beside] * brief + [self._said.table("One side, then the other", sides)]:
            yield self._said.slide("conflict", "Where the papers disagree", title, sides, visual=table)

    def _gathered(self, kind: SlideKind, kicker: str, header: str, statements: Sequence[Backed]) -> Slide | None:
        """Of the statements that can be a title, the one with most papers behind it heads the rest."""
        if not statements:
            return None
        if len(statements) == 1:
            return self._said.quoted(kind, kicker, statements[0])
        head = max((it for it in statements if it.title), key=lambda it: len(it.cited), default=None)
        rest = [it for it in statements if it is not head]
        return self._said.listing(kind, kicker, head or kicker, header, rest)

    def _counted(
        self, kind: SlideKind, kicker: str, title: str, header: str, statements: Sequence[Backed]
    ) -> Slide | None:
        """Statements of equal standing, under a title that counts them."""
        if len(statements) == 1:
            return self._said.quoted(kind, kicker, statements[0])
        return self._said.listing(kind, kicker, title.format(spelt(len(statements))), header, statements)

    def agreements(self) -> Slide | None:
        found = self._said.backed(*self._synthesis.agreements)
        return self._counted(
            "agreements", "Where the papers agree", "The papers agree on {} points", "Agreement", found
        )

    def limits(self) -> Slide | None:
        found = self._said.backed(*self._synthesis.limits)
        return self._counted("limits", "Limits of the evidence", "The evidence is limited in {} ways", "Limit", found)

    def gaps(self) -> Slide | None:
        found = self._said.backed(*self._synthesis.gaps)
        return self._counted("gaps", "What remains open", "The papers leave {} questions open", "Gap", found)

    def conclusions(self) -> Slide | None:
        """With no conclusion of its own, a synthesis ends on its themes' headlines."""
        found = self._said.backed(*self._synthesis.conclusions) or [statements[0] for _, statements in self.themes]
        if self._synthesis.conclusions:
            slide = self._gathered("closing", "In conclusion", "Conclusions", found)
        else:
            slide = self._said.listing("closing", "Conclusions", "In sum: what the papers show", "Finding", found)
        if slide and (warning := caution(self._material)):
            warned = slide.model_copy(update={"source": f"{slide.source} {warning}".strip()})
            slide = warned if fits(warned, BODY_SIZE) else slide
            slide.doubts.insert(0, warning)
        return slide

    def takeaway(self) -> Slide | None:
        if not (takeaway := self._material.review.takeaway) or not (text := one_line(takeaway.text)):
            return None
        point = Point(text=text, by_user=True)
        notes = self._material.notes(f"My own takeaway: {text}")
        return Slide(kind="closing", key="takeaway", title=TAKEAWAY, kicker="In closing", points=[point], notes=notes)


def _texts(slide: Slide) -> set[str]:
    cells = [cell for row in slide.visual.rows for cell in row] if isinstance(slide.visual, Table) else []
    return {point.text for point in (*slide.points, *cells)}
