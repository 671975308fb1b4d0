"""An author's name, in the parts that a reference needs."""

import re
from dataclasses import dataclass

from ..text import one_line

_PARTICLES = frozenset("van von de der den del della di da dos das du la le el ten ter bin al zu".split())  # noqa: SIM905
_SUFFIX = re.compile(r",? (Jr\.?|Sr\.?|II|III|IV)(?=,|$)", re.IGNORECASE)
_BODY = re.compile(
    r"\b(?:consorti\w+|collaborat\w+|group|team|committee|council|organi[sz]ation|association|society|institut\w*"
    r"|universit\w+|agency|ministry|department|commission|network|initiative|project|foundation|cent(?:er|re)s?"
    r"|investigators|panel|task force|laborator\w+|inc|ltd|gmbh|corporation|office|bureau|academy|and|of|for)\b|&",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Name:
    family: str  # the whole name, of an organisation or of anyone whose name does not split
    given: str = ""
    particle: str = ""  # "van der"
    suffix: str = ""  # "Jr."

    @property
    def surname(self) -> str:
        return f"{self.particle} {self.family}".strip()


def name_of(author: str) -> Name:
    """From "Hado van Hasselt" or "van Hasselt, Hado"."""
    whole = one_line(author).strip(" ,")
    if _BODY.search(whole):
        return Name(whole)
    found = _SUFFIX.search(whole)
    suffix, rest = (found[1], _SUFFIX.sub("", whole)) if found else ("", whole)
    if "," in rest:
        surname, _, given = rest.partition(",")
        parts = surname.split()
    else:
        parts = rest.split()
        if len(parts) < 2 or (len(parts) == 2 and re.fullmatch(r"[A-Z]", parts[1])):  # "Author A"
            return Name(whole)
        start = len(parts) - 1
        while start > 1 and parts[start - 1].casefold() in _PARTICLES:
            start -= 1
        given, parts = " ".join(parts[:start]), parts[start:]
    lower = 0
    while lower < len(parts) - 1 and parts[lower] in _PARTICLES:
        lower += 1
    return Name(" ".join(parts[lower:]), " ".join(given.replace(",", " ").split()), " ".join(parts[:lower]), suffix)
