"""The flow of counts and the timeline, as plain shapes."""

from dataclasses import dataclass, field
from typing import Literal

from .design import ACCENT, DEEP, INK, MUTED, RULE, TINT, WHITE
from .measuring import Anchor, Box, Paragraph, height_of, widest_word
from .models import Flow, Moment, Timeline
from .typesetting import plain, usable

_SIZES = (18, 16, 14, 12)


@dataclass(frozen=True)
class Piece:
    form: Literal["box", "dot", "line", "arrow"]  # a line runs from its box's top left to its bottom right
    box: Box
    colour: str | None
    text: list[Paragraph] = field(default_factory=list)
    anchor: Anchor = "ctr"
    inset: float = 0

    def fits(self, reserve: int) -> bool:
        inner = self.box.inset(self.inset)
        width = usable(inner.width, reserve)
        return not self.text or (height_of(self.text, width) <= inner.height and widest_word(self.text) <= width)


@dataclass(frozen=True)
class Drawing:
    box: Box
    pieces: list[Piece]
    fits: bool


def _flow(flow: Flow, box: Box, size: int) -> list[Piece]:
    gap, drop = 36, 22
    width = (box.width - gap * (len(flow.steps) - 1)) / len(flow.steps)
    has_losses = any(step.losses for step in flow.steps)
    height = box.height * (0.58 if has_losses else 0.84)
    top = box.top if has_losses else box.top + box.height * 0.05
    pieces = []
    for place, step in enumerate(flow.steps):
        card = Box(box.left + place * (width + gap), top, width, height)
        last = place == len(flow.steps) - 1
        text = [
            plain(f"{step.count:,}", size * (2 if has_losses else 3), WHITE if last else ACCENT, True, align="ctr"),
            plain(step.label, size, WHITE if last else INK, align="ctr"),
        ]
        pieces.append(Piece("box", card, DEEP if last else TINT, text, inset=8))
        if not last:
            pieces.append(Piece("arrow", Box(card.right + 5, top + height / 2, gap - 10, 0), ACCENT))
        if step.losses:
            losses = [plain(loss, min(size, 16), MUTED, align="ctr") for loss in step.losses]
            below = Box(card.left, card.bottom + drop + 8, width, box.bottom - card.bottom - drop - 8)
            pieces.append(Piece("arrow", Box(card.left + width / 2, card.bottom + 4, 0, drop), MUTED))
            pieces.append(Piece("box", below, None, losses, "t"))
    return pieces


def _entries(moment: Moment, size: int) -> list[list[Paragraph]]:
    return [
        [
            plain(entry.lead, min(size, 16), DEEP, True),
            *([plain(entry.text, max(size - 2, 12), INK)] if entry.text else []),
        ]
        for entry in moment.entries
    ]


def _timeline(timeline: Timeline, box: Box, size: int, reserve: int) -> list[Piece]:
    gap, inset = 12, 8
    width = (box.width - gap * (len(timeline.moments) - 1)) / len(timeline.moments)
    columns = [_entries(moment, size) for moment in timeline.moments]
    needed = max(height_of(text, usable(width - 2 * inset, reserve)) for column in columns for text in column)
    height = needed + 2 * inset + 1
    spare = box.height - 68 - (height + 6) * max(map(len, columns))
    axis = box.top + 46 + max(spare, 0) / 3
    pieces = [Piece("arrow", Box(box.left, axis, box.width, 0), RULE)]
    for place, moment in enumerate(timeline.moments):
        left = box.left + place * (width + gap)
        year = [plain(str(moment.year), 24, ACCENT, True, align="ctr")]
        pieces.append(Piece("box", Box(left, axis - 46, width, 34), None, year))
        pieces.append(Piece("line", Box(left + width / 2, axis, 0, 22), ACCENT))
        pieces.append(Piece("dot", Box(left + width / 2 - 7, axis - 7, 14, 14), ACCENT))
        for row, text in enumerate(columns[place]):
            pieces.append(
                Piece("box", Box(left, axis + 22 + row * (height + 6), width, height), TINT, text, "t", inset)
            )
    return pieces


def lay_out_diagram(diagram: Flow | Timeline, box: Box, reserve: int) -> Drawing:
    """At the largest size that fits, else at the smallest."""
    for size in _SIZES:
        pieces = _flow(diagram, box, size) if isinstance(diagram, Flow) else _timeline(diagram, box, size, reserve)
        fits = all(piece.fits(reserve) and piece.box.bottom <= box.bottom + 0.5 for piece in pieces)
        if fits:
            break
    return Drawing(box, pieces, fits)
