"""The field at a glance: when the papers appeared, and which cites which."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..text import counted, one_line
from ..writing.citations import short_authors
from ..writing.themes import OTHER_PAPERS
from .drafting import first_that_fits, marked, name_of
from .material import Material
from .models import Lineage, Moment, Node, Point, Slide, Timeline
from .placing import is_blocked, placed, pruned

_PAPERS_SHOWN = (12, 9, 6)  # tried in this order
_MOST_PERIODS, _MOST_IN_PERIOD = 6, 5
_FEWEST_LINKS, _FEWEST_YEARS = 2, 3
_CLEAR_LEAD = 2
_SHORT_TITLE = 4  # words
_KICKER = "The field at a glance"


def field(material: Material) -> Slide | None:
    """None if the papers have neither a history nor citations among them to show."""
    inside = material.theme_of
    pairs = dict.fromkeys((it.cited, it.paper) for it in material.review.cites if it.cited != it.paper)
    cites = [(cited, citing) for cited, citing in pairs if cited in inside and citing in inside]
    times = Counter(cited for cited, _ in cites)
    ranked = sorted(material.by_priority(), key=lambda paper: -times[paper])
    for most in sorted({min(most, len(ranked)) for most in _PAPERS_SHOWN}, reverse=True):
        if slide := first_that_fits(_lineages(material, ranked[:most], cites)):
            return slide
    return first_that_fits(slide for most in _PAPERS_SHOWN for slide in _timelines(material, ranked[:most]))


def _span(material: Material) -> str:
    years = [year for paper in material.theme_of if (year := material.papers[paper].year)]
    papers = "The papers" if len(years) == len(material.theme_of) else "The dated papers"
    return f"{papers} " + (f"span {min(years)} to {max(years)}" if len(set(years)) > 1 else f"are from {years[0]}")


def _share(material: Material, shown: int) -> str:
    return f"{shown} of the {len(material.theme_of):,} papers are shown. " if shown < len(material.theme_of) else ""


def _periods(material: Material, papers: Sequence[str], cites: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    years = sorted({year for paper in papers if (year := material.papers[paper].year)})
    count = min(len(years), _MOST_PERIODS)
    periods = {}
    for place in range(count):
        span = years[place * len(years) // count : (place + 1) * len(years) // count]
        label = f"{span[0]}–{span[-1]}" if len(span) > 1 else str(span[0])
        periods[label] = [paper for paper in papers if material.papers[paper].year in span][:_MOST_IN_PERIOD]
    undated = [paper for paper in papers if not material.papers[paper].year][:_MOST_IN_PERIOD]
    if not undated:
        return periods
    early = sum((cited in undated) - (citing in undated) for cited, citing in cites) > 0
    return {"Undated": undated} | periods if early else periods | {"Undated": undated}


def _labels(material: Material, papers: Sequence[str]) -> Iterator[list[Point]]:
    """The fullest labels first."""
    names = material.method_names
    designs = {it.paper: it.design.text for it in material.review.profiles if it.design}

    def label(paper: str, detail: str) -> Point:
        record = material.papers[paper]
        authors, title = marked(material, paper, short_authors(record)), one_line(record.title)
        if name := names.get(paper) or (title if len(title.split()) <= _SHORT_TITLE and detail else ""):
            return Point(lead=name, source=authors)
        return Point(lead=short_authors(record), source=marked(material, paper, detail).removeprefix(", "))

    yield [label(paper, one_line(material.papers[paper].title)) for paper in papers]
    yield [label(paper, one_line(designs.get(paper, ""))) for paper in papers]
    yield [label(paper, "") for paper in papers]


def _lineages(material: Material, ranked: Sequence[str], cites: Sequence[tuple[str, str]]) -> Iterator[Slide]:
    periods = _periods(material, ranked, cites)
    column = {paper: place for place, papers in enumerate(periods.values()) for paper in papers}
    papers = [paper for paper in ranked if paper in column]
    among = [(cited, citing) for cited, citing in cites if cited in column and citing in column]
    links = pruned(sorted((papers.index(a), papers.index(b)) for a, b in among if column[a] <= column[b]))
    if len(links) < _FEWEST_LINKS or len(periods) < 2:
        return
    cells = placed([column[paper] for paper in papers], links)
    clear = [link for link in links if not is_blocked(link, cells)]
    times = Counter(cited for cited, _ in cites)
    (top, most), *others = times.most_common(2)
    # Some citations are missed, so a narrow lead says nothing.
    leads = top in column and most >= max([1, *(count for _, count in others)]) + _CLEAR_LEAD
    who = material.method_names.get(top) or material.citations.name(top)
    citing, total = len({paper for _, paper in cites}), len(material.theme_of)
    title = f"Of the {total:,} papers, " + (
        f"{most:,} cite {who}" if leads else f"{citing:,} cite at least one of the others"
    )
    name = material.citations.name
    told = " ".join(f"{name(papers[citing])} cites {name(papers[cited])}." for cited, citing in sorted(links))
    left_out = "Those that a chain implies are left out" + (", and some for clarity." if clear != links else ".")
    for labels in _labels(material, papers):
        nodes = [
            Node(column=cell[0], row=cell[1], point=point, marked=leads and paper == top)
            for paper, cell, point in zip(papers, cells, labels, strict=True)
        ]
        yield Slide(
            kind="timeline",
            title=title,
            kicker=_KICKER,
            papers=papers,
            visual=Lineage(periods=list(periods), nodes=nodes, links=clear, description=f"Who cites whom. {told}"),
            source=f"{_share(material, len(papers))}Arrows lead from a paper to one that cites it. {left_out}",
            notes=material.notes(
                f"{title}. Time runs from left to right. {told}",
                asides=["A citation need not mean agreement, and some citations may have been missed."],
            ),
        )


def _timelines(material: Material, ranked: Sequence[str]) -> Iterator[Slide]:
    by_year: dict[int, list[str]] = defaultdict(list)
    for paper in ranked:
        if (year := material.papers[paper].year) and (year in by_year or len(by_year) <= _MOST_PERIODS):
            by_year[year].append(paper)
    if len(by_year) < _FEWEST_YEARS:
        return
    years, dated = sorted(by_year), [paper for papers in by_year.values() for paper in papers]
    told = " ".join(f"{'; '.join(name_of(material, paper) for paper in by_year[year])}." for year in years)
    undated = sum(not material.papers[paper].year for paper in material.theme_of)
    titles = {paper: one_line(material.papers[paper].title) for paper in dated}
    groups = {paper: name for paper, name in material.theme_of.items() if name != OTHER_PAPERS}
    for details in (titles, groups if len(material.themes) > 1 else {}, {}):
        entries = {
            paper: Point(
                lead=marked(material, paper, short_authors(material.papers[paper])), text=details.get(paper, "")
            )
            for paper in dated
        }
        moments = [Moment(year=year, entries=[entries[paper] for paper in by_year[year]]) for year in years]
        yield Slide(
            kind="timeline",
            title=_span(material),
            kicker=_KICKER,
            papers=dated,
            visual=Timeline(moments=moments, description=f"Timeline of the papers. {told}"),
            source=_share(material, len(dated))
            + ("Years with no paper are left out. " if len(years) <= years[-1] - years[0] else "")
            + (f"The year of {counted(undated, 'paper')} is unknown." if undated else ""),
            notes=material.notes(f"This is the order in which the papers appeared. {told}"),
        )
