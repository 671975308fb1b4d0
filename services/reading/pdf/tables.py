"""A table's words, sorted into rows and columns."""

from bisect import bisect
from itertools import pairwise

from ..models import Table
from .lines import line_of
from .shapes import Line, Piece

CELL_GAP = 0.62  # ems; the words of one cell stand closer
LONGEST_STUB = 7  # words, in a last row that has no other cell


def rows_of(lines: list[Line]) -> list[list[str]]:
    bands: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not bands or line.baseline - bands[-1][0].baseline > 0.45 * line.size:
            bands.append([])
        bands[-1] += _cells(line)
    edges = _column_edges(bands)
    rows: list[list[str]] = []
    full, pitch = _row_shape(bands)
    for index, band in enumerate(bands):
        row = [""] * (len(edges) + 1)
        for cell in sorted(band, key=lambda cell: cell.box.left):
            # A header that spans columns goes to the first of them.
            column = bisect(edges, min(cell.box.x, cell.box.left + (1 if index == 0 else 3) * cell.size))
            row[column] = f"{row[column]} {cell.text}".strip()
        filled = [cell for cell in row if cell]
        wrapped = len(filled) < len(row) / 2 + 0.5 and all(cell[0].islower() or cell[0] == "(" for cell in filled)
        centred = bool(rows) and band[0].baseline - bands[index - 1][0].baseline < 0.85 * band[0].size
        close = bool(rows) and band[0].baseline - bands[index - 1][0].baseline < min(0.8 * pitch, 1.5 * band[0].size)
        same_row = close and min(len(band), len(bands[index - 1])) <= full / 2
        if rows and (wrapped or same_row or (centred and not any(a and b for a, b in zip(rows[-1], row, strict=True)))):
            rows[-1] = [f"{above} {cell}".strip() for above, cell in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    while len(rows) > 2 and full > 2 and not any(rows[-1][1:]) and len(rows[-1][0].split()) > LONGEST_STUB:
        rows.pop()  # a note under the table
    used = [index for index in range(len(edges) + 1) if any(row[index] for row in rows)]
    return [[row[index] for index in used] for row in rows]


def _row_shape(bands: list[list[Line]]) -> tuple[int, float]:
    """The cells in a full row, and the least step between two such rows. The lines of one cell stand closer."""
    full = max(map(len, bands), default=0)
    steps = [b[0].baseline - a[0].baseline for a, b in pairwise(band for band in bands if len(band) > 0.75 * full)]
    return full, min(steps, default=0)


def _cells(line: Line) -> list[Line]:
    cells: list[list[Piece]] = [[line.pieces[0]]]
    for before, piece in pairwise(line.pieces):
        if piece.left - before.right > CELL_GAP * line.size:
            cells.append([])
        cells[-1].append(piece)
    return [line_of(cell) for cell in cells]


def _column_edges(bands: list[list[Line]]) -> list[float]:
    """The gaps that run through the fullest rows; headers that span columns have fewer cells."""
    if not bands:
        return []
    counts = sorted(map(len, bands))
    usual = counts[len(counts) * 2 // 3]
    spans = sorted((cell.box.left, cell.box.right) for band in bands if len(band) >= usual for cell in band)
    edges, reach = [], spans[0][1]
    for left, right in spans:
        if left > reach:
            edges.append((left + reach) / 2)
        reach = max(reach, right)
    return edges


def joined_over_pages(tables: list[Table]) -> list[Table]:
    joined: list[Table] = []
    for table in tables:
        if joined and joined[-1].label == table.label and "cont" in table.caption.lower():
            joined[-1].rows += table.rows[1:] if table.rows[:1] == joined[-1].rows[:1] else table.rows
        else:
            joined.append(table)
    return joined
