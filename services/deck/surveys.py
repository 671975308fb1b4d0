"""The slides that look across the papers: what they propose, when they appeared, and what they leave open."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ..claims.models import Claim, ClaimKind
from ..text import counted, one_line
from ..writing.citations import short_authors
from ..writing.models import Theme
from .composing import compose
from .material import Material, in_turn
from .models import Moment, Point, Slide, Table, Timeline

_MOST_NAMED = 12  # with more papers than this, only those that have a slide are named
_NAMES_IN_CELL, _PAPERS_IN_OVERVIEW = (6, 3, 1), (6, 5, 4, 3)  # tried in this order
_NOT_FOUND = Point(text="No statement of an approach was found.")
_MOST_ROWS = 4
_FEWEST_TO_RECAP = 3
_SHORT_QUOTE = 230  # characters
_PROPOSAL = re.compile(r"\b(?:propose|introduce|present|develop|describe)s?\b")
_FEWEST_YEARS, _MOST_YEARS = 3, 8
_OPEN_TITLES: dict[tuple[str, ...], str] = {
    ("limit",): "Limits that the authors name",
    ("future_work",): "Future work that the authors name",
    ("limit", "future_work"): "Limits and future work that the authors name",
}


def _first_that_fits(drafts: Sequence[Slide]) -> Slide:
    return next((slide for slide in drafts if compose(slide).body_fits), drafts[-1])


def _proposal(material: Material, papers: Sequence[str], said: Collection[str]) -> Claim | None:
    """One claim to speak for these papers: a short one on the approach, and if possible not one that is shown later."""
    claims = [claim for paper in papers for claim in material.claims(paper, "method", "aim", "finding")[:2]]

    def standing(claim: Claim) -> tuple[bool, ...]:
        proposes = claim.kind == "method" and _PROPOSAL.search(claim.text)
        return (
            len(claim.text) > _SHORT_QUOTE,
            not proposes,
            claim.kind != "method",
            not claim.on_question,
            claim.id in said,
        )

    return min(claims, key=standing, default=None)


def _group_cell(material: Material, theme: Theme, named: Sequence[str]) -> Point:
    names, rest = "; ".join(map(material.citations.name, named)), len(theme.papers) - len(named)
    members = f"{names} and {rest} more" if names and rest else names or counted(rest, "paper")
    return Point(lead=theme.name, source=members)


def _overview_slide(
    material: Material, title: str, table: Table, claims: Sequence[Claim], named: Sequence[str]
) -> Slide:
    return Slide(
        kind="overview",
        title=title,
        kicker="Overview",
        claims=[claim.id for claim in claims],
        papers=list(dict.fromkeys([*named, *(claim.paper for claim in claims)])),
        visual=table,
        notes=material.notes(table.description, claims),
    )


def _by_group(material: Material, featured: Collection[str], said: Collection[str], most_names: int) -> Slide:
    count, themes = len(material.theme_of), material.themes
    rows, claims, cited = [], [], []
    for theme in themes:
        eligible = [paper for paper in theme.papers if count <= _MOST_NAMED or paper in featured]
        chosen = sorted(eligible, key=lambda paper: paper not in featured)[:most_names]
        named = [paper for paper in eligible if paper in chosen]
        claim = _proposal(material, named or theme.papers[:1], said)
        rows.append([_group_cell(material, theme, named), material.point(claim) if claim else _NOT_FOUND])
        claims += [claim] if claim else []
        cited += named
    description = (
        f"The {count} papers are sorted into {len(themes)} groups: {'; '.join(theme.name for theme in themes)}. "
        "Each example speaks for its own paper, not for its group."
    )
    table = Table(header=["Group", "One example"], rows=rows, description=description)
    return _overview_slide(material, f"What the {count} papers propose, in {len(themes)} groups", table, claims, cited)


def _by_paper(material: Material, said: Collection[str], most_rows: int) -> Slide:
    count, chosen = len(material.theme_of), material.by_priority()[:most_rows]
    proposals = {paper: _proposal(material, [paper], said) for paper in material.theme_of if paper in chosen}
    rows = [
        [Point(lead=material.citations.name(paper)), material.point(claim) if claim else _NOT_FOUND]
        for paper, claim in proposals.items()
    ]
    table = Table(header=["Paper", "What it says"], rows=rows, description="This is what each paper sets out to do.")
    title = (
        f"What the {count} papers propose" if len(rows) == count else f"What {len(rows)} of the {count} papers propose"
    )
    return _overview_slide(material, title, table, [claim for claim in proposals.values() if claim], chosen)


def overview(material: Material, featured: Collection[str], said: Collection[str]) -> Slide:
    if len(material.themes) > 1:
        return _first_that_fits([_by_group(material, featured, said, names) for names in _NAMES_IN_CELL])
    return _first_that_fits([_by_paper(material, said, rows) for rows in _PAPERS_IN_OVERVIEW])


def timeline(material: Material) -> Slide | None:
    by_year: dict[int, list[str]] = defaultdict(list)
    for paper in material.theme_of:
        if year := material.papers[paper].year:
            by_year[year].append(paper)
    if not _FEWEST_YEARS <= len(by_year) <= _MOST_YEARS or len(material.theme_of) > _MOST_NAMED:
        return None
    years, dated = sorted(by_year), [paper for papers in by_year.values() for paper in papers]
    say = " ".join(f"{year}: {', '.join(short_authors(material.papers[p]) for p in by_year[year])}." for year in years)
    undated = len(material.theme_of) - len(dated)

    def draft(details: dict[str, str]) -> Slide:
        entries = {p: Point(lead=short_authors(material.papers[p]), text=details.get(p, "")) for p in dated}
        moments = [Moment(year=year, entries=[entries[paper] for paper in by_year[year]]) for year in years]
        return Slide(
            kind="timeline",
            title=f"The papers date from {years[0]} to {years[-1]}",
            kicker="Overview",
            papers=dated,
            visual=Timeline(moments=moments, description=f"Timeline of the papers. {say}".replace("..", ".")),
            source=("Years with no paper are left out. " if len(years) <= years[-1] - years[0] else "")
            + (f"Not shown: {counted(undated, 'paper')} of unknown year." if undated else ""),
            notes=material.notes(f"This is the order in which the papers appeared. {say}".replace("..", ".")),
        )

    titles = {paper: one_line(material.papers[paper].title) for paper in dated}
    slide = _first_that_fits([draft(titles), draft(material.theme_of if len(material.themes) > 1 else {})])
    return slide if compose(slide).body_fits else None


def _place(material: Material, claim: Claim) -> Point:
    citations = material.citations
    place = citations.cite(claim).removeprefix(f"{citations.label(claim.paper)}, ")
    return Point(lead=citations.name(claim.paper), source=place)


def recap(material: Material) -> Slide | None:
    """Every paper's main finding on one slide, if they all fit."""
    if len(material.theme_of) > _MOST_NAMED:
        return None
    claims = [claim for paper in material.theme_of for claim in material.claims(paper, "finding")[:1]]
    rows = [[_place(material, claim), material.point(claim).model_copy(update={"source": ""})] for claim in claims]
    say = "Here is one finding from each paper. They come from separate studies and may not be comparable."
    slide = Slide(
        kind="recap",
        title="The findings, side by side",
        kicker="Recap",
        claims=[claim.id for claim in claims],
        papers=[claim.paper for claim in claims],
        visual=Table(header=["Source", "Finding"], rows=rows, description="Table of one finding from each paper."),
        source="The findings come from separate studies and may not be comparable.",
        notes=material.notes(say, claims),
    )
    return slide if len(claims) >= _FEWEST_TO_RECAP and compose(slide).body_fits else None


