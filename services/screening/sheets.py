"""Screened records as CSV and RIS."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..files import replacing
from ..spreadsheets import inert
from ..text import one_line
from ..writing.records import authors_of, kind_of, link_of, pages_of, venue_of
from .batch import Row

YOUR_DECISION = "your_decision"

_COLUMNS = [YOUR_DECISION, "decision", "score", "title", "reason", "abstract", "authors", "year", "journal", "doi"]
_RIS_TYPES = {"article": "JOUR", "conference": "CPAPER", "preprint": "UNPB", "webpage": "ELEC"}


def write_csv(rows: Sequence[Row], path: Path) -> None:
    """Every record, in the order given. The byte order mark makes Excel read it as UTF-8."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*_COLUMNS, "record"])
        for number, row in enumerate(rows, 1):
            paper, yours = row.paper, "" if row.kept is None else "keep" if row.kept else "drop"
            cells = [yours, row.decision, f"{row.score:.4f}", paper.title, row.reason, paper.abstract]
            cells += ["; ".join(paper.authors), str(paper.year or ""), paper.venue or "", paper.doi or "", str(number)]
            writer.writerow(map(inert, cells))


def write_ris(rows: Sequence[Row], path: Path) -> None:
    """What goes on to full-text reading: the included and the unsure, best first."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\r\n") as file:
        for row in sorted((row for row in rows if row.decision in ("include", "unsure")), key=lambda row: -row.score):
            file.writelines(f"{tag}  - {one_line(text)}\n" for tag, text in _tags(row) if text)
            file.write("ER  - \n\n")


def _tags(row: Row) -> Iterator[tuple[str, str | None]]:
    paper = row.paper
    yield from [("TY", _RIS_TYPES.get(kind_of(paper), "GEN")), ("TI", paper.title)]
    for name in authors_of(paper):
        yield "AU", ", ".join([name.surname, name.given, *[name.suffix] * bool(name.suffix)])
    yield from [("PY", str(paper.year or "")), ("T2", venue_of(paper)), ("VL", paper.volume), ("IS", paper.issue)]
    yield from zip(("SP", "EP"), pages_of(paper), strict=False)
    yield from [("DO", paper.doi), ("UR", link_of(paper)), ("AB", paper.abstract), ("KW", f"litdeck: {row.decision}")]
    yield "N1", f"Screening score {row.score:.2f}. {row.reason}"
