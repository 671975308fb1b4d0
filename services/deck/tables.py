"""A table's type size, column widths and row heights."""

import re
from dataclasses import dataclass, replace

from .design import WHITE
from .measuring import LINE_HEIGHT, Box, Paragraph, height_of, widest_line, widest_word
from .models import Point, Table
from .typesetting import plain, stacked, usable

CELL_MARGIN_X, CELL_MARGIN_Y = 9, 4
_PROSE_SIZES, _DATA_SIZES = (20, 18, 16, 14), (18, 16, 14, 12)
_MOST_PADDING = 22  # what a row may gain when there is room to spare
_LARGE_SIZES, _LARGE_PADDING = (24, 22, *_PROSE_SIZES), 56
_SHORT_COLUMN = 190  # a column up to this wide is spared from wrapping
_QUANTITY = re.compile(r"[^\w]*\d[\d\W]*[a-zA-Z]?\W*")


@dataclass(frozen=True)
class Grid:
    box: Box
    widths: list[float]
    heights: list[float]
    cells: list[list[list[Paragraph]]]  # the header first
    fits: bool


def _cells(table: Table, size: int) -> list[list[list[Paragraph]]]:
    count = max([len(table.header), *(len(row) for row in table.rows)])
    header = [[plain(name, min(size, 16), WHITE, bold=True)] for name in table.header]
    rows = [header, *([stacked(cell, size) or [plain("", size)] for cell in row] for row in table.rows)]
    rows = [row + [[plain("", size)]] * (count - len(row)) for row in rows]
    for column in range(1, count):
        if table.borrowed and _holds_quantities([row[column] for row in table.rows if column < len(row)]):
            for row in rows:
                row[column] = [replace(paragraph, align="r") for paragraph in row[column]]
    return rows


def _holds_quantities(column: list[Point]) -> bool:
    column = [cell for cell in column if cell.text.strip(" -–—")]  # a dash stands for no value
    return 2 * sum(len(cell.text) < 30 and bool(_QUANTITY.fullmatch(cell.text)) for cell in column) > len(column)


def _widths(least: list[float], most: list[float], room: float) -> list[float]:
    if sum(most) <= room:
        return [width * room / sum(most) for width in most]
    spared = [max(low, min(high, _SHORT_COLUMN)) for low, high in zip(least, most, strict=True)]
    start = spared if sum(spared) <= room * 0.8 else least
    wanted = [high - low for low, high in zip(start, most, strict=True)]
    if sum(start) >= room:
        return [width * room / sum(start) for width in start]
    return [low + (room - sum(start)) * want / sum(wanted) for low, want in zip(start, wanted, strict=True)]


def _grid(table: Table, box: Box, size: int, reserve: int) -> Grid:
    cells = _cells(table, size)
    columns = [[paragraph for cell in column for paragraph in cell] for column in zip(*cells, strict=True)]
    stretch, margins = 1 / usable(1, reserve), 2 * CELL_MARGIN_X
    least = [widest_word(column) * stretch + margins + 1 for column in columns]
    if not table.borrowed:  # prose may break a freak word; data may not break a value
        least = [min(width, box.width / len(columns)) for width in least]
    most = [widest_line(column) * stretch + margins + 1 for column in columns]
    width = min(box.width, max(sum(most) * 1.3, 520)) if table.borrowed else box.width
    widths = _widths(least, most, width)
    heights = [
        max(height_of(cell, usable(room - margins, reserve)) for cell, room in zip(row, widths, strict=True))
        + 2 * CELL_MARGIN_Y
        for row in cells
    ]
    spare = box.height - sum(heights)
    most_padding = size * LINE_HEIGHT * 0.6 if table.borrowed else _LARGE_PADDING if table.large else _MOST_PADDING
    padding = min(max(spare, 0) / len(heights), most_padding)
    heights = [heights[0] + min(padding, 8), *(height + padding for height in heights[1:])]
    placed = Box(box.left + (box.width - width) / 2, box.top, width, sum(heights))
    return Grid(placed, widths, heights, cells, spare >= 0 and sum(least) <= width)


def lay_out_table(table: Table, box: Box, reserve: int) -> Grid:
    """At the largest size that fits, else at the smallest."""
    for size in _DATA_SIZES if table.borrowed else _LARGE_SIZES if table.large else _PROSE_SIZES:
        grid = _grid(table, box, size, reserve)
        if grid.fits:
            break
    return grid
