"""How much room text takes, from its font's advance widths."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from .fonts import ARIAL, unlisted_width, widths_of

EMU_PER_POINT = 12700
LINE_HEIGHT = 1.2  # PowerPoint's single spacing; LibreOffice's is a little less
_font = ContextVar("font", default=ARIAL)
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

    @property
    def area(self) -> float:
        return self.width * self.height

    @staticmethod
    def between(left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(left, top, max(right - left, 0), max(bottom - top, 0))

    def clipped(self, limit: "Box") -> "Box":
        return Box(max(self.left, limit.left), max(self.top, limit.top), *self.shared_with(limit))

    def after(self, left: float = 0, top: float = 0) -> "Box":
        """The part to the right of `left` and below `top`."""
        return Box.between(max(self.left, left), max(self.top, top), self.right, self.bottom)

    def scaled(self, by: float) -> "Box":
        return Box(*(length * by for length in self))

    def columns(self, count: int, gap: float) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [self._replace(left=self.left + place * (width + gap), width=width) for place in range(count)]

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
    scale: float = 1  # of its paragraph's size


@dataclass(frozen=True)
class Paragraph:
    runs: tuple[Run, ...]
    size: float
    before: float = 0  # space above it
    align: Align | None = None


@contextmanager
def measured_in(font: str) -> Iterator[None]:
    token = _font.set(font)
    try:
        yield
    finally:
        _font.reset(token)


def ems(text: str, bold: bool = False) -> float:
    return _ems(text, bold, _font.get())


@lru_cache(maxsize=50_000)
def _ems(text: str, bold: bool, font: str) -> float:
    widths = widths_of(font, bold)
    return sum(widths.get(character) or unlisted_width(character) for character in text)


def _words(runs: Iterable[Run]) -> Iterator[tuple[float, float]]:
    """The width in ems of each stretch that no line break may part, after that of the space before it."""
    space = word = 0.0
    for run in runs:
        for piece in _PIECE.findall(run.text):
            if word and (piece == " " or re.match(f"[{_IDEOGRAPHS}]", piece)):
                yield space, word
                space = word = 0.0
            if piece == " ":
                space += ems(piece) * run.scale
            else:
                word += ems(piece, run.bold) * run.scale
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
    return max((sum(ems(run.text, run.bold) * run.scale for run in p.runs) * p.size for p in paragraphs), default=0)
