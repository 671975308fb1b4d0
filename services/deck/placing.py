"""Which citations a lineage shows, and the rows in which its arrows are clearest."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import combinations
from random import Random

from .diagrams import NODE_HEIGHT, NODE_WIDTH, middle_of, sides_joined
from .measuring import Box

Link = tuple[int, int]  # the cited, then the citing
Cell = tuple[int, int]  # column and row
Spot = tuple[float, float]

_TRIES = 6
_CLEARANCE = 0.03  # of a cell


def _reaches(start: int, end: int, links: Collection[Link]) -> bool:
    seen, waiting = {start}, [start]
    while waiting:
        here = waiting.pop()
        following = {citing for cited, citing in links if cited == here} - seen
        seen |= following
        waiting += following
    return end in seen


def pruned(links: Sequence[Link]) -> list[Link]:
    """Without those that close a circle (preprints do cite each other) and those that a chain implies."""
    kept: list[Link] = []
    for cited, citing in dict.fromkeys(links):
        if not _reaches(citing, cited, kept):
            kept.append((cited, citing))
    return [link for link in kept if not _reaches(*link, [other for other in kept if other != link])]


def _box(cell: Cell) -> Box:
    return Box(cell[0] - NODE_WIDTH / 2, cell[1] - NODE_HEIGHT / 2, NODE_WIDTH, NODE_HEIGHT)


def _line(link: Link, cells: Sequence[Cell]) -> tuple[Spot, Spot]:
    return _between(cells[link[0]], cells[link[1]])


@lru_cache(maxsize=4096)
def _between(start: Cell, end: Cell) -> tuple[Spot, Spot]:
    leaves, enters = sides_joined(start, end)
    return middle_of(_box(start), leaves), middle_of(_box(end), enters)


@lru_cache(maxsize=32_768)  # the search meets the same few arrows and cells again and again
def _touches(line: tuple[Spot, Spot], cell: Cell) -> bool:
    low, high = 0.0, 1.0
    for start, end, centre, size in zip(*line, cell, (NODE_WIDTH, NODE_HEIGHT), strict=True):
        reach = size / 2 + _CLEARANCE
        if min(start, end) > centre + reach or max(start, end) < centre - reach:
            return False
        if start != end:
            enters, leaves = sorted((centre + way * reach - start) / (end - start) for way in (-1, 1))
            low, high = max(low, enters), min(high, leaves)
    return low <= high


def is_blocked(link: Link, cells: Sequence[Cell]) -> bool:
    """Whether its arrow would run through another paper."""
    line = _line(link, cells)
    return any(_touches(line, cell) for place, cell in enumerate(cells) if place not in link)


def _cross(first: tuple[Spot, Spot], second: tuple[Spot, Spot]) -> bool:
    def parts(line: tuple[Spot, Spot], ends: tuple[Spot, Spot]) -> bool:
        (x, y), (to_x, to_y) = line
        one, other = ((to_x - x) * (end[1] - y) - (to_y - y) * (end[0] - x) for end in ends)
        return one * other < -1e-9

    return parts(first, second) and parts(second, first)


def _clutter(cells: Sequence[Cell], links: Sequence[Link], rows: int) -> float:
    lines = [_line(link, cells) for link in links]
    return (
        50 * sum(is_blocked(link, cells) for link in links)
        + 6 * sum(_cross(*pair) for pair in combinations(lines, 2))
        + sum((cells[cited][1] - cells[citing][1]) ** 2 for cited, citing in links) / 2
        + sum(abs(row - (rows - 1) / 2) for _, row in cells) / 10
    )


def _settled(cells: list[Cell], links: Sequence[Link], rows: int) -> tuple[float, list[Cell]]:
    """Move or swap papers within their columns for as long as that helps."""
    least, before = _clutter(cells, links, rows), float("inf")
    while least < before:
        before = least
        for place in range(len(cells)):
            for row in range(rows):
                here, there = cells[place], (cells[place][0], row)
                moved = [there if cell == here else here if cell == there else cell for cell in cells]
                if here != there and (clutter := _clutter(moved, links, rows)) < least:
                    least, cells = clutter, moved
    return least, cells


def placed(columns: Sequence[int], links: Sequence[Link]) -> list[Cell]:
    """A cell for each paper, given its column. The same input always gives the same cells."""
    rows, dice = max(3, *map(columns.count, columns)), Random(0)
    tries = []
    for _ in range(_TRIES):
        free = {column: dice.sample(range(rows), rows) for column in sorted(set(columns))}
        tries.append(_settled([(column, free[column].pop()) for column in columns], links, rows))
    cells = min(tries)[1]
    top = min(row for _, row in cells)
    return [(column, row - top) for column, row in cells]
