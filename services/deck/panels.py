"""Setting a slide's points. A card is as tall as its text, and what it does not need is left to the figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .design import ACCENT, GAP, Layout, Purpose, Role, Slot
from .measuring import Box, Paragraph, height_of, measured_in
from .models import Point, Slide
from .typesetting import inline, plain, stacked, usable

BODIES: tuple[Role, ...] = ("body", "second", "third")
_REFERENCE_SIZES = (16, 14, 13, 12)
_BAR, _ROW_GAP, _MOST_PADDING = 4, 12, 28
_BALANCED = 0.75  # the least that a card's text may fill of its neighbour's height
_AIRY = 0.85  # of the room: a lone quote that fills more is a wall of text
_INLINE: tuple[Purpose, ...] = ("list", "explained", "below", "three_rows", "cover", "section")


@dataclass(frozen=True)
class Text:
    box: Box
    paragraphs: list[Paragraph]
    fits: bool
    height: float = 0  # that it needs, insets included


@dataclass(frozen=True)
class Panels:
    texts: dict[Role, Text]
    rest: Box  # the room that is left for a visual
    bars: list[tuple[Box, str]] = field(default_factory=list)
    balanced: bool = True


def _set(slot: Slot, box: Box, style: Callable[[int], list[Paragraph]], reserve: int, sizes: Sequence[int]) -> Text:
    with measured_in(slot.font):
        for size in sizes:
            paragraphs = style(size)
            height = height_of(paragraphs, usable(box.width - 2 * slot.inset, reserve)) + 2 * slot.inset
            if height <= box.height:
                break
    return Text(box, paragraphs, height <= box.height, height)


def set_line(slot: Slot, text: str, reserve: int = 0) -> Text:
    for box in filter(None, (slot.box, slot.roomier)):
        line = _set(slot, box, lambda size: [plain(text, size, bold=slot.bold)], reserve, slot.sizes)
        if line.fits:
            break
    return line


def _paragraphs(points: Sequence[Point], purpose: Purpose, size: int) -> list[Paragraph]:
    if purpose in _INLINE:
        return [inline(point, size, min(size - 7, 9) if place else 0) for place, point in enumerate(points)]
    is_fact = not any(point.claim or point.quoted or point.source for point in points)
    lead_size = 16 if purpose == "beside" else size + 4 if is_fact and purpose in ("pair", "trio") else 18
    return [p for place, point in enumerate(points) for p in stacked(point, size, size if place else 0, lead_size)]


def _texts(slide: Slide, purpose: Purpose, layout: Layout, boxes: Sequence[Box], together: float = 0) -> list[Text]:
    """One in each box, all at one size. `together` is the height that they share, if they stand in rows."""
    slot = layout.slots["body"]
    shares = [[point] for point in slide.points] if len(boxes) > 1 else [slide.points]

    def set_at(size: int, points: list[Point], box: Box) -> Text:
        return _set(slot, box, lambda _: _paragraphs(points, purpose, size), slide.reserve, [size])

    for size in _REFERENCE_SIZES if slide.kind == "references" else slot.sizes:
        texts = [set_at(size, points, box) for points, box in zip(shares, boxes, strict=True)]
        if all(text.fits for text in texts) and (not together or sum(text.height for text in texts) <= together):
            break
    return texts


def _moved(text: Text, box: Box) -> Text:
    return Text(box, text.paragraphs, text.height <= box.height + 0.01, text.height)


def _hugging(room: Box, height: float, above: float = 0.4) -> Box:
    """As tall as the text with a little padding, and with that share of the spare room above it."""
    height = min(height + _MOST_PADDING, room.height)
    return room._replace(top=room.top + (room.height - height) * above, height=height)


def _with_bars(texts: Sequence[Text], rest: Box) -> Panels:
    bars = [(text.box._replace(width=_BAR), ACCENT) for text in texts]
    return Panels(dict(zip(BODIES, texts, strict=False)), rest, bars)


def _columns(slide: Slide, purpose: Purpose, layout: Layout, room: Box) -> Panels:
    texts = _texts(slide, purpose, layout, room.columns(len(slide.points), GAP))
    heights = [text.height for text in texts]
    texts = [_moved(text, _hugging(text.box, max(heights) - _MOST_PADDING / 2)) for text in texts]
    bars = [(text.box._replace(height=_BAR), ACCENT) for text in texts]
    return Panels(dict(zip(BODIES, texts, strict=False)), room, bars, min(heights) >= _BALANCED * max(heights))


def _rows(slide: Slide, purpose: Purpose, layout: Layout, room: Box) -> Panels:
    count = len(slide.points)
    shared = room.height - _ROW_GAP * (count - 1)
    texts = _texts(slide, purpose, layout, [room] * count, shared)
    spare = shared - sum(text.height for text in texts)
    padding = min(spare / count, _MOST_PADDING)
    top, placed = room.top + (spare - padding * count) * 0.4, []
    for text in texts:
        placed.append(_moved(text, room._replace(top=top, height=max(text.height + padding, 1))))
        top = placed[-1].box.bottom + _ROW_GAP
    return _with_bars(placed, room)


def set_points(slide: Slide, purpose: Purpose, layout: Layout, room: Box, share: float) -> Panels:
    """`share` is the most that text may take of the room's width (beside a visual) or height (above or under one)."""
    if not slide.points:
        return Panels({}, room)
    if purpose in ("pair", "trio"):
        return _columns(slide, purpose, layout, room)
    if purpose in ("two_rows", "three_rows"):
        return _rows(slide, purpose, layout, room)
    box = room._replace(width=room.width * share) if purpose == "beside" else room._replace(height=room.height * share)
    [text] = _texts(slide, purpose, layout, [box])
    if purpose == "quote":
        [airy] = _texts(slide, purpose, layout, [room._replace(height=room.height * _AIRY)])
        text = airy if airy.fits else text
        return _with_bars([_moved(text, _hugging(room, text.height))], room)
    if purpose == "beside":
        return _with_bars([_moved(text, _hugging(box, text.height))], room.after(left=box.right + GAP))
    if purpose == "below":
        box = box._replace(height=min(text.height + 1, box.height))
        return _with_bars([_moved(text, box)], room.after(top=box.bottom + _ROW_GAP))
    if purpose == "explained":
        rest = room._replace(height=min(room.height - min(text.height, box.height) - _ROW_GAP, room.height * 0.68))
        return Panels({"body": _moved(text, room.after(top=rest.bottom + _ROW_GAP))}, rest)
    return Panels({"body": text}, room)
