"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..archives import open_archive
from ..errors import BadInput
from ..markup import BeyondLimit
from .columns import HEADER_ROWS, MAX_COLUMNS, Header, best_header
from .models import Entry, Problem

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_EXPANSION = 200  # text packs about 5 to 1, and empty formatted rows up to 50
MAX_ROWS = 1_048_576  # Excel's own

_ESCAPE = re.compile(r"_x00([01][0-9A-F])_")  # how workbooks store control characters


def workbook_entries(data: bytes) -> Iterator[Entry | Problem]:
    """The records of the sheet whose header names the most fields. Other sheets with records are reported."""
    import openpyxl

    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables = [(sheet, *found) for sheet in book.worksheets if (found := _header_of(sheet))]
            if not tables:
                raise BadInput("has no sheet with a column headed Title or Abstract")
            sheet, row, header = max(
                tables, key=lambda table: (table[0].sheet_state == "visible", len(table[2].columns))
            )
            others = [
                Problem(line=line, reason=f'sheet "{other.title}" was not read, only "{sheet.title}": save it apart')
                for other, line, _ in tables
                if other is not sheet
            ]
            yield from chain(header.entries(_rows_under(sheet, row, len(header.cells))), others)
    except BadInput:
        raise
    except BeyondLimit as error:
        raise BadInput(f"{error}. Save the records as CSV") from error
    except Exception as error:  # zip, XML and openpyxl each have their own
        raise BadInput("is a damaged workbook. Open it in a spreadsheet program and save it again") from error


def _check_archive(data: bytes) -> None:
    with open_archive(data, min(MAX_UNPACKED_BYTES, max(MAX_EXPANSION * len(data), 10_000_000))) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise BadInput("is an archive or a document, not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV")


def _header_of(sheet: Any) -> tuple[int, Header] | None:
    sheet.reset_dimensions()  # some programs state a wrong size
    top = enumerate(islice(sheet.iter_rows(values_only=True), HEADER_ROWS), 1)
    return best_header((number, [_text(value) for value in values[:MAX_COLUMNS]]) for number, values in top)


def _rows_under(sheet: Any, header: int, width: int) -> Iterator[tuple[int, list[str]]]:
    """One cell in the sheet's far corner must not cost a million rows of 16,384 cells."""
    rows = sheet.iter_rows(min_row=header + 1, max_col=width, values_only=True)
    for number, values in enumerate(islice(rows, MAX_ROWS), header + 1):
        if values.count(None) < len(values):
            yield number, [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else _ESCAPE.sub(" ", str(value))
