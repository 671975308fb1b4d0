"""How much room text takes, from Arial's advance widths, so that no font need be installed."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

EMU_PER_POINT = 12700
LINE_HEIGHT = 1.2  # PowerPoint's single spacing; LibreOffice's is a little less
_UNKNOWN_WIDTH = 0.85  # of an em: generous, since some other font will stand in
_IDEOGRAPHS = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
_PIECE = re.compile(f" |[{_IDEOGRAPHS}]|[^ {_IDEOGRAPHS}]+")

Align = Literal["l", "ctr", "r"]
Anchor = Literal["t", "ctr", "b"]


class Box(NamedTuple):
    """In points, from the top left corner."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, by: float) -> "Box":
        return Box(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)

    def shared_with(self, other: "Box") -> tuple[float, float]:
        """The width and height of the part that both cover."""
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0), max(height, 0)

    def holds_centre_of(self, other: "Box") -> bool:
        x, y = other.left + other.width / 2, other.top + other.height / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def in_emu(self) -> list[int]:
        return [round(length * EMU_PER_POINT) for length in self]


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    colour: str | None = None  # a theme colour; None keeps that of the placeholder


@dataclass(frozen=True)
class Paragraph:
    runs: tuple[Run, ...]
    size: float
    before: float = 0  # space above it
    align: Align | None = None


@cache
def _widths(bold: bool) -> dict[str, float]:
    table = json.loads(files(__package__).joinpath("arial_widths.json").read_text(encoding="utf-8"))
    by_width = table["bold" if bold else "regular"]
    return {character: int(width) / 1000 for width, characters in by_width.items() for character in characters}


def _unlisted_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    return 1 if unicodedata.east_asian_width(character) in "WF" else _UNKNOWN_WIDTH


@lru_cache(maxsize=50_000)
def ems(text: str, bold: bool = False) -> float:
    widths = _widths(bold)
    return sum(widths.get(character) or _unlisted_width(character) for character in text)


def _words(runs: Iterable[Run]) -> Iterator[tuple[float, float]]:
    """The width in ems of each stretch that no line break may part, after that of the space before it."""
    space = word = 0.0
    for run in runs:
        for piece in _PIECE.findall(run.text):
            if word and (piece == " " or re.match(f"[{_IDEOGRAPHS}]", piece)):
                yield space, word
                space = word = 0.0
            if piece == " ":
                space += ems(piece)
            else:
                word += ems(piece, run.bold)
    if word:
        yield space, word


def line_count(paragraph: Paragraph, width: float) -> int:
    room = max(width / paragraph.size, 1)
    lines, used = 1, 0.0
    for space, word in _words(paragraph.runs):
        if used + space + word <= room:
            used += space + word
            continue
        whole_lines, rest = divmod(word, room)  # a word wider than the box is broken anywhere
        lines += bool(used) + int(whole_lines)
        used = rest
    return lines


def height_of(paragraphs: Iterable[Paragraph], width: float) -> float:
    return sum(p.before + line_count(p, width) * p.size * LINE_HEIGHT for p in paragraphs)


def widest_word(paragraphs: Iterable[Paragraph]) -> float:
    return max((word * p.size for p in paragraphs for _, word in _words(p.runs)), default=0)


def widest_line(paragraphs: Iterable[Paragraph]) -> float:
    """The width at which nothing wraps."""
    return max((sum(ems(run.text, run.bold) for run in p.runs) * p.size for p in paragraphs), default=0)
