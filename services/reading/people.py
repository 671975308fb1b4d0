"""Telling a line of authors from the affiliations around it."""

import re

_PARTICLES = frozenset("van von de der den del della di da dos das du la le el al bin ter ten y".split())  # noqa: SIM905
_NOT_A_PERSON = re.compile(
    r"(?i)\b(universi\w+|institut\w*|department|dept|school|college|laborator\w+|labs?|cent(er|re)|research|faculty"
    r"|inc|ltd|gmbh|corporation|company|technolog\w+|sciences?|engineering|hospital|academy|group|team|division|ai"
    r"|member|fellow|ieee|article|abstract|journal|access|received|street|road|usa|uk|united|foundation|authors)\b|[@\d/:]"
)
_DEGREE = re.compile(r"(Ph\.?D|M\.?D|M\.?Sc?|B\.?Sc|MPH|RN|MBBS|Jr|Sr)\.?")


def names_in(text: str) -> list[str]:
    """The people that a byline lists; none if it is not a byline."""
    text = re.sub(r"\([^()]*\)|[*∗†‡§¶⋆✉#¹²³⁴⁵⁶⁷⁸⁹]|(?<=[a-z])\d\b|^[Bb]y ", ",", text)
    parts = [part.strip() for part in re.split(r"[,;·•|&]|\b(?:and|AND)\b", text)]
    parts = [
        part
        for part in parts
        if len(part) > 2 and not _DEGREE.fullmatch(part) and not re.search("Member|Fellow|IEEE", part)
    ]
    names = [part for part in parts if _is_name(part)]
    if not names or names[0] != parts[0] or len(names) < 0.5 * len(parts):
        return []
    return [name.title() if name.isupper() else name for name in names]


def _is_name(text: str) -> bool:
    words = text.split()
    capitalised = all(word[0].isupper() or word in _PARTICLES for word in words)
    ordinary = any(len(word) > 2 and word.lower() in ("the", "for", "with", "from") for word in words)
    return 2 <= len(words) <= 5 and capitalised and not ordinary and not _NOT_A_PERSON.search(text)
