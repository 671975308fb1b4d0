"""From lines to blocks, and the order in which blocks are read."""

import re
from collections import Counter
from itertools import groupby, pairwise

from ..labels import label_of
from .shapes import Block, Body, Box, Font, Line, Page

MAX_COLUMN_DEPTH = 3
MOST_RULES = 300
OPEN_BLOCKS = 40  # how many of the latest blocks a line may continue

_NUMBERED = re.compile(r"\d+(\.\d+)+\.? +[A-Z]")


def body_of(pages: list[Page]) -> Body:
    """The early pages count most: references and appendices can outweigh a short paper."""
    sizes: Counter[float] = Counter()
    wordy = [(page, line) for page in pages for line in page.lines if _is_wordy(line)]
    wordy = wordy or [(page, line) for page in pages for line in page.lines]
    for page, line in wordy:
        citing = re.search(r"\b(19|20)\d\d\b|[A-Z]\.[,;]", line.text)
        sizes[round(line.size * 2) / 2] += len(line.text) * (1 if citing else 4) * (3 if page.number <= 6 else 1)
    rough = sizes.most_common(1)[0][0] if sizes else 10
    lines = [line for _, line in wordy if abs(line.size - rough) <= 0.3]
    if not lines:
        return Body(rough, Font("", False, False, False), 1.2 * rough, 400)
    size = Counter(line.size for line in lines).most_common(1)[0][0]
    steps = (round((b.baseline - a.baseline) * 2) / 2 for a, b in pairwise(lines))
    pitches = Counter(step for step in steps if 0.9 * size < step < 3 * size)
    widths = Counter(round(line.box.width / 10) * 10 for line in lines)
    font = Counter(line.font for line in lines).most_common(1)[0][0]
    return Body(size, font, pitches.most_common(1)[0][0] if pitches else 1.2 * size, widths.most_common(1)[0][0])


def _is_wordy(line: Line) -> bool:
    return len(line.text) > 30 and line.widest_gap < 1 and not line.pieces[0].embedded


def blocks_of(page: Page, body: Body) -> list[Block]:
    groups: list[list[Line]] = []
    rules = [box for box in page.drawings if box.height < 3.5 and box.width > 60][:MOST_RULES]
    for line in sorted(page.lines, key=lambda line: (round(line.baseline), line.box.left)):
        above = [group for group in groups[-OPEN_BLOCKS:] if _lies_over(group[-1], line)]
        group = max(above, key=lambda group: (group[-1].baseline, group[-1].box.width), default=None)
        if group and _continues(group, line, body) and not _is_ruled_off(group[-1], line, rules):
            group.append(line)
            groups.append(groups.pop(groups.index(group, max(len(groups) - OPEN_BLOCKS, 0))))
        else:
            groups.append([line])
    return [Block(group, page.number) for group in groups]


def _lies_over(upper: Line, lower: Line) -> bool:
    return upper.box.shared_width(lower.box) > 0 and upper.pieces[0].embedded == lower.pieces[0].embedded


def _continues(group: list[Line], line: Line, body: Body) -> bool:
    last = group[-1]
    step = line.baseline - last.baseline
    leading = body.pitch / body.size if line.size < 1.1 * body.size else max(body.pitch / body.size, 1.3)
    reach = max(1.22 * leading, 1.42) * line.size
    if min(len(last.text), len(line.text)) > 45 and line.font == last.font and not last.text.endswith("."):
        reach = max(reach, min(1.05 * body.pitch, 1.7 * line.size))  # small type may keep the text's line spacing
    if len(group) > 1:  # a caption may be single-spaced in a double-spaced paper
        reach = min(reach, 1.45 * (last.baseline - group[-2].baseline))
    small_capitals = line.text.isupper() and last.text.isupper() and any(p.size == line.size for p in last.pieces)
    if small_capitals and line.size > 1.2 * body.size and 0 < step < 1.4 * last.size:
        return True
    if not 0.5 * line.size < step <= reach or abs(line.size - last.size) > 0.06 * line.size:
        return len(group) == 1 and _is_bare_label(last) and 0 < step < 2.2 * last.size and len(line.text) > 10
    closed = last.text.endswith((".", ":", "?", "]", ")"))
    label, caption = label_of(line.text), label_of(group[0].text)
    if label and label.mark and label.rest and (closed or last.bold):
        return False
    if caption:  # in a manuscript, only an indent sets the next paragraph off
        indented = line.box.left > last.box.left + line.size and line.box.right > last.box.right + line.size
        return not (closed and indented and body.has_size(line.size))
    if closed and line.italic and not last.italic and line.box.width < 0.7 * body.width and line.text[-1].isalpha():
        return False
    if label and line.pieces[0].font.bold and not last.bold:
        return False
    if (line.bold or line.italic) and _NUMBERED.match(line.text):
        return False
    if last.bold != line.bold:
        if line.bold:
            return not closed and last.box.right > line.box.right - line.size and line.text[0].islower()
        return line.pieces[0].font.bold or (len(group) > 1 and not group[-2].bold)
    if len(group) == 1 and line.font == body.font and last.box.width < 0.75 * min(body.width, line.box.width):
        return any(piece.font == body.font for piece in last.pieces) or last.font.math  # else it is a heading
    return not (last.italic and not line.italic and _NUMBERED.match(group[0].text))


def _is_ruled_off(last: Line, line: Line, rules: list[Box]) -> bool:
    """A table may start right under its caption, and text right under a table. An underline lies higher."""
    between = (rule for rule in rules if last.baseline + 0.27 * last.size < rule.y < line.box.y)
    return any(rule.shared_width(line.box) > 0.5 * line.box.width for rule in between) and not _is_bare_label(last)


def _is_bare_label(line: Line) -> bool:
    found = label_of(line.text)
    return found is not None and not found.rest


def in_reading_order(blocks: list[Block], depth: int = 0) -> list[Block]:
    """Blocks that span the gutter cut the page into bands; within a band, left comes before right."""
    blocks = sorted(blocks, key=lambda block: (round(block.lines[0].baseline / 3), block.box.left))
    gutter = _gutter(blocks) if depth < MAX_COLUMN_DEPTH else None
    if gutter is None:
        return blocks
    ordered: list[Block] = []
    for spans, group in groupby(blocks, lambda block: block.box.left < gutter < block.box.right):
        band = list(group)
        if spans:
            ordered += band
        else:
            ordered += in_reading_order([block for block in band if block.box.left < gutter], depth + 1)
            ordered += in_reading_order([block for block in band if block.box.left >= gutter], depth + 1)
    return ordered


def _gutter(blocks: list[Block]) -> float | None:
    """The upright line with most text side by side across it."""
    texts = [block for block in blocks if len(block.text) > 40]
    texts = sorted(texts, key=lambda block: -len(block.text))[:OPEN_BLOCKS]
    best, gutter = 0.0, None
    for edge in sorted({round(block.box.left) - 2 for block in texts}):
        left = [block.box for block in texts if block.box.right <= edge]
        right = [block.box for block in texts if block.box.left >= edge]
        score = sum(max(a.shared_height(b), 0) * min(a.width, b.width) for a in left for b in right)
        if score > best:
            best, gutter = score, (max(box.right for box in left) + edge) / 2
    return gutter
