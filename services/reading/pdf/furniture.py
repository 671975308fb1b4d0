"""Running heads, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from .shapes import Line, Page, Piece

MARGIN = 0.14  # of the page's height
FEWEST_LINE_NUMBERS = 5
MOST_MARGIN_LINES = 400

_PAGE_NUMBER = re.compile(r"(page )?[-– ]*\d{1,5}[-– ]*((of|/) ?\d+)?", re.I)


def unnumbered(pages: list[Page]) -> list[list[Piece]]:
    """Each page's words. A page with few lines has its numbers where the full pages have theirs."""

    def places(piece: Piece) -> set[tuple[bool, int, float]]:
        return {(True, round(piece.left), piece.size), (False, round(piece.right), piece.size)}

    kept = [without_line_numbers(page.pieces) for page in pages]
    seen: Counter[tuple[bool, int, float]] = Counter()
    for page, pieces in zip(pages, kept, strict=True):
        if len(pieces) < len(page.pieces):
            words = set(map(id, pieces))
            seen.update({place for piece in page.pieces if id(piece) not in words for place in places(piece)})
    usual = {place for place, count in seen.items() if count >= max(2, len(pages) / 4)}
    return [[p for p in pieces if not (p.text.isdecimal() and places(p) & usual)] for pieces in kept] if usual else kept


def without_line_numbers(pieces: list[Piece]) -> list[Piece]:
    """Line numbers count up evenly down one edge, outside the text."""
    stacks: dict[tuple[bool, int], list[Piece]] = defaultdict(list)
    words = [piece for piece in pieces if len(piece.text) > 3 and piece.text.isalpha()]
    for piece in pieces:
        if piece.text.isdecimal() and len(piece.text) < 6:
            stacks[True, round(piece.left / 3)].append(piece)
            stacks[False, round(piece.right / 3)].append(piece)
    numbers: set[int] = set()
    for stack in stacks.values():
        if len(stack) < FEWEST_LINE_NUMBERS or stack[0].embedded:
            continue
        stack.sort(key=lambda piece: piece.baseline)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(stack)]
        if max(steps.count(1), steps.count(5)) < 0.8 * len(steps):
            continue
        first, last = stack[0], stack[-1]
        beside = [word for word in words if first.baseline - 2 <= word.baseline <= last.baseline + 2]
        outside = all(word.left > last.right for word in beside) or all(word.right < last.left for word in beside)
        # A numbered list is outside its own text too, but it leaves many of the lines between unnumbered.
        rows = len({round(word.baseline / 4) for word in beside})
        every_line = steps.count(5) > steps.count(1) or len(stack) >= min(0.75 * rows, 35)
        if outside and every_line and len(beside) >= 0.6 * len(words):
            numbers.update(map(id, stack))
    return [piece for piece in pieces if id(piece) not in numbers]


def set_furniture_aside(pages: list[Page]) -> None:
    """What stands at the same height in the margins of several pages, digits apart, is not the paper's text."""
    places: dict[tuple[str, int], set[int]] = defaultdict(set)
    marginal = {page: _outermost(page) for page in pages}
    for page, lines in marginal.items():
        for line in lines:
            places[_gist(line, page), round(line.baseline / 3)].add(page.number)
    needed = 2 if len(pages) < 8 else 3
    for page, lines in marginal.items():
        for line in lines:
            gist, height = _gist(line, page), round(line.baseline / 3)
            seen = set().union(*(places.get((gist, height + step), ()) for step in (-1, 0, 1)))
            labels_float = re.match(r"(?i)fig|table", gist)
            often = needed if not 0.1 < line.box.y / page.height < 0.9 else max(needed, len(pages) / 3)
            if (len(seen) >= often and not labels_float and _stands_apart(line, page)) or (
                _PAGE_NUMBER.fullmatch(line.text) and line.box.y > 0.9 * page.height and _stands_apart(line, page)
            ):
                page.furniture.append(line)
        page.furniture = _detached(page.furniture, page)
        aside = set(page.furniture)
        page.lines = [line for line in page.lines if line not in aside]
    _drop_ornaments(pages)


def _detached(lines: list[Line], page: Page) -> list[Line]:
    """A line of the text may happen to recur too, but it lies close to the rest of its paragraph."""
    aside = set(lines)
    text = [line for line in page.lines if line not in aside and len(line.text) > 20]
    for line in sorted(lines, key=lambda line: abs(line.box.y - page.height / 2)):
        close = (other for other in text if 2 < abs(other.baseline - line.baseline) < 1.5 * line.size)
        if any(
            other.size == line.size and other.box.shared_width(line.box) > 0.6 * line.box.width > 30 for other in close
        ):
            aside.remove(line)
            text.append(line)
    return [line for line in lines if line in aside]


def _drop_ornaments(pages: list[Page]) -> None:
    """Rules, bands and logos that recur in the margins would be cropped with a figure."""
    seen = Counter(place for page in pages for place in {tuple(map(round, box)) for box in page.drawings})
    for page in pages:
        page.drawings = [
            box
            for box in page.drawings
            if seen[tuple(map(round, box))] < max(3, len(pages) / 3)
            or (box.bottom > 0.1 * page.height and box.top < 0.9 * page.height)
        ]


def _gist(line: Line, page: Page) -> str:
    """Its letters. A bare number must count up with the pages, which the numbers on a chart's axis do not."""
    if line.text.isdecimal() and len(line.text) < 7:
        return str(int(line.text) - page.number)
    return re.sub(r"[\W\d]+", "", line.text) or ("-" if _PAGE_NUMBER.fullmatch(line.text) else line.text)


def _outermost(page: Page) -> list[Line]:
    def is_marginal(line: Line) -> bool:
        margin = MARGIN / 3 if line.pieces[0].embedded else MARGIN  # like charts may top several pages
        return not margin < line.box.y / page.height < 1 - margin

    return list(filter(is_marginal, page.lines))[:MOST_MARGIN_LINES]


def _stands_apart(line: Line, page: Page) -> bool:
    """At most two other rows lie between it and the paper's edge."""
    sign = 1 if line.box.y > page.height / 2 else -1
    own = (other for other in _outermost(page) if not other.pieces[0].embedded)
    beyond = {round(other.baseline / 4) for other in own if sign * (other.baseline - line.baseline) > 4}
    return len(beyond) <= (0 if _PAGE_NUMBER.fullmatch(line.text) and 0.1 < line.box.y / page.height < 0.9 else 2)
