"""The comparison table, for the report and for a spreadsheet."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO

from ..claims.models import Claim, Detail
from ..sources.models import Paper
from ..spreadsheets import inert
from .blocks import Block, Citation, Heading, Line, Paragraph, Quote, Strong, Table
from .briefing import NOT_FOUND, Briefing, marks, worded
from .citations import SAMPLE_NOTICE, cautions
from .models import Review
from .records import link_of

_COLUMNS = {"Design": 2, "Data or population": 2, "Method": 5, "Main result": 5}  # with their widths


@dataclass(frozen=True)
class _Row:
    paper: Paper
    group: str
    cells: list[Claim | None]  # as _COLUMNS


def _rows(briefing: Briefing) -> Iterator[_Row]:
    for theme in briefing.themes:
        for paper in theme.papers:
            profile = briefing.profile(paper)
            method, finding = (next(iter(briefing.claims(paper, kind)), None) for kind in ("method", "finding"))
            cells = [_claim(profile.design), _claim(profile.data), method, _claim(profile.result) or finding]
            yield _Row(briefing.papers[paper], _themes(briefing, paper) or theme.name, cells)


def _claim(detail: Detail | None) -> Claim | None:
    return detail.source.model_copy(update={"text": detail.text}) if detail else None


def _themes(briefing: Briefing, paper: str) -> str | None:
    """Those of the synthesis that the paper speaks to; None if the report goes by groups."""
    synthesis = briefing.review.synthesis
    if not synthesis or not synthesis.themes:
        return None
    names = [one.name for one in synthesis.themes if any(paper in said.papers for said in (one.headline, *one.points))]
    return "; ".join(names) or "none"


def comparison(briefing: Briefing) -> Iterator[Block]:
    if not (rows := list(_rows(briefing))):
        return
    grouped = len({row.group for row in rows}) > 1

    def cell(claim: Claim | None) -> Line:
        return [worded(claim), " (", Citation(briefing.citations.place(claim), claim), ")"] if claim else [NOT_FOUND]

    def name(paper: Paper) -> Line:
        return [Strong(briefing.known_as(paper.id)), briefing.number(paper.id) + marks(paper)]

    yield Heading(2, "Comparison table")
    if not all(all(row.cells) for row in rows):
        yield Paragraph([f"Where a cell reads “{NOT_FOUND}”, the paper may still report it."], aside=True)
    yield Table(
        ["Paper", *["Theme"] * grouped, *_COLUMNS],
        [[name(row.paper), *[[row.group]] * grouped, *map(cell, row.cells)] for row in rows],
        widths=[2, *[2] * grouped, *_COLUMNS.values()],
    )


def comparison_csv(review: Review) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    briefing, text = Briefing(review), StringIO()
    writer = csv.writer(text)
    sourced = [name for column in _COLUMNS for name in (column, f"{column}: where")]
    writer.writerow(["Paper", "Year", "Title", "Authors", "Link", "Theme", "Method name", *sourced, "Notes"])
    for row in _rows(briefing):
        paper = row.paper
        cells = [
            briefing.name(paper),
            str(paper.year or ""),
            paper.title,
            "; ".join(paper.authors),
            link_of(paper) or "",
            row.group,
            briefing.profile(paper.id).method_name or "",
            *(part for claim in row.cells for part in _sourced(briefing, claim)),
            "; ".join(_notes(review, row)),
        ]
        writer.writerow(map(inert, cells))
    return text.getvalue().encode("utf-8-sig")


def _sourced(briefing: Briefing, claim: Claim | None) -> tuple[str, str]:
    if claim is None:
        return NOT_FOUND, ""
    said = worded(claim)
    return said.text if isinstance(said, Quote) else said, briefing.citations.bare_place(claim)


def _notes(review: Review, row: _Row) -> list[str]:
    notes = {
        "abstract only": row.paper.read_from == "abstract",
        "worded by a language model": any(claim and claim.written_by == "model" for claim in row.cells),
        SAMPLE_NOTICE: review.sample,
    }
    return cautions(row.paper) + [note for note, applies in notes.items() if applies]
