"""The appendix of references."""

from bisect import bisect_left
from collections.abc import Collection

from ..sources.models import Paper
from ..text import one_line
from ..writing.citations import cautions, family_name
from ..writing.names import name_of
from ..writing.records import locator_of
from .composing import compose
from .material import Material
from .models import Point, Slide

_AUTHORS_LISTED = 3
_MOST_ON_SLIDE = 24
_SURELY_FITS = 600  # characters

Entry = tuple[str, Point]


def _inverted(author: str) -> str:
    """'van Hasselt, H.'"""
    name = name_of(author)
    initials = ["-".join(f"{part[0]}." for part in given.split("-") if part) for given in name.given.split()]
    return ", ".join(filter(None, [name.surname, " ".join(initials), name.suffix]))


def _entry(material: Material, paper: Paper, brief: bool) -> Point:
    """A `brief` one goes without the title, for a record whose title no slide could hold."""
    authors = ", ".join(map(_inverted, paper.authors[:_AUTHORS_LISTED])) + ", et al." * (
        len(paper.authors) > _AUTHORS_LISTED
    )
    year = f"({paper.year or 'n.d.'}{material.citations.year_letter(paper.id)})."
    title = "" if brief else one_line(paper.title).rstrip(".")
    title += "" if not title or title.endswith(("?", "!")) else "."
    link = f"doi:{paper.doi}" if paper.doi else f"arXiv:{paper.arxiv_id}" if paper.arxiv_id else paper.url
    marks = ["[Abstract only]"] * (paper.read_from == "abstract") + [
        f"[{mark.capitalize()}]" for mark in cautions(paper)
    ]
    opening = [authors, year, title] if authors else [title, year]
    if brief:
        opening = [material.citations.name(paper.id) + "."]
    text = " ".join(filter(None, [*opening, paper.venue and f"{locator_of(paper)}.", link, *marks]))
    return Point(text=text, stress=family_name(paper.authors[0]) if paper.authors else "")


def _slide(entries: list[Entry]) -> Slide:
    papers, points = [paper for paper, _ in entries], [point for _, point in entries]
    return Slide(kind="references", title="References", kicker="Appendix", papers=papers, points=points)


def _fits(entries: list[Entry]) -> bool:
    return compose(_slide(entries)).body_fits


def _paginated(entries: list[Entry], most: int) -> list[Slide]:
    slides, done = [], 0
    while done < len(entries):
        rest = entries[done : done + most]
        count = max(bisect_left(range(1, len(rest) + 1), True, key=lambda count: not _fits(rest[:count])), 1)
        slides.append(_slide(rest[:count]))
        done += count
    return slides


def references(material: Material, cited: Collection[str]) -> list[Slide]:
    entries = []
    for paper in material.citations.in_order():
        if paper in cited:
            entry = _entry(material, material.papers[paper], brief=False)
            too_long = len(entry.text) > _SURELY_FITS and not _fits([(paper, entry)])
            entries.append((paper, _entry(material, material.papers[paper], brief=True) if too_long else entry))
    packed = _paginated(entries, _MOST_ON_SLIDE)
    even = _paginated(entries, -(-len(entries) // len(packed))) if len(packed) > 1 else packed
    return even if len(even) == len(packed) else packed
