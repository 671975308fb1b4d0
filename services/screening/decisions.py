"""Reading the user's keep and drop decisions from a sheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..bounded import read_at_most
from ..decoding import decoded
from ..errors import BadInput
from ..records.columns import HEADER_ROWS
from ..records.delimited import MAX_CELL_CHARACTERS
from ..records.reader import MAX_BYTES, MAX_RECORDS
from ..sources.identifiers import bare_doi
from ..sources.models import Paper
from ..text import one_line, squeezed
from .sheets import YOUR_DECISION

_MEANS = dict.fromkeys(["keep", "kept", "k", "include", "included", "yes", "y", "1", "true", "relevant"], True)
_MEANS |= dict.fromkeys(["drop", "dropped", "d", "exclude", "excluded", "no", "n", "0", "false", "irrelevant"], False)
_MEANS |= dict.fromkeys("✓✔✅☑+", True) | dict.fromkeys("✗✘❌✖", False)
_UNDECIDED = frozenset(["", "?", "-", "–", "—", "unsure", "maybe", "duplicate"])
_COLUMNS = [squeezed(YOUR_DECISION), "decision", "included", "label"]
_LONGEST_HEADER = 100_000  # characters


@dataclass(frozen=True)
class Mark:
    row: int
    title: str
    doi: str | None
    record: str  # its number in the input, which tells records of one title apart
    keep: bool


def read_marks(path: Path) -> list[Mark]:
    try:
        data = read_at_most(path, MAX_BYTES)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if data is None:
        raise BadInput(f"{path} is larger than {MAX_BYTES // 1_000_000:,} MB. Keep only the rows you decided on.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput(f"{path} is a workbook. Save it as CSV.")
    return list(_marks(decoded(data), path))


def _marks(text: str, path: Path) -> Iterator[Mark]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    lines = io.StringIO(text, newline="")
    top, header, delimiter = _header(lines, path)
    column = next(name for name in _COLUMNS if name in header)
    number = top
    try:
        # Strictly, or an unclosed quotation mark would swallow the decisions under it.
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
        for number, cells in enumerate(rows, top + 1):
            if number - top > MAX_RECORDS and any(cells):
                raise BadInput(f"{path} has more than {MAX_RECORDS:,} rows. Keep only the rows you decided on.")
            row = dict(zip(header, cells, strict=False))
            word = _word(row.get(column, ""))
            if not word and _word(row.get("decision", "")) in ("keep", "drop"):  # words that screening never writes
                word = _word(row["decision"])
            if word in _MEANS:
                record = re.sub(r"[.,]0{1,2}$|\D", "", row.get("record", "").strip())  # 1,203 or 1203.0
                yield Mark(number, row.get("title", ""), bare_doi(row.get("doi")), record, _MEANS[word])
            elif word not in _UNDECIDED and word != column:  # joined sheets repeat the header
                said = one_line(row[column])[:40]
                raise BadInput(f"Row {number} of {path} says “{said}”. Write keep, drop or nothing.")
    except csv.Error as error:
        raise BadInput(f"Row {number + 1} of {path} is not sound CSV ({error}). Save it again as CSV.") from error


def _header(lines: Iterator[str], path: Path) -> tuple[int, list[str], str]:
    """Its row, its names and what parts them. A title or Excel's "sep=;" may stand above it."""
    for number, line in enumerate(islice(lines, HEADER_ROWS), 1):
        delimiter = max(",;\t|", key=line.count)
        names = [squeezed(name) for name in next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter), [])]
        if set(_COLUMNS) & set(names) and {"title", "doi"} & set(names):
            return number, names, delimiter
    raise BadInput(f"{path} needs a column {YOUR_DECISION}, and one of title or doi. --csv writes such a file.")


def _word(cell: str) -> str:
    """A sign is kept where it carries the meaning: -1 is not 1, and a tick is not nothing."""
    cell = one_line(cell).lstrip("'").removesuffix("\ufe0f")
    if number := re.fullmatch(r"([-−]?\d+)(?:[.,]0+)?", cell):
        return number[1]
    return cell if re.search(r"\d", cell) else squeezed(cell) or cell


def placed(marks: Sequence[Mark], papers: Sequence[Paper]) -> tuple[dict[int, bool], list[Mark]]:
    """The decisions by the place of their record, and the marks that fit no record."""
    titles = [squeezed(paper.title) for paper in papers]
    by_title = {title: place for place, title in reversed(list(enumerate(titles))) if title}
    by_doi = {paper.doi: place for place, paper in reversed(list(enumerate(papers))) if paper.doi}
    by_number = {str(place + 1): place for place in range(len(papers))}
    kept, strays = {}, []
    for mark in marks:
        title, place = squeezed(mark.title), by_number.get(mark.record.strip())
        if place is None or titles[place] != title:
            place = by_doi.get(mark.doi or "", by_title.get(title))
        if place is None:
            strays.append(mark)
        else:
            kept[place] = mark.keep
    return kept, strays
