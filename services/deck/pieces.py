"""The plain shapes of which diagrams are made."""

from dataclasses import dataclass, field
from typing import Literal

from .measuring import Anchor, Box, Paragraph, height_of, widest_word
from .typesetting import usable

Site = tuple[int, int]  # a piece's place in its drawing, and its side: top, left, bottom or right, from 0


@dataclass(frozen=True)
class Piece:
    form: Literal["box", "dot", "line", "arrow"]  # a line runs from its box's top left to its bottom right
    box: Box
    colour: str | None
    text: list[Paragraph] = field(default_factory=list)
    anchor: Anchor = "ctr"
    inset: float = 0
    joins: tuple[Site, Site] | None = None  # what a line's ends are glued to

    def fits(self, reserve: int) -> bool:
        inner = self.box.inset(self.inset)
        width = usable(inner.width, reserve)
        return not self.text or (height_of(self.text, width) <= inner.height and widest_word(self.text) <= width)


@dataclass(frozen=True)
class Drawing:
    box: Box
    pieces: list[Piece]
    fits: bool
