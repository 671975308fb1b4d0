"""A rough picture of a layout's background and artwork, to learn where text can go and what it would stand on."""

from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from .colours import RGB, paint_of
from .design import Paint
from .inheritance import TITLES, Style, Theme, find, kind_of
from .measuring import EMU_PER_POINT, Box
from .silhouettes import Size, silhouette

_CELL = 3  # points of the design to a pixel
_EDGE = 22  # a step between neighbouring pixels, out of 255, that shows as an edge
_MOST_PIXELS = 50_000_000
_FILLS = "a:solidFill | a:gradFill | a:blipFill | a:pattFill | a:noFill"


class _Mapping(NamedTuple):
    """From a group's own coordinates to pixels."""

    x: float
    y: float
    across: float
    down: float

    def box(self, frame: Any, corner: str = "off", extent: str = "ext") -> Box:
        left, top = (int(find(frame, f"a:{corner}/@{axis}") or 0) for axis in "xy")
        width, height = (int(find(frame, f"a:{extent}/@c{axis}") or 0) for axis in "xy")
        return Box(self.x + left * self.across, self.y + top * self.down, width * self.across, height * self.down)

    def within(self, frame: Any) -> "_Mapping":
        outer, inner = self.box(frame), _Mapping(0, 0, 1, 1).box(frame, "chOff", "chExt")
        across, down = outer.width / (inner.width or 1), outer.height / (inner.height or 1)
        return _Mapping(outer.left - inner.left * across, outer.top - inner.top * down, across, down)


