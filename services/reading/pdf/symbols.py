"""Signs that a PDF draws without saying which characters they are. A lost minus would change a result."""

import re
from typing import NamedTuple

from .shapes import Font, Piece

UNKNOWN = "□"  # stands for a sign beside a number that could not be told

_TEX_SYMBOLS = re.compile(r"(?i)cmb?sy|txsy|pxsy|lmmathsymbols")
_TEX_LETTERS = re.compile(r"(?i)cmmi|lmmathitalic")
_TEX_LARGE = re.compile(r"(?i)cmex|txex|pxex|lmmathextension")
_SYMBOL_CODES = {0: "−", 1: "·", 2: "×", 6: "±", 14: "◦", 15: "•", 20: "≤", 21: "≥", 24: "∼", 25: "≈", 28: "≪", 29: "≫"}
_GREEK_CODES = dict(enumerate("αβγδεζηθικλμνξπρστυφχ", 11))
_LIGATURE_CODES = {
    11: "ff",
    12: "fi",
    13: "fl",
    14: "ffi",
    15: "ffl",
    27: "ff",
    28: "fi",
    29: "fl",
    30: "ffi",
    31: "ffl",
}
_AT_DIGITS = str.maketrans("0123", "′∞∈∋")
_AT_LETTERS = str.maketrans("¼þðÞ½", "=+()[")


class Ink(NamedTuple):
    """A glyph's extent in ems, with `bottom` measured from its baseline."""

    width: float
    height: float
    bottom: float


def unnamed_sign(code: int, font: Font, ink: Ink, before: str, after: str) -> str:
    """Tell it by its place in a standard font, or else by its outline and its neighbours."""
    if _TEX_SYMBOLS.search(font.name) and code in _SYMBOL_CODES:
        return _SYMBOL_CODES[code]
    if _TEX_LETTERS.search(font.name) and code in _GREEK_CODES:
        return _GREEK_CODES[code]
    if _TEX_LARGE.search(font.name) or ink.width < 0.05:
        return ""
    if ink.height < 0.13 and 0.3 < ink.width < 0.9 and 0.12 < ink.bottom < 0.45:
        return "−"
    digit_before, digit_after = before.rstrip()[-1:].isdigit(), after.lstrip()[:1].isdigit()
    square = abs(ink.width - ink.height) < 0.09
    if square and 0.2 < ink.width < 0.47 and (digit_before or re.match(r" ?[CF]\b", after)) and not digit_after:
        return "°"
    if square and digit_before and digit_after and abs(ink.bottom) < 0.07:
        return "±" if ink.height > 0.6 else "×" if after.lstrip().startswith("10") else UNKNOWN
    in_word = before[-1:].isalpha() or after[:1].islower()
    if code in _LIGATURE_CODES and in_word and not font.math and 0.6 < ink.height < 0.8 and abs(ink.bottom) < 0.03:
        return _LIGATURE_CODES[code]
    return UNKNOWN if digit_after else ""


def rename_signs(pieces: list[Piece]) -> None:
    """Fonts of signs alone keep "=" where others have "¼", and a prime where others have "0"."""
    lettered = {piece.font for piece in pieces if len(piece.text) > 2 and piece.text.isascii() and piece.text.isalpha()}
    fonts = {piece.font for piece in pieces}
    symbols = {font for font in fonts if _TEX_SYMBOLS.search(font.name)}
    large = {font for font in fonts if _TEX_LARGE.search(font.name)}
    for piece in pieces:
        if piece.font in symbols:
            piece.text = piece.text.translate(_AT_DIGITS)
        elif piece.font in large:
            piece.text = piece.text.translate(str.maketrans("PXQYRZ", "∑∑∏∏∫∫"))
        elif piece.font not in lettered and not piece.text.strip("¼þðÞ½"):
            piece.text = piece.text.translate(_AT_LETTERS)