def _open_claims(material: Material, kinds: Sequence[ClaimKind], said: Collection[str]) -> Iterator[Claim]:
    def of_kind(kind: ClaimKind) -> Iterator[Claim]:
        return in_turn(
            [c for c in material.claims(paper, kind) if c.id not in said] for paper in material.by_priority()
        )

    return in_turn(of_kind(kind) for kind in kinds)


def _open_slide(material: Material, claims: list[Claim], total: int) -> Slide:
    claims = sorted(claims, key=lambda claim: claim.kind != "limit")
    kinds = tuple(dict.fromkeys(claim.kind for claim in claims))
    title = _OPEN_TITLES[kinds]
    rows = [
        [
            Point(lead=material.citations.name(claim.paper)),
            *([Point(text="Limit" if claim.kind == "limit" else "Future work")] if len(kinds) > 1 else []),
            material.point(claim),
        ]
        for claim in claims
    ]
    header = ["Paper", *(["Kind"] if len(kinds) > 1 else []), "What it says"]
    caveat = "Later work may have settled them."
    return Slide(
        kind="limits" if "limit" in kinds else "future_work",
        title=title,
        kicker="What remains open",
        claims=[claim.id for claim in claims],
        papers=list(dict.fromkeys(claim.paper for claim in claims)),
        points=[material.point(claims[0])] if len(claims) == 1 else [],
        visual=Table(header=header, rows=rows, description=f"Table: {title.lower()}.") if len(claims) > 1 else None,
        source=(f"{len(claims)} of {total} such statements. " if total > len(claims) else "")
        + "Later work may have settled what a paper left open.",
        notes=material.notes(f"These points are the authors’ own, not a judgement of the field. {caveat}", claims),
    )


def open_points(material: Material, kinds: Sequence[ClaimKind], said: Collection[str]) -> Slide | None:
    """Limits, future work or both, from as many different papers as there is room for."""
    candidates = list(_open_claims(material, kinds, said))
    chosen: list[Claim] = []
    for repeat in (False, True):
        for claim in candidates[: _MOST_ROWS * 5]:
            fresh = claim not in chosen and (repeat or all(claim.paper != other.paper for other in chosen))
            if fresh and len(chosen) < _MOST_ROWS and compose(_open_slide(material, [*chosen, claim], 0)).body_fits:
                chosen.append(claim)
    return _open_slide(material, chosen, len(candidates)) if chosen else None
