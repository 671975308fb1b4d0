"""The outline of a shape in a template's artwork."""

from itertools import pairwise
from typing import Any

from PIL import Image, ImageChops, ImageDraw

from .inheritance import find

_CURVE_STEPS = 8

Size = tuple[int, int]


def silhouette(properties: Any, size: Size) -> Image.Image:
    """The shape as a mask. A preset other than these few counts as its rectangle."""
    mask, (width, height) = Image.new("1", size), size
    preset, paths = find(properties, "a:prstGeom/@prst"), list(properties.iter("{*}path"))
    paths = [path for path in paths if path.get("w") and path.get("h")]
    if preset == "ellipse":
        ImageDraw.Draw(mask).ellipse((0, 0, width, height), 1)
    elif preset in ("triangle", "rtTriangle"):
        ImageDraw.Draw(mask).polygon([(width / 2 * (preset == "triangle"), 0), (width, height), (0, height)], 1)
    elif not paths:
        return Image.new("L", size, 255)
    for path in paths:
        for polygon in _polygons(path, size):
            piece = Image.new("1", size)
            ImageDraw.Draw(piece).polygon(polygon, 1)
            mask = ImageChops.logical_xor(mask, piece)  # an inner outline is a hole
    return mask.convert("L")


def _polygons(path: Any, size: Size) -> list[list[tuple[float, float]]]:
    across, down = size[0] / (int(path.get("w")) or 1), size[1] / (int(path.get("h")) or 1)
    polygons: list[list[complex]] = [[]]
    for step in path:
        pairs = [(point.get("x", ""), point.get("y", "")) for point in step]
        points = [complex(int(x) * across, int(y) * down) for x, y in pairs if (x + y).replace("-", "").isdecimal()]
        if step.tag.endswith("moveTo"):
            polygons.append([])
        if len(points) > 1 and polygons[-1]:
            points = [_on_curve([polygons[-1][-1], *points], (n + 1) / _CURVE_STEPS) for n in range(_CURVE_STEPS)]
        polygons[-1] += points
    return [[(point.real, point.imag) for point in polygon] for polygon in polygons if len(polygon) > 2]


def _on_curve(controls: list[complex], along: float) -> complex:
    while len(controls) > 1:
        controls = [start + (end - start) * along for start, end in pairwise(controls)]
    return controls[0]
