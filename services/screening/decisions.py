"""Reading the user's keep and drop decisions from a sheet."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..decoding import decoded
from ..errors import BadInput
from ..records.delimited import MAX_CELL_CHARACTERS
from ..records.reader import MAX_BYTES
from ..sources.identifiers import bare_doi
from ..sources.models import Paper
from ..text import one_line, squeezed
from .sheets import YOUR_DECISION

_MEANS = dict.fromkeys(["keep", "kept", "k", "include", "included", "yes", "y", "1", "true", "relevant"], True)
_MEANS |= dict.fromkeys(["drop", "dropped", "d", "exclude", "excluded", "no", "n", "0", "false", "irrelevant"], False)
_UNDECIDED = frozenset(["", "unsure", "maybe", "duplicate"])
_COLUMNS = [squeezed(YOUR_DECISION), "decision", "included", "label"]


@dataclass(frozen=True)
class Mark:
    row: int
    title: str
    doi: str | None
    record: str  # its number in the input, which tells records of one title apart
    keep: bool


def read_marks(path: Path) -> list[Mark]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES // 1_000_000:,} MB. Keep only the rows you decided on.")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput(f"{path} is a workbook. Save it as CSV.")
    try:
        return list(_marks(decoded(data), path))
    except csv.Error as error:
        raise BadInput(f"{path} is not a sound CSV file ({error}). Save it again as CSV.") from error


def _marks(text: str, path: Path) -> Iterator[Mark]:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=text.partition("\n")[0].count))
    header = [squeezed(name) for name in next(rows, [])]
    column = next((name for name in _COLUMNS if name in header), None)
    if column is None or not {"title", "doi"} & set(header):
        raise BadInput(f"{path} needs a column {YOUR_DECISION}, and one of title or doi. --csv writes such a file.")
    for number, cells in enumerate(rows, 2):
        row = dict(zip(header, cells, strict=False))
        word = squeezed(row.get(column, ""))
        if not word and squeezed(row.get("decision", "")) in ("keep", "drop"):  # words that screening never writes
            word = squeezed(row["decision"])
        if word in _MEANS:
            yield Mark(number, row.get("title", ""), bare_doi(row.get("doi")), row.get("record", ""), _MEANS[word])
        elif word not in _UNDECIDED:
            raise BadInput(f"Row {number} of {path} says “{one_line(row[column])[:40]}”. Write keep, drop or nothing.")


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
