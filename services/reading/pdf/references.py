"""Cutting the reference list into its entries."""

import re
from collections import Counter, defaultdict

from ..labels import REFERENCES, without_number
from .hyphens import Spelling
from .shapes import Block, Line, Role

_NUMBER = re.compile(r"\[(\d{1,4})\] ?|\(?(\d{1,4})[.)](?: |(?=[^\W\d])|$)|(\d{1,3}) (?=[^\W\d])")


def unheaded_start(blocks: list[Block]) -> Block | None:
    """Where a numbered list of references starts in a paper that gives it no heading."""
    if any(block.role is Role.HEADING and REFERENCES.fullmatch(without_number(block.text)[0]) for block in blocks):
        return None
    for index in reversed(range(len(blocks))):
        if re.match(r"(\[1\]|1\.) ?[^\W\d]", blocks[index].text):
            ahead = " ".join(block.text for block in blocks[index : index + 8])[:900]
            years, initials = re.findall(r"\b(?:19|20)\d\d\b", ahead), re.findall(r"\b[A-Z]{1,2}[.,]", ahead)
            if len(years) >= 2 and len(initials) >= 4 and len(years) * 300 >= len(ahead):
                return blocks[index]
    return None


def entries_of(blocks: list[Block], spelling: Spelling) -> list[str]:
    sizes: Counter[float] = Counter()
    for block in blocks[:12]:
        sizes[block.size] += min(len(block.text), 600)
    if not sizes:
        return []
    size = sizes.most_common(1)[0][0]
    blocks = [
        block for block in blocks if abs(block.size - size) < 0.07 * size and not block.lines[0].pieces[0].embedded
    ]
    entries = _by_number(blocks) or _by_shape(blocks)
    return [text for entry in entries if len(text := spelling.joined(entry)) > 15]


def _by_number(blocks: list[Block]) -> list[list[str]]:
    entries: list[list[str]] = []
    expected, open_entry = 1, False
    for block in blocks:
        for line in block.lines:
            match = _NUMBER.match(line.text)
            if match and expected <= int(match[match.lastindex or 0]) <= expected + 1:
                expected, open_entry = int(match[match.lastindex or 0]) + 1, True
                entries.append([rest] if (rest := line.text[match.end() :]) else [])
            elif line.text.startswith("©") or (line is block.lines[0] and _opens_with_a_name(line)):
                open_entry = False  # a notice, or an author's biography
            elif open_entry:
                entries[-1].append(line.text)
    return entries if len(entries) * 8 >= sum(len(block.lines) for block in blocks) or len(entries) > 9 else []


def _opens_with_a_name(line: Line) -> bool:
    return all(piece.font.bold and piece.text[0].isupper() for piece in line.pieces[:2])


def _by_shape(blocks: list[Block]) -> list[list[str]]:
    """Entries start at the margin if their other lines hang; otherwise after a gap or a short line."""
    lefts: dict[int, set[int]] = defaultdict(set)
    for block in blocks:
        lefts[block.page].update(round(line.box.left) for line in block.lines)

    def hangs(line: Line, page: int) -> bool:
        return any(0.5 * line.size < line.box.left - left < 4 * line.size for left in lefts[page])

    lines = [(block, line) for block in blocks for line in block.lines]
    hanging = sum(hangs(line, block.page) for block, line in lines) > 0.2 * len(lines)
    entries: list[list[str]] = []
    previous = None
    for block, line in lines:
        if hanging:
            starts = not hangs(line, block.page)
        else:
            short = previous is not None and previous.box.right < block.box.right - 6 * line.size
            starts = (line is block.lines[0] or short) and not line.text[0].islower()
        if starts or not entries:
            entries.append([])
        entries[-1].append(line.text)
        previous = line
    return entries
