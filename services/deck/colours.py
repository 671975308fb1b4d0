"""A template's colours, and the shades of them that can be read on a given ground."""

import colorsys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .design import ACCENT, DEEP, GOLD, HIGHLIGHT, INK, MUTED, RULE, TINT, WHITE, Paint

RGB = tuple[float, float, float]  # each from 0 to 1

LEAST_CONTRAST = 4.5
_WHOLE = 100_000  # the format's 100%
_ACCENTS = [f"accent{number}" for number in range(1, 7)]
_NEUTRALS = ("tx1", "tx2", "bg1", "bg2")
_GREY = 0.2  # a saturation below which a colour highlights nothing


def from_hex(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code)
    return red / 255, green / 255, blue / 255


def _luminance(colour: RGB) -> float:
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


def contrast(first: RGB, second: RGB) -> float:
    ratio = _luminance(first) / _luminance(second)
    return max(ratio, 1 / ratio)


def _changed(colour: RGB, change: str, by: float) -> RGB:
    if change in ("shade", "tint"):  # these mix light, not code values
        red, green, blue = ((c**2.2 * by + (1 - by) * (change == "tint")) ** (1 / 2.2) for c in colour)
        return red, green, blue
    hue, light, saturation = colorsys.rgb_to_hls(*colour)
    light = light * by if change == "lumMod" else light + by if change == "lumOff" else light
    saturation *= by if change == "satMod" else 1
    return colorsys.hls_to_rgb(hue, min(max(light, 0), 1), min(max(saturation, 0), 1))


def paint_of(element: Any) -> Paint:
    """From an a:schemeClr, a:srgbClr or their like."""
    kind, value = element.tag.rpartition("}")[2], element.get("val", "")
    if kind == "srgbClr":
        value = f"#{value}"
    elif kind != "schemeClr":
        value = f"#{element.get('lastClr') or ('FFFFFF' if value in ('white', 'window') else '000000')}"
    changes = [(change.tag.rpartition("}")[2], change.get("val", "")) for change in element]
    return Paint(value, tuple((name, int(by)) for name, by in changes if by.removeprefix("-").isdecimal()))


@dataclass(frozen=True)
class Scheme:
    """A theme's colours, under the names that one layout gives them."""

    colours: dict[str, RGB]

    def rgb(self, paint: Paint) -> RGB:
        colour = from_hex(paint.base[1:]) if paint.base.startswith("#") else self.colours.get(paint.base, (0, 0, 0))
        for change, by in paint.changes:
            colour = _changed(colour, change, by / _WHOLE)
        return colour

    def reads_on(self, paint: Paint, grounds: Sequence[RGB]) -> float:
        return min(contrast(self.rgb(paint), ground) for ground in grounds)

    def legible(self, wish: Paint, grounds: Sequence[RGB], least: float = LEAST_CONTRAST) -> Paint:
        """The colour, or the nearest shade of it that can be read; black or white where nothing else can."""
        opaque = Paint(wish.base, tuple(change for change in wish.changes if change[0] != "alpha"))
        shades = _shades(opaque) if self._hls(opaque)[2] > _GREY else [opaque]
        options = [*shades, *map(Paint, (*_NEUTRALS, "#000000", "#FFFFFF"))]
        readable = (paint for paint in options if self.reads_on(paint, grounds) >= least + 0.02)
        return next(readable, None) or max(options, key=lambda paint: self.reads_on(paint, grounds))

    def palette_on(self, ground: RGB, ink: Paint) -> dict[str, Paint]:
        """What stands for each of litdeck's own colours."""
        dark = contrast(ground, (1, 1, 1)) > contrast(ground, (0, 0, 0))
        accents = sorted(map(Paint, _ACCENTS), key=lambda paint: self._hls(paint)[2] <= _GREY)
        accent = accents[0]
        other = next((paint for paint in accents if self._hue_gap(paint, accent) > 0.08), accents[1])
        ground_light = colorsys.rgb_to_hls(*ground)[1]
        tint = self._at(accent, min(ground_light + 0.08, 0.22) if dark else max(ground_light - 0.05, 0.9), 0.45)
        inverse = max(map(Paint, _NEUTRALS), key=lambda paint: -contrast(self.rgb(paint), ground))
        if contrast(self.rgb(inverse), ground) > 1.5:
            inverse = Paint("#000000" if dark else "#FFFFFF")
        grounds = [ground, self.rgb(tint), self.rgb(inverse)]
        text = self.legible(ink, grounds)
        return {
            **{name: self.legible(Paint(name), grounds) for name in _ACCENTS},
            INK: text,
            WHITE: inverse,
            TINT: tint,
            GOLD: tint,
            DEEP: self.legible(accent, grounds, 7),
            ACCENT: self.legible(accent, grounds),
            HIGHLIGHT: self.legible(other, grounds),
            MUTED: self.legible(self._at(text, 0.75 if dark else 0.35, 1), grounds),
            RULE: self._at(accent, 0.4 if dark else 0.8, 0.45),
        }

    def _hls(self, paint: Paint) -> RGB:
        return colorsys.rgb_to_hls(*self.rgb(paint))

    def _hue_gap(self, first: Paint, second: Paint) -> float:
        gap = abs(self._hls(first)[0] - self._hls(second)[0])
        return min(gap, 1 - gap)

    def _at(self, paint: Paint, light: float, saturation: float) -> Paint:
        """The theme's colour at another lightness, so that it still follows a change of theme."""
        now = self._hls(Paint(paint.base))[1]
        keep = (1 - light) / (1 - now) if light > now else light / max(now, 0.001)
        changes = [("satMod", saturation), ("lumMod", keep), *([("lumOff", 1 - keep)] if light > now else [])]
        return Paint(paint.base, tuple((name, round(by * _WHOLE)) for name, by in changes))


def _shades(paint: Paint) -> Iterator[Paint]:
    yield paint
    for keep in range(90_000, 10_000, -10_000):
        yield Paint(paint.base, (("lumMod", keep),))
        yield Paint(paint.base, (("lumMod", keep), ("lumOff", _WHOLE - keep)))