class Backdrop:
    """Boxes are in the design's points, each of which is `scale` points on the slide."""

    def __init__(self, theme: Theme, canvas: Box, scale: float) -> None:
        self._theme, size = theme, (round(canvas.width / _CELL), round(canvas.height / _CELL))
        self._image = Image.new("RGBA", size, self._rgba(Paint("bg1")))
        self._taken = Image.new("1", size)  # by the layout's own words
        self._draw_background()
        unit = 1 / (EMU_PER_POINT * scale * _CELL)
        hides_master = theme.layout.element.get("showMasterSp") in ("0", "false")
        for owner in [theme.layout] if hides_master else [theme.master, theme.layout]:
            self._draw_all(owner.shapes.element, owner.part, _Mapping(0, 0, unit, unit))
        self._pixels = np.asarray(self._image.convert("RGB")).astype(int)
        self._busy = np.array(self._taken)
        self._busy[1:] |= np.abs(np.diff(self._pixels, axis=0)).max(axis=2) > _EDGE
        self._busy[:, 1:] |= np.abs(np.diff(self._pixels, axis=1)).max(axis=2) > _EDGE

    def grounds(self, box: Box) -> list[RGB]:
        """The usual colour behind the box, then the darkest and the lightest that cover much of it."""
        rows, columns = self._cells(box)
        pixels = self._pixels[rows, columns].reshape(-1, 3)
        ordered = pixels[np.argsort(pixels @ (2, 7, 1), kind="stable")] / 255
        return [tuple(ordered[int(len(ordered) * share)].tolist()) for share in (0.5, 0.05, 0.95)]

    def clear_within(self, limit: Box, around: Box) -> Box | None:
        """The largest part of `limit` that holds the centre of `around` and is crossed by no artwork."""
        rows, columns = self._cells(limit)
        busy = self._busy[rows, columns]
        x = min(max(int((around.left + around.width / 2) / _CELL) - columns.start, 0), busy.shape[1] - 1)
        y = min(max(int((around.top + around.height / 2) / _CELL) - rows.start, 0), busy.shape[0] - 1)
        lefts, rights = ((np.cumsum(side, axis=1) == 0).sum(axis=1) for side in (busy[:, x::-1], busy[:, x:]))
        left, right = (
            np.minimum.outer(np.minimum.accumulate(reach[y::-1]), np.minimum.accumulate(reach[y:]))
            for reach in (lefts, rights)
        )
        areas = (left + right - 1) * (np.add.outer(np.arange(y + 1), np.arange(len(busy) - y)) + 1)
        up, down = (int(place) for place in np.unravel_index(areas.argmax(), areas.shape))
        if areas[up, down] <= 0:
            return None
        first, last = x - int(left[up, down]) + 1, x + int(right[up, down])
        return Box.between(  # a side that met artwork keeps two cells away from it
            (columns.start + first + 2) * _CELL if first else limit.left,
            (rows.start + y - up + 2) * _CELL if up < y else limit.top,
            (columns.start + last - 2) * _CELL if last < busy.shape[1] else limit.right,
            (rows.start + y + down - 1) * _CELL if y + down + 1 < len(busy) else limit.bottom,
        )

    def _cells(self, box: Box) -> tuple[slice, slice]:
        def span(start: float, end: float, count: int) -> slice:
            first = min(max(round(start / _CELL), 0), count - 1)
            return slice(first, min(max(round(end / _CELL), first + 1), count))

        return span(box.top, box.bottom, self._image.height), span(box.left, box.right, self._image.width)

    def _rgba(self, paint: Paint) -> tuple[int, ...]:
        opacity = dict(paint.changes).get("alpha", 100_000) / 100_000
        return tuple(round(value * 255) for value in (*self._theme.scheme.rgb(paint), opacity))

    def _colour(self, element: Any, given: Paint | None) -> tuple[int, ...]:
        paint = paint_of(element)
        return self._rgba(
            Paint(given.base, given.changes + paint.changes) if given and paint.base == "phClr" else paint
        )

    def _draw_background(self) -> None:
        for owner in (self._theme.layout, self._theme.master):
            if (background := find(owner.element, "./p:cSld/p:bg/*")) is not None:
                if layer := self._filling(background, background, owner.part, self._image.size):
                    self._image.alpha_composite(layer)
                return

    def _filling(self, properties: Any, reference: Any, part: Any, size: Size) -> Image.Image | None:
        """The fill that the properties name, else the one in the theme that `reference` points to."""
        fill, given = find(properties, _FILLS), None
        if fill is None and reference is not None and len(reference) and (number := int(reference.get("idx", 0))):
            styles = f"bgFillStyleLst/*[{number - 1000}]" if number > 1000 else f"fillStyleLst/*[{number}]"
            fill, given, part = find(self._theme.element, f".//a:{styles}"), paint_of(reference[0]), self._theme.part
        if fill is None or fill.tag.endswith("noFill"):
            return None
        if fill.tag.endswith("blipFill"):
            return self._picture(fill, part, size, given)
        stops = [stop[0] for stop in fill.iter("{*}gs", "{*}bgClr")] or list(fill)[:1]
        colours = [self._colour(stop, given) for stop in stops] or [(0, 0, 0, 0)]
        return Image.new(
            "RGBA", size, tuple(round(sum(channel) / len(colours)) for channel in zip(*colours, strict=True))
        )

    def _picture(self, fill: Any, part: Any, size: Size, given: Paint | None) -> Image.Image | None:
        try:
            picture: Image.Image = Image.open(BytesIO(part.related_part(find(fill, "a:blip/@r:embed")).blob))
            if picture.width * picture.height > _MOST_PIXELS:
                raise ValueError("too large to decode")
            left, top, right, bottom = (max(int(find(fill, f"a:srcRect/@{side}") or 0), 0) / 100_000 for side in "ltrb")
            across, down = picture.size
            shown = (left * across, top * down, (1 - right) * across, (1 - bottom) * down)
            picture = picture.convert("RGBA").resize(size, Image.Resampling.BOX, shown)
        except (KeyError, OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            # A logo in a vector format is still in the way; a whole backdrop that cannot be read says nothing.
            small = size[0] * size[1] < self._image.width * self._image.height / 3
            return Image.new("RGBA", size, "gray") if small else None
        opacity = int(find(fill, "a:blip/a:alphaModFix/@amt") or 100_000) / 100_000
        alpha = picture.getchannel("A").point(lambda value: round(value * opacity))
        if (tones := find(fill, "a:blip/a:duotone")) is not None:
            picture = ImageOps.colorize(picture.convert("L"), *(self._colour(tone, given)[:3] for tone in tones))  # type: ignore[arg-type]
        picture.putalpha(alpha)
        return picture

    def _draw_all(self, tree: Any, part: Any, mapping: _Mapping) -> None:
        for shape in tree:
            frame = find(shape, "p:spPr/a:xfrm | p:grpSpPr/a:xfrm | p:xfrm")
            if kind_of(shape) in TITLES and part is self._theme.layout.part:
                self._draw_title_bar(shape, part, mapping)
            elif frame is None or kind_of(shape) or find(shape, "*/p:cNvPr/@hidden") in ("1", "true"):
                continue
            elif shape.tag.endswith("}grpSp"):
                self._draw_all(shape, part, mapping.within(frame))
            else:
                self._draw(shape, frame, part, mapping.box(frame))

    def _draw_title_bar(self, shape: Any, part: Any, mapping: _Mapping) -> None:
        """A title placeholder may have a fill of its own."""
        style = Style(shape, self._theme)
        filled, frame = style.of_shape(f"p:spPr[{_FILLS}]/.."), style.of_shape("p:spPr/a:xfrm")
        if filled is not None and frame is not None:
            self._draw(filled, frame, part, mapping.box(frame))

    def _draw(self, shape: Any, frame: Any, part: Any, box: Box) -> None:
        size, properties = (max(round(box.width), 1), max(round(box.height), 1)), find(shape, "p:spPr")
        if max(size) > 4 * max(self._image.size):
            return
        if properties is None or (not kind_of(shape) and find(shape, "p:txBody//a:t[normalize-space()]") is not None):
            ImageDraw.Draw(self._taken).rectangle((box.left, box.top, box.left + size[0], box.top + size[1]), 1)
        if properties is None:
            return
        if (picture := find(shape, "p:blipFill")) is not None:
            layer = self._picture(picture, part, size, None)
        elif min(size) == 1 and (line := find(properties, "a:ln[a:solidFill]")) is not None:
            layer = self._filling(line, None, part, size)
        else:
            layer = self._filling(
                properties, find(shape, f"p:style/a:{'ln' if min(size) == 1 else 'fill'}Ref"), part, size
            )
        if layer is None:
            return
        layer.putalpha(ImageChops.multiply(layer.getchannel("A"), silhouette(properties, size)))
        for flip, way in (("flipH", Image.Transpose.FLIP_LEFT_RIGHT), ("flipV", Image.Transpose.FLIP_TOP_BOTTOM)):
            layer = layer.transpose(way) if frame.get(flip) in ("1", "true") else layer
        layer = layer.rotate(-int(frame.get("rot", 0)) / 60_000, expand=True)
        corner = (round(box.left + (box.width - layer.width) / 2), round(box.top + (box.height - layer.height) / 2))
        self._image.paste(layer.convert("RGB"), corner, layer)
