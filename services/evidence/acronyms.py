"""The short forms that a text defines, as in "heat interface unit (HIU)"."""

import re
from collections.abc import Iterable

from ..text import STOPWORDS

_BRACKETED = re.compile(r"[(\[]([A-Za-z][\w-]{0,11})(?=[)\],;])")
_WORD = re.compile(r"[^\W_]+")
_LOOK_BACK = 120  # characters


def acronyms_in(texts: Iterable[str]) -> dict[str, str]:
    """Each short form with the words that it first stood for."""
    found: dict[str, str] = {}
    for text in texts:
        for match in _BRACKETED.finditer(text):
            short = match[1][:-1] if match[1].endswith("s") and match[1][:-1].isupper() else match[1]
            if short in found or not (short.isupper() or sum(map(str.isupper, short)) > 1):
                continue
            if long := _long_form(short, text[max(match.start() - _LOOK_BACK, 0) : match.start()]):
                found[short] = long
    return found


def _long_form(short: str, before: str) -> str | None:
    """The fewest last words that start with the first letter and hold the others in order."""
    letters = [letter for letter in short.casefold() if letter.isalpha()]
    words = _WORD.findall(re.split(r"[;:()]", before)[-1])
    for count in range(1, min(len(letters) + 5, 2 * len(letters), len(words)) + 1):
        long = " ".join(words[-count:])
        rest = iter(long.casefold())
        if long[0].casefold() != letters[0] or words[-count].casefold() in STOPWORDS or len(long) <= len(short):
            continue
        if all(letter in rest for letter in letters):
            return long
    return None
