"""Whether a quote stands where it is said to stand."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from ..reading.models import Document
from ..text import squeezed

SHORTEST_RUN = 10  # letters and digits; a shorter match can be chance
_MOST_STARTS = 50  # places at which one piece of a quote is tried
_DASHES = str.maketrans(dict.fromkeys("−–‐‑‒", "-"))
_LINE_ENDS = "\r\n\x02\ufffe"  # pdfium writes the last two for a hyphen that ends a line
# Letters, digits, and what changes a number: its point, its sign, a comparison, a per cent.
_MEANINGFUL = re.compile(r"[^\W_]+|(?<=\d)[.,](?=\d)|(?<![\w)%])-(?=\.?\d)|[<>≤≥=%±]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def _unless_accent(found: re.Match[str]) -> str:
    return "" if unicodedata.combining(found[0]) else found[0]


class _Folded:
    """A text's meaningful characters, and the places among them at which words and lines end."""

    def __init__(self, text: str, signs: bool) -> None:
        text = _BEYOND_ASCII.sub(_unless_accent, unicodedata.normalize("NFKD", text))
        text = text.casefold().translate(_DASHES)
        kept: list[str] = []
        self.word_breaks, self.line_breaks = {0}, {0}
        end = size = 0
        for found in _MEANINGFUL.finditer(text):
            if not (signs or found[0].isalnum()):
                continue
            if between := text[end : found.start()]:
                self.word_breaks.add(size)
                if between != " " and any(c in _LINE_ENDS for c in between):
                    self.line_breaks.add(size)
            elif found[0] in "<>≤≥=" or (kept and kept[-1] in "%<>≤≥="):
                self.word_breaks.add(size)
            kept.append(found[0])
            end, size = found.end(), size + len(found[0])
        self.text = "".join(kept)
        self.word_breaks.add(size)
        self.line_breaks.add(size)

    def starts_of(self, piece: str) -> Iterator[int]:
        start = self.text.find(piece)
        for _ in range(_MOST_STARTS):
            if start < 0:
                return
            yield start
            start = self.text.find(piece, start + 1)

    def holds(self, piece: str) -> bool:
        """As whole words: "5%" is not in "25%", nor "significant" in "insignificant"."""
        return any({start, start + len(piece)} <= self.word_breaks for start in self.starts_of(piece))


@lru_cache(maxsize=64)
def _folded(text: str, signs: bool = True) -> _Folded:
    return _Folded(text, signs)


def quote_is_in(document: Document, quote: str, page: int | None) -> bool:
    """It starts on `page` and may end on the next. With no pages, it is anywhere in the text."""
    exact, letters = _Folded(quote, signs=True).text, squeezed(quote)
    if len(letters) < SHORTEST_RUN:
        return False
    captions = [item.caption for item in document.figures] + [item.caption for item in document.tables]
    if not document.page_texts:
        return page is None and _folded(document.text).holds(exact)
    if page is None or not 1 <= page <= len(document.page_texts):
        return False
    here, after = document.page_texts[page - 1], "".join(document.page_texts[page : page + 1])
    if _folded(here).holds(exact):
        return True
    # An interrupted quote needs two witnesses: the reader found it in one piece, and the page has it line by line.
    if not _folded("\n".join([document.text, *captions])).holds(exact):
        return False
    this_page, next_page = _folded(here, signs=False), _folded(after, signs=False)
    if _is_covered(letters, this_page.text) and _is_in_lines(letters, this_page):
        return True
    both = _folded(f"{here}\n{after}", signs=False)
    starts_here = letters[:SHORTEST_RUN] in this_page.text and not _is_covered(letters, next_page.text)
    return starts_here and _is_covered(letters, both.text) and _is_in_lines(letters, both)


def _is_covered(letters: str, text: str) -> bool:
    """Every character lies in a run that the text has too."""
    covered = 0
    for start in range(len(letters) - SHORTEST_RUN + 1):
        if start > covered:
            return False
        if letters[start : start + SHORTEST_RUN] in text:
            covered = start + SHORTEST_RUN
    return covered == len(letters)


def _is_in_lines(letters: str, page: _Folded) -> bool:
    """The quote breaks only where a line does, or at a number that is no part of it (a footnote's, a line's)."""

    def can_break(place: int, outside: int, inside: int) -> bool:
        return place in page.line_breaks or (
            page.text[outside].isdigit() and (place in page.word_breaks or not page.text[inside].isdigit())
        )

    waiting, seen = [0], {0}
    while waiting:
        offset = waiting.pop()
        for start in page.starts_of(letters[offset : offset + SHORTEST_RUN]):
            if offset and not can_break(start, start - 1, start):
                continue
            for size in range(1, min(len(letters) - offset, len(page.text) - start) + 1):
                place = start + size
                if page.text[place - 1] != letters[offset + size - 1]:
                    break
                if offset + size == len(letters):
                    return True
                if offset + size not in seen and can_break(place, place, place - 1):
                    seen.add(offset + size)
                    waiting.append(offset + size)
    return False
