"""The slides that set the papers next to each other: the map of their groups, and the comparison table."""

from collections.abc import Collection, Iterator, Sequence

from ..claims.models import Claim, Detail
from ..text import counted, one_line
from ..writing.briefing import NOT_FOUND
from ..writing.models import Theme
from .drafting import (
    BODY_SIZE,
    bare,
    filled,
    first_that_fits,
    fits,
    leans,
    name_of,
    papers_of,
    source_doubts,
    spelt,
)
from .material import Material, listed
from .models import Branch, Choices, Point, Slide, Table, ThemeMap

_MOST_BRANCHES = 6
_MOST_ROWS, _MOST_QUOTES, _FEWEST_FURTHER = 12, 6, 3
_LONG_QUOTE = 280  # characters
_WELL_FILLED = 0.6  # a column with fewer of its cells filled is left out
_CAVEAT = "The studies are separate, and their results may not be comparable."


def _members(material: Material, theme: Theme, named: Sequence[str], titled: bool) -> list[Point]:
    names = material.method_names
    members = [
        Point(
            text=one_line(material.papers[paper].title) if titled else names.get(paper, ""),
            source=name_of(material, paper),
        )
        for paper in theme.papers
        if paper in named
    ]
    rest = len(theme.papers) - len(members)
    return [*members, Point(lead=f"and {rest:,} more" if members else counted(rest, "paper"))] if rest else members


