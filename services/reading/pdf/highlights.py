"""A picture of a PDF page, and where on it a quote stands. It uses pdfium, so call it in a worker."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from ..models import UnreadablePaper
from .locating import Letters, locate

MEDIA_TYPE = "image/webp"
LONG_SIDE = 1500  # pixels: small print can be read
_MOST_LOSSLESS_BYTES = 200_000  # beyond this the page is a photograph or a scan
_GRID = 10_000
_EIGHT_SHADES = [shade // 32 * 255 // 7 for shade in range(256)]


@dataclass(frozen=True)
class Rectangle:
    """In fractions of the picture, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class PagePicture:
    page: int  # from 1
    width: int
    height: int
    content: bytes  # of MEDIA_TYPE, with nothing drawn on it, so that quotes can share it


@dataclass(frozen=True)
class Highlight:
    picture: PagePicture
    rectangles: Sequence[Rectangle]  # one a line; none if the quote was not found


def highlight(pdf: Path, page: int, quote: str) -> list[Highlight]:
    """The page on which the quote starts, and the next if it runs on; nothing if there is no such page."""
    return highlight_all(pdf, [(page, quote)])[0]


def highlight_all(pdf: Path, quotes: Sequence[tuple[int, str]]) -> list[list[Highlight]]:
    """As `highlight` for each page and quote, drawing a page only once."""
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            pages = _Pages(document)
            return [pages.highlights(page, quote) for page, quote in quotes]
    except (pypdfium2.PdfiumError, OSError):
        raise UnreadablePaper("it is missing or damaged") from None


class _Pages:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._characters: dict[tuple[int, bool], list[str]] = {}
        self._pictures: dict[int, PagePicture] = {}

    def highlights(self, number: int, quote: str) -> list[Highlight]:
        if not 1 <= number <= len(self._document):
            return []
        here = self._text(number)
        # Figures come second: one that was cut from a draft may hold that draft's whole page, out of sight.
        places = self._places(number, quote, embedded=False) or self._places(number, quote, embedded=True)
        on_pages = {
            number: [place for place in places if place < len(here)],
            number + 1: [place - len(here) - 1 for place in places if place > len(here)],
        }
        found = [Highlight(self._picture(page), self._lines(page, on)) for page, on in on_pages.items() if on]
        return found or [Highlight(self._picture(number), [])]

    def _places(self, number: int, quote: str, embedded: bool) -> list[int]:
        """Among the characters of this page, a line end, and those of the next page."""
        here = self._text(number, embedded)
        runs = locate(Letters(here), quote, whole=True)
        if not runs:
            after = self._text(number + 1, embedded) if number < len(self._document) else []
            runs = locate(Letters([*here, "\n", *after]), quote)
        return [place for run in runs for place in run]

    def _text(self, number: int, embedded: bool = True) -> list[str]:
        """An item for each of pdfium's characters, whose places its plain text does not keep."""
        from pypdfium2 import raw

        if (number, embedded) not in self._characters:
            with closing(self._document[number - 1]) as page, closing(page.get_textpage()) as text:
                places = range(text.count_chars())
                codes = [raw.FPDFText_GetUnicode(text.raw, place) for place in places]
                owners = [_address(raw.FPDFText_GetTextObject(text.raw, place)) for place in places]
                count = raw.FPDFPage_CountObjects(page.raw)
                own = {None, *(_address(raw.FPDFPage_GetObject(page.raw, place)) for place in range(count))}
            every = self._characters[number, True] = list(_decoded(codes))
            self._characters[number, False] = [c if of in own else " " for c, of in zip(every, owners, strict=True)]
        return self._characters[number, embedded]

    def _lines(self, number: int, places: Sequence[int]) -> list[Rectangle]:
        lines: list[Rectangle] = []
        characters = self._text(number)
        with closing(self._document[number - 1]) as page, closing(page.get_textpage()) as text:
            for place in places:
                if characters[place].strip():
                    box = _shown(page, text.get_charbox(place, loose=True))
                    lines.append(_joined(lines.pop(), box) if lines and _adjoins(lines[-1], box) else box)
        return [line for line in lines if line.right > line.left and line.bottom > line.top]

    def _picture(self, number: int) -> PagePicture:
        if number not in self._pictures:
            with closing(self._document[number - 1]) as page:
                bitmap = page.render(scale=LONG_SIDE / max(*page.get_size(), 1), draw_annots=False)
                image = bitmap.to_pil().convert("RGB")
            # Print in a few shades packs smaller, and stays sharper, than with a lossy coding.
            shades = image.point(_EIGHT_SHADES * 3)
            shades.save(packed := BytesIO(), "WEBP", lossless=True, quality=20, method=1)
            if packed.tell() > _MOST_LOSSLESS_BYTES:
                image.save(packed := BytesIO(), "WEBP", quality=45, method=2)
            self._pictures[number] = PagePicture(number, image.width, image.height, packed.getvalue())
        return self._pictures[number]


def _address(pointer: Any) -> int | None:
    return ctypes.addressof(pointer.contents) if pointer else None


def _decoded(codes: Sequence[int]) -> Iterator[str]:
    """Mathematical letters may come as two halves: the first then stands for both."""
    for code, following in zip(codes, [*codes[1:], 0], strict=False):
        if 0xD800 <= code < 0xDC00 <= following < 0xE000:
            yield chr(0x10000 + (code - 0xD800 << 10) + following - 0xDC00)
        else:
            yield "" if 0xD800 <= code < 0xE000 or code > 0x10FFFF else chr(code)


def _shown(page: Any, box: tuple[float, float, float, float]) -> Rectangle:
    """Where a box lies once the page is cropped and turned."""
    from pypdfium2.raw import FPDF_PageToDevice

    across, down = [], []
    for corner in (box[:2], box[2:]):
        x, y = ctypes.c_int(), ctypes.c_int()
        FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        across.append(min(max(x.value / _GRID, 0), 1))
        down.append(min(max(y.value / _GRID, 0), 1))
    return Rectangle(min(across), min(down), max(across), max(down))


def _adjoins(line: Rectangle, box: Rectangle) -> bool:
    shared = min(line.bottom, box.bottom) - max(line.top, box.top)
    height = min(line.bottom - line.top, box.bottom - box.top)
    return shared >= height / 2 and box.right >= line.left and box.left - line.right < 3 * (line.bottom - line.top)


def _joined(one: Rectangle, other: Rectangle) -> Rectangle:
    return Rectangle(
        min(one.left, other.left), min(one.top, other.top), max(one.right, other.right), max(one.bottom, other.bottom)
    )
