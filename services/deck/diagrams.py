"""Diagrams as plain shapes, scaled to the box that they are given."""

from ..text import one_line
from .design import ACCENT, DEEP, INK, MUTED, RULE, TINT, WHITE
from .measuring import Box, Paragraph, Run, height_of
from .models import Diagram, Flow, Lineage, Moment, Node, Point, Prisma, ThemeMap, Timeline
from .pieces import Drawing, Piece
from .prisma import lay_out_prisma
from .typesetting import SMALL, plain, usable

_SIZES = (18, 16, 14, 13, 12)
_SHORT_NAME = 20  # characters; longer text is not centred
NODE_WIDTH, NODE_HEIGHT = 0.76, 0.72  # the most of its cell that a node of a lineage takes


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


def sides_joined(cited: tuple[int, int], citing: tuple[int, int]) -> tuple[int, int]:
    """The sides by which an arrow leaves one cell (column, row) and enters another."""
    return (3, 1) if cited[0] != citing[0] else (2, 0) if cited[1] < citing[1] else (0, 2)


def middle_of(box: Box, side: int) -> tuple[float, float]:
    x, y = box.left + box.width / 2, box.top + box.height / 2
    return [(x, box.top), (box.left, y), (x, box.bottom), (box.right, y)][side]


def _node_text(node: Node, size: int) -> list[Paragraph]:
    point, rest = node.point, WHITE if node.marked else INK
    lead = Run(one_line(point.lead).replace(" et al.", " et\u00a0al."), True, WHITE if node.marked else DEEP)
    lines = [(point.text, max(size - 2, SMALL)), (point.source, SMALL)]
    return [
        Paragraph((lead,), min(size, 16), align="ctr"),
        *(plain(text, at, rest, align="ctr") for text, at in lines if text),
    ]


def _lineage(lineage: Lineage, box: Box, size: int, reserve: int) -> list[Piece]:
    head, inset, rows = 48, 3, max(node.row for node in lineage.nodes) + 1
    across, down = box.width / len(lineage.periods), (box.height - head) / rows
    width, texts = across * NODE_WIDTH, [_node_text(node, size) for node in lineage.nodes]
    needed = max(height_of(text, usable(width - 2 * inset, reserve)) for text in texts)
    height = min(needed + 24, down * NODE_HEIGHT)
    pieces = []
    for node, text in zip(lineage.nodes, texts, strict=True):
        x, y = box.left + (node.column + 0.5) * across, box.top + head + (node.row + 0.5) * down
        card = Box(x - width / 2, y - height / 2, width, height)
        pieces.append(Piece("box", card, DEEP if node.marked else TINT, text, inset=inset))
    cells = [(node.column, node.row) for node in lineage.nodes]
    for cited, citing in lineage.links:
        leaves, enters = sides_joined(cells[cited], cells[citing])
        (x, y), (to_x, to_y) = middle_of(pieces[cited].box, leaves), middle_of(pieces[citing].box, enters)
        pieces.append(Piece("arrow", Box(x, y, to_x - x, to_y - y), ACCENT, joins=((cited, leaves), (citing, enters))))
    axis = box.top + head - 12
    pieces.append(Piece("line", Box(box.left, axis, box.width, 0), RULE))
    for place, period in enumerate(lineage.periods):
        left = box.left + place * across
        year = [plain(period, size + 4, ACCENT, True, align="ctr")]
        pieces.append(Piece("box", Box(left, box.top, across, 28), None, year))
        pieces.append(Piece("dot", Box(left + across / 2 - 5, axis - 5, 10, 10), ACCENT))
    return pieces


def _members(members: list[Point], size: int) -> list[Paragraph]:
    prose = any(len(member.text) > _SHORT_NAME for member in members)
    cited = 14 if size > 16 and not prose else SMALL
    paragraphs: list[Paragraph] = []
    for member in members:
        lines = [(member.lead, size, ACCENT), (member.text, min(size, 16), INK), (member.source, cited, MUTED)]
        before = (size * 0.7 if member.text else 4) if paragraphs else 0
        for place, (text, at, colour) in enumerate(lines):
            if text:
                paragraphs.append(plain(text, at, colour, not place, before, "l" if prose else "ctr"))
                before = 1
    return paragraphs


def _map(themes: ThemeMap, box: Box, size: int, reserve: int) -> list[Piece]:
    gap, inset, drop, count = 12, 7, 14, len(themes.branches)
    width = min((box.width - gap * (count - 1)) / count, box.width / 2.5)
    inner = usable(width - 2 * inset, reserve)
    names = [[plain(branch.name, size + 2, WHITE, True, align="ctr")] for branch in themes.branches]
    members = [_members(branch.members, size) for branch in themes.branches]
    head, body = (max(height_of(text, inner) for text in texts) + 2 * inset + 1 for texts in (names, members))
    spare = max(box.height - 36 - 2 * drop - head - body, 0)
    air = min(spare / 5, 24)
    root_width, middle = min(box.width / 3, 220), box.left + box.width / 2
    root = Box(middle - root_width / 2, box.top + (spare - 4 * air) / 3, root_width, 36 + air / 2)
    bus, top = root.bottom + drop + air / 2, root.bottom + 2 * drop + air
    left = middle - (count * (width + gap) - gap) / 2
    pieces = [
        Piece("box", root, TINT, [plain(themes.root, size + 2, DEEP, True, align="ctr")]),
        Piece("line", Box(middle, root.bottom, 0, bus - root.bottom), ACCENT),
        Piece("line", Box(left + width / 2, bus, (count - 1) * (width + gap), 0), ACCENT),
    ]
    for place, (name, listed) in enumerate(zip(names, members, strict=True)):
        card = Box(left + place * (width + gap), top, width, head + air)
        pieces.append(Piece("line", Box(card.left + width / 2, bus, 0, top - bus), ACCENT))
        pieces.append(Piece("box", card, DEEP, name, inset=inset))
        pieces.append(Piece("box", Box(card.left, card.bottom, width, body + air), TINT, listed, "t", inset))
    return pieces


def _pieces(diagram: Flow | Timeline | Lineage | ThemeMap, box: Box, size: int, reserve: int) -> list[Piece]:
    if isinstance(diagram, Flow):
        return _flow(diagram, box, size)
    if isinstance(diagram, Timeline):
        return _timeline(diagram, box, size, reserve)
    return _lineage(diagram, box, size, reserve) if isinstance(diagram, Lineage) else _map(diagram, box, size, reserve)


def lay_out_diagram(diagram: Diagram, box: Box, reserve: int) -> Drawing:
    """At the largest size that fits, else at the smallest."""
    if isinstance(diagram, Prisma):
        return lay_out_prisma(diagram, box, reserve)
    for size in _SIZES:
        pieces = _pieces(diagram, box, size, reserve)
        fits = all(piece.fits(reserve) and piece.box.bottom <= box.bottom + 0.5 for piece in pieces)
        if fits:
            break
    return Drawing(box, pieces, fits)
