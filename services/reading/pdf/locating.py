"""Finds a quote among characters, even where a footnote, a figure or the end of a column interrupts it."""

from collections.abc import Iterator, Sequence
from functools import cache

from ...text import squeezed

_SURE_RUN = 12  # letters; a shorter match can be chance, and needs its neighbour
_NEARBY = 30
_LEAST_SHARE = 0.9
_LINE_ENDS = frozenset("\r\n\x02\ufffe")  # pdfium writes the last two for a hyphen that ends a line
_CLOSING = frozenset(".,;:!?%)]”’\"'\x02\ufffe")

_squeezed = cache(squeezed)


class Letters:
    """The letters and digits among some characters, with the place that each came from."""

    def __init__(self, characters: Sequence[str]) -> None:
        self.characters = characters
        self.places: list[int] = []
        self.word_breaks, self.line_breaks = {0}, {0}
        kept: list[str] = []
        for place, character in enumerate(characters):
            letters = _squeezed(character)
            if not letters or (kept and kept[-1].isdigit() != letters.isdigit()) or letters >= "\u2e80":  # or Chinese
                self.word_breaks.add(len(kept))
            if character in _LINE_ENDS:
                self.line_breaks.add(len(kept))
            kept.extend(letters)
            self.places.extend([place] * len(letters))
        self.text = "".join(kept)
        self.word_breaks.add(len(kept))
        self.line_breaks.add(len(kept))

    def starts_of(self, piece: str) -> Iterator[int]:
        start = -1
        while (start := self.text.find(piece, start + 1)) >= 0:
            yield start

    def run(self, start: int, size: int) -> range:
        """The characters that hold these letters, with the punctuation that closes them."""
        end = self.places[start + size - 1] + 1
        while end < len(self.characters) and self.characters[end] in _CLOSING:
            end += 1
        return range(self.places[start], end)


def locate(letters: Letters, quote: str, whole: bool = False) -> list[range]:
    """The runs of characters that make up the quote, in its order; none unless nearly all of it is there."""
    wanted = squeezed(quote)
    if wanted and (start := letters.text.find(wanted)) >= 0:
        return [letters.run(start, len(wanted))]
    pieces = [] if whole else _pieces(letters, wanted)
    if sum(size for _, size in pieces) < _LEAST_SHARE * len(wanted):
        return []
    return [letters.run(start, size) for start, size in pieces]


def _pieces(
    letters: Letters, wanted: str, after: int | None = None, before: int | None = None
) -> list[tuple[int, int]]:
    """The longest part that is there, and then likewise what lies on each side of it, as starts and sizes."""
    offset, size = _longest(letters.text, wanted)
    starts = list(letters.starts_of(wanted[offset : offset + size])) if size else []
    if size < _SURE_RUN:
        starts = [start for start in starts if _continues(letters, start, start + size, after, before)]
    if not starts:
        return []
    start = min(starts, key=lambda start: _distance(start, start + size, after, before))
    # A match may run on by chance into a word of whatever interrupts the quote.
    breaks = [place for place in range(start, start + size + 1) if place in letters.word_breaks]
    first, last = (breaks[0], breaks[-1]) if len(breaks) > 1 else (start, start + size)
    return [
        *_pieces(letters, wanted[: offset + first - start], after, first),
        (first, last - first),
        *_pieces(letters, wanted[offset + last - start :], last, before),
    ]


def _longest(text: str, wanted: str) -> tuple[int, int]:
    best = size = 0
    for offset in range(len(wanted)):
        while offset + size < len(wanted) and wanted[offset : offset + size + 1] in text:
            best, size = offset, size + 1
    return best, size


def _continues(letters: Letters, start: int, end: int, after: int | None, before: int | None) -> bool:
    """Whole words, either beside a neighbouring piece or at the end of a line that faces it."""
    if not {start, end} <= letters.word_breaks:
        return False
    follows = after is not None and start >= after and (start - after < _NEARBY or start in letters.line_breaks)
    leads = before is not None and end <= before and (before - end < _NEARBY or end in letters.line_breaks)
    return follows or leads


def _distance(start: int, end: int, after: int | None, before: int | None) -> tuple[bool, int]:
    gaps = [*([] if after is None else [start - after]), *([] if before is None else [before - end])]
    return min(((gap < 0, abs(gap)) for gap in gaps), default=(False, start))
