"""What lies on a page. Units are points, with the text upright and y growing downwards."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Box") -> float:
        """Negative, it is the gap between the two."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def holds_centre_of(self, other: "Box") -> bool:
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool
    math: bool


@dataclass(slots=True)
class Piece:
    """A word, or the part of one that is set in one font."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    spaced: bool  # the file has a space before it
    embedded: bool  # it belongs to a drawing placed on the page


@dataclass(eq=False)
class Line:
    pieces: list[Piece]
    text: str
    box: Box
    baseline: float
    size: float
    font: Font

    @cached_property
    def bold(self) -> bool:
        return self._all_in("bold")

    @cached_property
    def italic(self) -> bool:
        return self._all_in("italic")

    @cached_property
    def widest_gap(self) -> float:
        """In ems, not counting the gap after a leading number or bullet."""
        pairs = zip(self.pieces[1:], self.pieces[2:], strict=False)
        return max((after.left - before.right for before, after in pairs), default=0) / self.size

    def _all_in(self, face: str) -> bool:
        worded = [p for p in self.pieces if not p.font.math and p.size > 0.72 * self.size and p.text[0].isalpha()]
        worded = [p for p in worded if len(p.text) > 2] or worded
        return bool(worded) and all(getattr(piece.font, face) for piece in worded)


class Role(Enum):
    TEXT = auto()
    HEADING = auto()
    CAPTION = auto()
    FLOAT = auto()  # the inside of a figure or table
    CELL = auto()  # looks like part of a table that has no caption


@dataclass(eq=False)
class Block:
    """Lines of one size set close under each other."""

    lines: list[Line]
    page: int
    role: Role = Role.TEXT
    prose: bool = False  # certainly running text, so no figure or table reaches over it

    @cached_property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @cached_property
    def font(self) -> Font:
        fonts: Counter[Font] = Counter()
        for line in self.lines:
            fonts[line.font] += len(line.text)
        return fonts.most_common(1)[0][0]


@dataclass(eq=False)
class Page:
    number: int
    width: float
    height: float
    rotation: int  # degrees clockwise that make its text upright
    text: str
    pieces: list[Piece]
    drawings: list[Box]  # paths, pictures and sideways text
    lines: list[Line] = field(default_factory=list)
    furniture: list[Line] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


class Body(NamedTuple):
    """How the paper's running text is set."""

    size: float
    font: Font
    pitch: float  # from baseline to baseline
    width: float  # of a full line

    def has_size(self, size: float) -> bool:
        return abs(size - self.size) <= 0.045 * self.size