def _overviews(material: Material, featured: Collection[str], most_named: int) -> Iterator[Slide]:
    """The fullest first: every paper by its title, then by its authors, then fewer of them."""
    count, themes = len(material.theme_of), material.themes
    rank = {paper: (paper not in featured, place) for place, paper in enumerate(material.by_priority())}
    each = count if count <= most_named else max(most_named // (2 * len(themes)), 1)
    groups = "; ".join(f"{theme.name}, with {counted(len(theme.papers), 'paper')}" for theme in themes)
    description = (
        f"The {count:,} papers fall into {len(themes)} groups: {groups}." if len(themes) > 1 else "The papers."
    )
    fullness = [(each, True), (each, False)] if count <= most_named else [(min(each, 2), True), (each, False)]
    for most, titled in [*fullness, (min(each, 4), False), (1, False), (0, False)]:
        named = [sorted(theme.papers, key=rank.__getitem__)[:most] for theme in themes]
        branches = [
            Branch(name=theme.name, members=_members(material, theme, papers, titled))
            for theme, papers in zip(themes, named, strict=True)
        ]
        visuals: list[ThemeMap | Table] = [_as_table(branches, description)]
        if count > most_named and len(themes) > 1:
            visuals = [_as_tally(themes, branches, description)]
        if 1 < len(themes) <= _MOST_BRANCHES:
            visuals.insert(0, ThemeMap(root=counted(count, "paper"), branches=branches, description=description))
        papers = [paper for papers in named for paper in papers]
        roll = "\n".join(f"{name_of(material, paper)}: {one_line(material.papers[paper].title)}" for paper in papers)
        for visual in visuals[:1] if titled else visuals:  # the table of groups has no titles, so it comes later
            yield Slide(
                kind="overview",
                title=f"What the {count:,} papers are about"
                + (f", in {len(themes)} groups" if len(themes) > 1 else ""),
                kicker="Overview",
                papers=papers,
                visual=visual,
                notes=material.notes(description, asides=[roll]),
                choices=Choices(visuals=[other for other in visuals if other is not visual]),
                doubts=["Check that each group’s name suits its papers."] if len(themes) > 1 else [],
            )


def _as_table(branches: Sequence[Branch], description: str) -> Table:
    if len(branches) == 1:
        rows = [[Point(lead=it.lead or it.source), Point(text=it.text)] for it in branches[0].members]
        if all(it.text or it.lead for it in branches[0].members):
            return Table(header=["Paper", "Subject"], rows=rows, description=description)
    rows = [
        [Point(lead=it.name or "All"), Point(text="; ".join(member.lead or member.source for member in it.members))]
        for it in branches
    ]
    return Table(header=["Group", "Papers"], rows=rows, description=description)


def _as_tally(themes: Sequence[Theme], branches: Sequence[Branch], description: str) -> Table:
    """Where few of the papers can be named, the sizes of the groups say more than the names."""
    rows = [[Point(lead=theme.name), Point(text=f"{len(theme.papers):,}")] for theme in themes]
    examples = ["; ".join(member.source for member in branch.members if member.source) for branch in branches]
    if not all(examples):
        return Table(header=["Group", "Papers"], rows=rows, description=description)
    rows = [[*row, Point(text=named)] for row, named in zip(rows, examples, strict=True)]
    return Table(header=["Group", "Papers", "For example"], rows=rows, description=description)


def overview(material: Material, featured: Collection[str], most_named: int) -> Slide | None:
    """With more papers than `most_named`, only a few of each group are named, the `featured` first."""
    if len(material.theme_of) < 2:
        return None
    return first_that_fits(_overviews(material, featured, most_named)) or next(_overviews(material, featured, 0))


def _columns(material: Material, papers: Sequence[str]) -> dict[str, dict[str, Detail]]:
    profiles = [profile for profile in material.review.profiles if profile.paper in papers]
    columns = {
        "Design": {it.paper: it.design for it in profiles if it.design},
        "Data": {it.paper: it.data for it in profiles if it.data},
    }
    return {name: cells for name, cells in columns.items() if len(cells) >= _WELL_FILLED * len(papers)}


def _comparison(material: Material, claims: Sequence[Claim], details: bool, results: bool, further: bool) -> Slide:
    papers, names, total = papers_of(claims), material.method_names, len(material.theme_of)
    columns = _columns(material, papers) if details else {}

    def cell(detail: Detail | None) -> Point:
        return Point(text=one_line(detail.text) if detail else NOT_FOUND)

    def row(claim: Claim) -> list[Point]:
        found = [cells.get(claim.paper) for cells in columns.values()]
        places = dict.fromkeys(
            material.citations.bare_place(it) for it in [claim] * results + [it.source for it in found if it]
        )
        where = material.citations.marked(claim.paper, "; ".join(places))
        head = Point(lead=material.citations.name(claim.paper), source=where)
        if name := names.get(claim.paper):
            head = Point(
                lead=name, source=", ".join(filter(None, [material.citations.label(claim.paper), head.source]))
            )
        if not places:
            head = Point(lead=name_of(material, claim.paper))
        return [head, *map(cell, found), *[bare(material, claim)] * results]

    rows, header = list(map(row, claims)), ["Paper", *columns, *["Finding"] * results]
    count = spelt(len(papers))
    who = f"the {count} papers" if len(papers) == total else f"{count} of the {spelt(total)} papers"
    who, what = f"{count} more papers" if further else who, listed([name.lower() for name in header[1:]])
    if not material.review.synthesis:
        title = f"{who} side by side: {what}" if columns else f"what {who} report"
    elif len({it.text.casefold() for it in columns.get("Design", {}).values()}) > 1:
        title = f"{who} approach the question with different designs"
    else:
        title = f"{who} add findings of their own" if further else f"{who} report these main results"
    quoted = [*claims] * results + [detail.source for cells in columns.values() for detail in cells.values()]
    return Slide(
        kind="comparison",
        title=title[0].upper() + title[1:],
        kicker="Comparison",
        claims=[claim.id for claim in claims] if results else [],
        papers=papers,
        visual=Table(header=header, rows=rows, large=len(rows) < 3, description=f"Table of each paper’s {what}."),
        source=_CAVEAT,
        notes=material.notes(
            f"This table gives each paper’s {what}. {_CAVEAT}", list({it.quote: it for it in quoted}.values())
        ),
        doubts=source_doubts(material, papers),
    )


def comparison(material: Material, featured: Collection[str], said: Collection[str]) -> Slide | None:
    """All the papers if they fit; failing that, the findings of those that are not `featured` on a slide."""
    order = {paper: place for place, paper in enumerate(material.theme_of)}
    ranked = [claim for paper in material.by_priority() for claim in material.claims(paper, "finding")[:1]]
    every = sorted(ranked, key=lambda claim: order[claim.paper])
    if len(every) < 2:
        return None
    unheard = [claim for claim in ranked if claim.paper not in featured]
    if len(every) <= _MOST_ROWS:
        detailed = bool(_columns(material, papers_of(every)))
        ways = [(True, True), *[(True, False)] * (detailed and len(unheard) < 2), (False, True)]
        if slide := first_that_fits(_comparison(material, every, *way, further=False) for way in ways):
            return slide
    further = len(unheard) >= _FEWEST_FURTHER
    offered = unheard if further else sorted(ranked, key=lambda claim: claim not in unheard)
    offered = [_briefest(material, claim, said) for claim in offered[: _MOST_QUOTES * 2]]

    def draft(claims: list[Claim], details: bool = False) -> Slide:
        return _comparison(material, sorted(claims, key=lambda claim: order[claim.paper]), details, True, further)

    chosen = filled(draft, offered, _MOST_QUOTES, 0 if further else BODY_SIZE)
    if len(chosen) < 2:
        return None
    return draft(chosen, True) if fits(draft(chosen, True)) else draft(chosen)


def _briefest(material: Material, best: Claim, said: Collection[str]) -> Claim:
    """The paper's best finding, unless that is shown already or would fill much of the table."""
    offered = material.claims(best.paper, "finding")[:3]
    brief = [claim for claim in offered if len(claim.text) <= _LONG_QUOTE and claim.id not in said]
    return brief[0] if brief and not leans(brief[0]) else best
