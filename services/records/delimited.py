"""CSV and its kin, whatever parts the cells."""

import csv
from collections.abc import Iterator
from itertools import islice

from .columns import HEADER_ROWS, Header, best_header, field_headed
from .models import Entry, Field, Problem

MAX_ROW_LINES = 2_000
MAX_CELL_CHARACTERS = 10_000_000  # lists of cited works outgrow the csv module's default

_DELIMITERS = ",\t;|"


def delimited_entries(text: str, opening: str) -> tuple[int, Iterator[Entry | Problem]] | None:
    """The header's line and the records under it, or None if the text's opening has no header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    top = opening.split("\n", HEADER_ROWS)[:HEADER_ROWS]
    found = [
        (*best, delimiter)
        for delimiter in _DELIMITERS
        if (best := best_header((number, _lenient(line, delimiter)) for number, line in enumerate(top, 1)))
    ]
    if not found:
        return None
    line, header, delimiter = max(found, key=lambda candidate: (len(candidate[1].columns), len(candidate[1].cells)))
    if len(header.columns) == 1 and _lists_fields_downwards(top[line - 1 :], delimiter):
        return line, _downward_entries(text.split("\n"), line - 1, delimiter)
    return line, header.entries(_rows(text, line, header, delimiter))


def _lists_fields_downwards(lines: list[str], delimiter: str) -> bool:
    """Embase can write each field on a row of its own, name first."""
    fields = [field_headed(cells[0]) for line in lines if (cells := _lenient(line, delimiter))]
    return fields[:1] == ["title"] and len(set(fields) - {None}) > 2


def _downward_entries(lines: list[str], at: int, delimiter: str) -> Iterator[Entry]:
    start = at
    values: dict[Field, list[list[str]]] = {}
    for index in range(at, len(lines)):
        name, *cells = _lenient(lines[index], delimiter) or [""]
        field = field_headed(name)
        if field == "title" and values:
            yield Entry(start + 1, values, names_apart=True)
            start, values = index, {}
        if field:  # "Source title" is better than the "Source" before it, which is a whole citation
            held = values.setdefault(field, [])
            held.insert(0 if name.lower() == "source title" else len(held), [cell for cell in cells if cell.strip()])
    yield Entry(start + 1, values, names_apart=True)


def _rows(text: str, at: int, header: Header, delimiter: str) -> Iterator[tuple[int, list[str]] | Problem]:
    """A row that cannot be read costs only its first line, so an unclosed quote does not swallow its neighbours."""
    lines, width = text.split("\n"), len(header.cells)
    while at < len(lines):
        cells, taken = _row(lines, at, delimiter, width)
        if cells is None:
            yield Problem(line=at + 1, reason="a quotation mark in the row is not closed")
        elif width == 1:  # a list of titles, whose commas nobody quoted
            yield at + 1, cells if len(cells) == 1 else [lines[at]]
        elif any(map(str.strip, cells[width:])):
            reason = f"the row has {len(cells)} cells and the header {width}: put quotes round text with {delimiter!r}"
            yield Problem(line=at + 1, reason=reason)
        else:
            yield at + 1, cells
        at += taken


def _row(lines: list[str], at: int, delimiter: str, width: int) -> tuple[list[str] | None, int]:
    """The cells of the row that starts on this line, and how many lines it takes."""
    line = lines[at]
    if '"' not in line:
        return line.split(delimiter), 1
    following = islice((lines[index] + "\n" for index in range(at, len(lines))), MAX_ROW_LINES)
    reader = csv.reader(following, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
        if reader.line_num == 1 or not any(map(str.strip, cells[width:])):
            return cells, reader.line_num
    except csv.Error:
        pass
    # Web of Science quotes nothing, though a title may start with a quotation; others leave inner quotes undoubled.
    plain = line.split(delimiter)
    if len(plain) == width and (delimiter == "\t" or all(cell.count('"') % 2 == 0 for cell in plain)):
        return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in plain], 1
    quoted = line.strip()[1:-1].split(f'"{delimiter}"')
    if len(quoted) == width and line[0] == line.rstrip()[-1] == '"':
        return quoted, 1
    cells = _lenient(line, delimiter)
    return (cells if len(cells) == width and line.count('"') % 2 == 0 else None), 1


def _lenient(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
