"""The PRISMA flow diagram as a PNG, the one format that Word, Markdown and a browser all show."""

from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from .flow import Entry, PrismaFlow

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# In pixels: 300 to the inch at the width of a page's text.
_WIDTH, _MARGIN, _BAND, _BOX, _GAP, _PADDING = 2000, 20, 76, 860, 76, 26
_TYPE, _LINE, _INDENT, _STROKE, _HEAD = 36, 48, 30, 3, 22
_MAIN, _SIDE = _MARGIN + _BAND + 36, _WIDTH - _MARGIN - _BOX
_INK, _DEEP, _TINT = "#17262e", "#0e3a43", "#e8f1f2"
_FONTS = {
    False: ("arial.ttf", "Arial.ttf", "LiberationSans-Regular.ttf", "DejaVuSans.ttf"),
    True: ("arialbd.ttf", "Arial Bold.ttf", "LiberationSans-Bold.ttf", "DejaVuSans-Bold.ttf"),
}


class _Line(NamedTuple):
    text: str
    bold: bool
    indent: int


@cache
def _font(bold: bool) -> Font:
    for name in _FONTS[bold]:
        try:
            return ImageFont.truetype(name, _TYPE)
        except OSError:
            continue
    return ImageFont.load_default(_TYPE)


def _wrapped(text: str, bold: bool, indent: int) -> Iterator[_Line]:
    room, line = _BOX - 2 * _PADDING - indent, ""
    for word in text.replace("’", "'").replace("n = ", "n\0=\0").split(" "):
        longer = f"{line} {word}".strip().replace("\0", " ")
        if line and _font(bold).getlength(longer) > room:
            yield _Line(line, bold, indent)
            longer = word.replace("\0", " ")
        line = longer
    yield _Line(line, bold, indent)


def _lines(entries: Sequence[Entry]) -> list[_Line]:
    lines: list[_Line] = []
    for entry in entries:
        lines += _wrapped(str(entry.head), True, 0)
        lines += [line for part in entry.parts for line in _wrapped(str(part), False, _INDENT)]
    return lines


def _height(lines: Sequence[_Line]) -> int:
    return len(lines) * _LINE + 2 * _PADDING


def _box(pen: ImageDraw.ImageDraw, left: int, top: int, height: int, lines: Sequence[_Line], fill: str) -> None:
    pen.rectangle((left, top, left + _BOX, top + height), fill, _DEEP, _STROKE)
    for place, line in enumerate(lines):
        middle = top + height / 2 + (place - (len(lines) - 1) / 2) * _LINE
        pen.text((left + _PADDING + line.indent, middle), line.text, _INK, _font(line.bold), "lm")


def _arrow(pen: ImageDraw.ImageDraw, start: tuple[int, int], tip: tuple[int, int]) -> None:
    """Rightwards or down."""
    (x, y), half = tip, _HEAD // 2
    down = start[0] == x
    pen.line((start, (x, y - half) if down else (x - half, y)), _DEEP, _STROKE + 1)
    pen.polygon([tip, *((x + side, y - _HEAD) if down else (x - _HEAD, y + side) for side in (-half, half))], _DEEP)


def _band(picture: Image.Image, name: str, top: int, bottom: int) -> None:
    band = Image.new("RGB", (bottom - top, _BAND), _DEEP)
    ImageDraw.Draw(band).text((band.width / 2, _BAND / 2), name, "white", _font(True), "mm")
    picture.paste(band.rotate(90, expand=True), (_MARGIN, top))


def flow_png(flow: PrismaFlow) -> bytes:
    stages = flow.stages()
    rows = [(_lines(stage.box), _lines(stage.lost)) for stage in stages]
    heights = [max(map(_height, row)) for row in rows]
    for end in (0, -1):
        heights[end] = max(heights[end], round(_font(True).getlength(stages[end].phase)) + 2 * _PADDING)
    tops = [_MARGIN + sum(heights[:place]) + place * _GAP for place in range(len(rows))]
    picture = Image.new("RGB", (_WIDTH, tops[-1] + heights[-1] + _MARGIN), "white")
    pen = ImageDraw.Draw(picture)
    for (box, lost), top, height in zip(rows, tops, heights, strict=True):
        _box(pen, _MAIN, top, height, box, _TINT)
        if lost:
            _box(pen, _SIDE, top, height, lost, "white")
            _arrow(pen, (_MAIN + _BOX, top + height // 2), (_SIDE, top + height // 2))
            _arrow(pen, (_MAIN + _BOX // 2, top + height), (_MAIN + _BOX // 2, top + height + _GAP))
    for phase, members in groupby(range(len(stages)), key=lambda place: stages[place].phase):
        places = list(members)
        _band(picture, phase, tops[places[0]], tops[places[-1]] + heights[places[-1]])
    picture.save(saved := BytesIO(), "PNG", dpi=(300, 300))
    return saved.getvalue()
