"""Where a page's paths, pictures and placed drawings show."""

import ctypes
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from .shapes import Box

MAX_FORM_DEPTH = 4
CLIP_SAMPLES = 40  # parts of a placed drawing that are asked how it is cropped
MAX_CLIP_POINTS = 16  # a clip with more is a shape, not a crop
MAX_DRAWINGS = 2_000  # beyond this, a page's drawings are merged with their neighbours

Bounds = tuple[float, float, float, float]  # left, bottom, right, top, as PDF has them


class Contents:
    def __init__(self, page: Any) -> None:
        self.drawings: list[Bounds] = []
        self.placed: list[Bounds] = []  # those that are files of their own (forms), with text of their own
        self.own_text: set[int | None] = set()  # the addresses of the text objects outside them
        self._area = page.get_width() * page.get_height() or 1
        items = [raw.FPDFPage_GetObject(page.raw, i) for i in range(raw.FPDFPage_CountObjects(page.raw))]
        self._walk(items, pypdfium2.PdfMatrix(), 0)

    def _walk(self, items: list[Any], matrix: Any, depth: int) -> None:
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        forms = []
        for item in items:
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.own_text.add(ctypes.cast(item, ctypes.c_void_p).value)
            elif raw.FPDFPageObj_GetBounds(item, left, bottom, right, top):
                bounds = left.value, bottom.value, right.value, top.value
                if kind != raw.FPDF_PAGEOBJ_PATH or max(bounds[2] - bounds[0], bounds[3] - bounds[1]) > 100:
                    bounds = _cropped(bounds, _clip(item))
                if kind == raw.FPDF_PAGEOBJ_FORM:
                    forms.append((item, matrix.on_rect(*_cropped(bounds, _inner_clip(item)))))
                elif bounds[0] < bounds[2] or bounds[1] < bounds[3]:
                    self.drawings.append(matrix.on_rect(*bounds) if depth else bounds)
        for item, bounds in forms:
            share = (bounds[2] - bounds[0]) * (bounds[3] - bounds[1]) / self._area
            wraps_page = (share > 0.6 and len(self.own_text) < 15) or (share > 0.1 and len(self.own_text) < 3)
            if wraps_page and depth < MAX_FORM_DEPTH:
                parts = [raw.FPDFFormObj_GetObject(item, i) for i in range(raw.FPDFFormObj_CountObjects(item))]
                self._walk(parts, _matrix(item).multiply(matrix), depth + 1)
            else:
                self.drawings.append(bounds)
                self.placed.append(bounds)


def _matrix(item: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _cropped(bounds: Bounds, clip: Bounds | None) -> Bounds:
    if clip is None:
        return bounds
    left, bottom = max(bounds[0], clip[0]), max(bounds[1], clip[1])
    right, top = min(bounds[2], clip[2]), min(bounds[3], clip[3])
    return (left, bottom, right, top) if left <= right and bottom <= top else (left, bottom, left, bottom)


def _clip(item: Any) -> Bounds | None:
    clip, result = raw.FPDFPageObj_GetClipPath(item), None
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(min(raw.FPDFClipPath_CountPaths(clip), MAX_CLIP_POINTS)):
        if 0 < (count := raw.FPDFClipPath_CountPathSegments(clip, path)) <= MAX_CLIP_POINTS:
            xs, ys = [], []
            for index in range(count):
                raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
                xs.append(x.value)
                ys.append(y.value)
            result = _cropped((min(xs), min(ys), max(xs), max(ys)), result)
    return result


def _inner_clip(form: Any) -> Bounds | None:
    """pdfium tells of a form's own crop only through its parts, and only through those that reach beyond it."""
    count = raw.FPDFFormObj_CountObjects(form)
    clips = (_clip(raw.FPDFFormObj_GetObject(form, i)) for i in range(0, count, count // CLIP_SAMPLES + 1))
    if not (found := [clip for clip in clips if clip]):
        return None
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    window = _union(found)
    for index in range(0, count, count // (25 * CLIP_SAMPLES) + 1):
        part = raw.FPDFFormObj_GetObject(form, index)
        if raw.FPDFPageObj_GetBounds(part, left, bottom, right, top):
            bounds = left.value, bottom.value, right.value, top.value
            if _cropped(bounds, window) != bounds:
                window = _union([window, _clip(part) or bounds])
    placed: Bounds = _matrix(form).on_rect(*window)
    return placed


def _union(all_bounds: list[Bounds]) -> Bounds:
    lefts, bottoms, rights, tops = zip(*all_bounds, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def thinned(boxes: list[Box]) -> list[Box]:
    if len(boxes) <= MAX_DRAWINGS:
        return boxes
    cells: dict[tuple[int, ...], Box] = {}
    for box in boxes:
        cells.setdefault(tuple(int(edge // 12) for edge in box), box)
    return sorted(cells.values(), key=lambda box: -box.width - box.height)[:MAX_DRAWINGS]
