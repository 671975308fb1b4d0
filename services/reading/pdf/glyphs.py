"""Words and drawings out of pdfium, with a few calls for each word rather than each character."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from .drawings import Contents, thinned
from .shapes import Box, Font, Page, Piece
from .symbols import Ink, rename_signs, unnamed_sign

MAX_PLACED = 200  # drawings on a page whose text is kept
MAX_PAGE_CHARACTERS = 60_000  # ten dense pages' worth; the rest of such a page is a plot's markers or a data dump
ACCENT_REACH = 120  # characters; pdfium may put an accent at the end of its line

_WORD = re.compile(r"[^\s\ufffe]+\ufffe?|\ufffe")  # U+FFFE is pdfium's hyphen at the end of a line
_UNNAMED = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\ufffd]|\r(?!\n)|(?<!\r)\n")
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_SYMBOL_FONT = {
    0xF0B7: "•",
    0xF0A7: "•",
    0xF02D: "−",
    0xF0B1: "±",
    0xF0B0: "°",
    0xF0B4: "×",
    0xF0A3: "≤",
    0xF0B3: "≥",
    0xF06D: "μ",
    0xF03C: "<",
    0xF03D: "=",
    0xF03E: ">",
}
_PLAIN: dict[int, str | None] = {
    **dict.fromkeys([*range(32), *range(0x7F, 0xA0), *range(0xD800, 0xF900), 0x200B, 0xFEFF, 0xFFFD, 0xFFFF]),
    **dict.fromkeys([0xAD, 0x2010, 0x2011, 0xFFFE], "-"),
    **{ord(ligature): letters for ligature, letters in _LIGATURES.items()},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)},
    **_SYMBOL_FONT,
}
_BOLD = re.compile(r"bold|black|heavy|demi|semib|medi(?!um)|cmbx|cmb\d|sfbx|[-.]bd?i?\b|-bd|(?-i:[a-z]T?BI?$)", re.I)
_ITALIC = re.compile(r"ital|obli|slant|cmti|cmsl|sfti|[-.]b?it?\b|(?-i:It$|[a-z]T?B?I$)", re.I)
_MATH = re.compile(r"math|symbol|cm(mi|sy|ex|bsy)|ms[ab]m|[tp]x(mi|sy|ex)|mt(mi|sy|ex)|eu[fs]m|rsfs|mtextra", re.I)
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18

# Bound to return a plain address, which compares and hashes far faster than a pointer object.
_object_at = ctypes.CFUNCTYPE(ctypes.c_void_p, raw.FPDF_TEXTPAGE, ctypes.c_int)(
    ctypes.cast(raw.FPDFText_GetTextObject, ctypes.c_void_p).value or 0
)


class _Run(NamedTuple):
    """What the characters of one text object share."""

    font: Font
    size: float
    rotation: int | None  # None if it is aslant
    x: float
    y: float


def read_page(page: Any, number: int) -> Page:
    page.set_rotation(0)  # in memory only; pdfium orders characters by it
    textpage = page.get_textpage()
    text = textpage.get_text_range()
    words = list(_Words(textpage, text))
    contents = Contents(page)
    weights: Counter[int] = Counter()
    for word, _, _, run, address in words:
        if run.rotation is not None and address in contents.own_text:
            weights[run.rotation] += len(word) * (2 if run.rotation == 0 else 1)
    rotation = max(weights, key=weights.__getitem__, default=0)
    if rotation:
        page.set_rotation(rotation)
        textpage = page.get_textpage()
        words = list(_Words(textpage, textpage.get_text_range()))
    frame = _Frame(page.get_bbox(), rotation)
    drawings = [frame.box(*bounds) for bounds in contents.drawings]
    placed = [frame.box(*bounds) for bounds in contents.placed[:MAX_PLACED]]
    pieces = []
    for word, bounds, spaced, run, address in words:
        box = frame.box(*bounds)
        if box.right < 0 or box.left > frame.width or box.bottom < 0 or box.top > frame.height or run.size < 1:
            continue
        embedded = address not in contents.own_text
        if embedded and not any(window.holds_centre_of(box) for window in placed):
            continue  # a figure cut from a larger page brings that page's text along, unseen
        if run.rotation == rotation:
            baseline = frame.box(run.x, run.y, run.x, run.y).top
            pieces.append(Piece(word, box.left, box.right, baseline, run.size, run.font, spaced, embedded))
        elif (
            not embedded and run.rotation is not None and 0.075 * frame.width < box.x < 0.925 * frame.width
        ):  # not a margin's stamp
            drawings.append(box)
    rename_signs(pieces)
    paper = Box(0, 0, frame.width, frame.height)
    shown = [box.within(paper) for box in drawings if box.width < 0.97 * paper.width or box.height < 0.9 * paper.height]
    shown = [box for box in shown if box.width >= 0 and box.height >= 0]
    return Page(number, frame.width, frame.height, rotation, text, pieces, thinned(shown))


class _Frame:
    """From PDF coordinates to those of the upright page."""

    def __init__(self, bounds: tuple[float, float, float, float], rotation: int) -> None:
        self.bounds, self.rotation = bounds, rotation
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        self.width, self.height = (height, width) if rotation % 180 else (width, height)

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        x0, y0, x1, y1 = self.bounds
        if self.rotation == 0:
            return Box(left - x0, y1 - top, right - x0, y1 - bottom)
        if self.rotation == 90:
            return Box(bottom - y0, left - x0, top - y0, right - x0)
        if self.rotation == 180:
            return Box(x1 - right, bottom - y0, x1 - left, top - y0)
        return Box(y1 - top, x1 - right, y1 - bottom, x1 - left)


class _Words:
    def __init__(self, textpage: Any, text: str) -> None:
        self.handle = textpage.raw
        self.rect = raw.FS_RECTF()
        self.runs: dict[int, _Run] = {}
        self.fonts: dict[int | None, Font] = {}
        count = textpage.count_chars()
        if len(text) != count:  # the text is not one character for each index
            codes = (raw.FPDFText_GetUnicode(self.handle, i) for i in range(min(count, MAX_PAGE_CHARACTERS)))
            text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self.text = self._with_accents(_UNNAMED.sub(self._named, text[:MAX_PAGE_CHARACTERS]))

    def _named(self, match: re.Match[str]) -> str:
        """Always one character, so that indices hold."""
        at, text = match.start(), match.string
        if raw.FPDFText_IsHyphen(self.handle, at) == 1:
            return "\ufffe"
        if not (address := _object_at(self.handle, at)):
            return " "
        run = self.runs.get(address) or self._run(address, at)
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self.handle, at, left, right, bottom, top)
        em = run.size or 1
        ink = Ink((right.value - left.value) / em, (top.value - bottom.value) / em, (bottom.value - run.y) / em)
        sign = unnamed_sign(ord(match.group()), run.font, ink, text[max(at - 4, 0) : at], text[at + 1 : at + 6])
        if len(sign) > 1:
            return next(ligature for ligature, letters in _LIGATURES.items() if letters == sign)
        return sign or "\n"

    def __iter__(self) -> Iterator[tuple[str, tuple[float, float, float, float], bool, _Run, int]]:
        text, handle = self.text, self.handle
        for match in _WORD.finditer(text):
            start, end = match.span()
            first = _object_at(handle, start)
            if end - start == 1 or first == _object_at(handle, end - 1):
                parts = [(first, start, end)]
            else:
                grouped = groupby(range(start, end), lambda index: _object_at(handle, index))
                parts = [(address, (span := list(indices))[0], span[-1] + 1) for address, indices in grouped]
            for address, start, end in parts:
                word = text[start:end]
                if not word.isascii():
                    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
                if address and (word := word.translate(_PLAIN)):
                    a, b = self._bounds(start), self._bounds(end - 1)
                    bounds = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
                    run = self.runs.get(address) or self._run(address, start)
                    yield word, bounds, text[start - 1 : start] in (" ", "\xa0"), run, address

    def _bounds(self, index: int) -> tuple[float, float, float, float]:
        rect = self.rect
        raw.FPDFText_GetLooseCharBox(self.handle, index, rect)
        return rect.left, rect.bottom, rect.right, rect.top

    def _run(self, address: int, index: int) -> _Run:
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size = raw.FPDFText_GetFontSize(self.handle, index) * scale
        angle = math.degrees(math.atan2(matrix.b, matrix.a)) + (180 if size < 0 else 0)
        rotation = round(angle / 90) * 90
        if abs(size) < 2:  # bitmap fonts scale their glyphs themselves
            _, bottom, _, top = self._bounds(index)
            size = round(top - bottom) if top - bottom > 4 else size
        handle = raw.FPDFTextObj_GetFont(ctypes.cast(address, raw.FPDF_PAGEOBJECT))
        key = ctypes.cast(handle, ctypes.c_void_p).value
        font = self.fonts.get(key) or self.fonts.setdefault(key, _font(handle))
        if abs(matrix.a) > 0 and matrix.b == 0 and abs(matrix.c / matrix.a) > 0.1:
            font = font._replace(italic=True)
        upright = rotation % 360 if abs(angle - rotation) < 4 else None
        self.runs[address] = _Run(font, round(abs(size), 1), upright, x.value, y.value)
        return self.runs[address]

    def _with_accents(self, text: str) -> str:
        """TeX draws an accent as a character of its own: put it on the letter that it stands over."""
        characters = list(text)
        for match in _ACCENT.finditer(text):
            at = match.start()
            left, bottom, right, top = self._bounds(at)
            x, y = (left + right) / 2, (bottom + top) / 2
            for index in (at + 1, at + 2, *range(at - 1, max(at - ACCENT_REACH, -1), -1)):
                if index >= len(text) or not text[index].isalpha() or text[index] in _ACCENTS:
                    continue
                left, bottom, right, top = self._bounds(index)
                if left < x < right and bottom < y < top + (top - bottom) / 4:
                    letter = characters[index].replace("ı", "i")
                    characters[index] = unicodedata.normalize("NFC", letter + _ACCENTS[match.group()])[0]
                    for beside in (at - 1, at, at + 1):
                        if beside == at or text[beside : beside + 1] == " ":
                            characters[beside] = "\n"  # leaves it to the gap whether a space belongs here
                    break
        return "".join(characters)


def _font(handle: Any) -> Font:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = re.sub(r"^[A-Z]{6}\+|\+\w{2}$", "", buffer.value.decode("latin-1"))
    flags = max(raw.FPDFFont_GetFlags(handle), 0)
    bold = bool(_BOLD.search(name) or flags & _FORCE_BOLD_FLAG)
    return Font(name, bold, bool(_ITALIC.search(name) or flags & _ITALIC_FLAG), bool(_MATH.search(name)))
