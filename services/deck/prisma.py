"""The PRISMA flow as boxes and arrows, each as tall as its text needs."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..writing.flow import Count, Entry
from .design import ACCENT, DEEP, HIGHLIGHT, INK, MUTED, TINT, WHITE
from .measuring import Box, Paragraph, Run, height_of
from .models import Prisma
from .pieces import Drawing, Piece
from .typesetting import SMALL, plain, usable

_SIZES = (16, 14, 13, 12)
_MAIN_SHARES = (0.5, 0.44, 0.56)  # of the width, for the flow's own boxes
_BAND, _ACROSS, _DOWN, _INSET, _MOST_AIR = 112, 24, 12, 3, 10


def _whole(count: Count) -> str:
    return str(count).replace(" (n = ", " (n\u00a0=\u00a0")


def _brief(count: Count) -> str:
    return f"{count.label}\u00a0({'failed' if count.count is None else f'{count.count:,}'})"


def _text(entries: Sequence[Entry], size: int, parts: bool, head: str, rest: str) -> list[Paragraph]:
    paragraphs = []
    for entry in entries:
        paragraphs.append(Paragraph((Run(_whole(entry.head), True, head),), size, align="ctr"))
        if parts and entry.parts:
            run = Run("; ".join(map(_brief, entry.parts)), False, rest)
            paragraphs.append(Paragraph((run,), max(size - 2, SMALL), align="ctr"))
    return paragraphs


def _pieces(prisma: Prisma, box: Box, reserve: int, size: int, share: float, bands: bool, parts: bool) -> list[Piece]:
    stages, room = prisma.stages, box.after(left=box.left + (_BAND + 8) * bands)
    main = room._replace(width=(room.width - _ACROSS) * share)
    side = room.after(left=main.right + _ACROSS)
    texts = [
        (_text(stage.box, size, parts, DEEP, INK), _text(stage.lost, size, parts, INK, INK)) for stage in stages[:-1]
    ]
    warnings = [plain(warning, max(size - 2, SMALL), HIGHLIGHT, True, align="ctr") for warning in prisma.warnings]
    texts.append((_text(stages[-1].box, size, parts, WHITE, WHITE), warnings))
    needed = [
        max(height_of(text, usable(at.width - 2 * _INSET, reserve)) for text, at in zip(row, (main, side), strict=True))
        + 2 * _INSET
        + 0.5
        for row in texts
    ]
    spare = max(box.height - sum(needed) - _DOWN * (len(stages) - 1), 0)
    air, top, rows = min(spare / (2 * len(stages) - 1), _MOST_AIR), box.top, []
    for height in needed:
        rows.append(main._replace(top=top, height=height + air))
        top = rows[-1].bottom + _DOWN + air
    pieces: list[Piece] = []
    for place, (row, (text, lost)) in enumerate(zip(rows, texts, strict=True)):
        last, beside = place == len(rows) - 1, side._replace(top=row.top, height=row.height)
        pieces.append(Piece("box", row, DEEP if last else TINT, text, inset=_INSET))
        if lost:
            pieces.append(Piece("box", beside, None if last else TINT, lost, inset=_INSET))
    for place, row in enumerate(rows[:-1]):
        at, down = 2 * place, Box(row.left + row.width / 2, row.bottom, 0, rows[place + 1].top - row.bottom)
        across = Box(row.right, row.top + row.height / 2, _ACROSS, 0)
        pieces.append(Piece("arrow", down, ACCENT, joins=((at, 2), (at + 2, 0))))
        pieces.append(Piece("arrow", across, MUTED, joins=((at, 3), (at + 1, 1))))
    return [*pieces, *(_bands(prisma, rows, box.left, min(size, 14)) if bands else [])]


def _bands(prisma: Prisma, rows: Sequence[Box], left: float, size: int) -> Iterator[Piece]:
    for phase, members in groupby(zip(prisma.stages, rows, strict=True), key=lambda pair: pair[0].phase):
        boxes = [row for _, row in members]
        band = Box.between(left, boxes[0].top, left + _BAND, boxes[-1].bottom)
        yield Piece("box", band, DEEP, [plain(phase, size, WHITE, True, align="ctr")], inset=2)


def lay_out_prisma(prisma: Prisma, box: Box, reserve: int) -> Drawing:
    """Short of room, the phases' names go first, and then all but each box's total; the notes have the rest."""
    for bands, parts in ((True, True), (False, True), (False, False)):
        for size in _SIZES:
            for share in _MAIN_SHARES:
                pieces = _pieces(prisma, box, reserve, size, share, bands, parts)
                if all(piece.box.bottom <= box.bottom + 0.5 and piece.fits(reserve) for piece in pieces):
                    return Drawing(box, pieces, True)
    return Drawing(box, pieces, False)
