"""Points as styled paragraphs."""

import re

from ..text import one_line
from .design import ACCENT, HIGHLIGHT, MUTED
from .measuring import Align, Paragraph, Run
from .models import Point

SMALL = 12  # citations and captions
OWN_WORDS = "Presenter’s own words"
_RESERVE_STEP = 0.85

_UNIT = r"(?:%|°C|×|(?:[kcm]?m|[km]?g|[kMG]Wh?|ms|ppm|K)\b(?!/))"
_SUFFIX = r"(?:[xXkKMB]|bn|s|h|th|st|nd|rd|[-‐]?fold)\b"
_NUMBER = re.compile(
    r"(?<![\w.,@^])(?<![^\W\d][/‐-])(?:(?<![\w%)])[−+$€£-])?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e[−-]?\d+)?"
    rf"(?:[–/-]\d+(?:[.,]\d+)*)?(?:\s?{_UNIT}|{_SUFFIX})?(?!\w|[.,]\d)"
)
_SPACE_BEFORE_UNIT = re.compile(rf"(?<=\d) (?={_UNIT})")
_POINTER = re.compile(
    r"\b(?:fig(?:ure)?|table|sec(?:tion)?|eq(?:uation)?|appendix|algorithm)"
    r"(?:s?\.? ?\(?|s\.? (?:[\d.]+(?:,|,? and) )+)$",
    re.IGNORECASE,
)
_NAME = re.compile(r"\w [A-Z][\w-]* $")  # "on Atari 2600"
_NAME_STEM = re.compile(r"\b[^\W\d][\w.]*[/‐-]$")  # "Llama3-8B"
_COUNTED = re.compile(r" (?:times|of|out of|[a-z]{2,}[^\Wsui]s|people|children|men|women)\b")
_DATED = re.compile(r"\b(?:in|since|from|until|by|the|and|to|al\.,?) $|\($", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d(?:s|[–/-]\d\d(?:\d\d)?)?")
_CITATION_MARK = re.compile(r"\[\d{1,3}(?:[,;–-] ?\d{1,3}){0,12}\]|\(\d{1,2}\)")


def usable(width: float, reserve: int) -> float:
    """The width to measure text against. Even with no reserve, a little is kept back for rounding."""
    return width * 0.99 * _RESERVE_STEP**reserve


def as_set(text: str) -> str:
    """Clean text, in which no line can end between a number and its unit."""
    return _SPACE_BEFORE_UNIT.sub("\u00a0", one_line(text))


def plain(
    text: str, size: float, colour: str | None = None, bold: bool = False, before: float = 0, align: Align | None = None
) -> Paragraph:
    return Paragraph((Run(as_set(text), bold, colour),), size, before, align)


def highlighted(text: str) -> list[Run]:
    """The text with its quantities picked out; years, names, pointers and citation marks are no quantities."""
    marks = {at for mark in _CITATION_MARK.finditer(text) for at in range(*mark.span())}
    runs, done = [], 0
    for number in _NUMBER.finditer(text):
        before = text[max(number.start() - 40, 0) : number.start()]
        counts = _COUNTED.match(text, number.end())  # "2000 patients"
        is_name = number[0].isdigit() and _NAME.search(before) and (not counts or len(number[0]) > 3)
        is_year = _YEAR.fullmatch(number[0]) and (not counts or _DATED.search(before))
        if number.start() in marks or _POINTER.search(before) or _NAME_STEM.search(before) or is_name or is_year:
            continue
        runs += [Run(text[done : number.start()]), Run(number[0], True, HIGHLIGHT)]
        done = number.end()
    return [run for run in (*runs, Run(text[done:])) if run.text]


def _wording(point: Point) -> list[Run]:
    text = as_set(point.text)
    if point.quoted:
        text = f"“{text}”"
    if point.claim or point.quoted:
        return highlighted(text)
    before, stressed, after = text.partition(one_line(point.stress)) if one_line(point.stress) else (text, "", "")
    return [Run(before), Run(stressed, True, ACCENT), Run(after)]


def stacked(point: Point, size: float, before: float = 0, lead_size: float | None = None) -> list[Paragraph]:
    """The lead, the text and the source, one under the other."""
    paragraphs: list[Paragraph] = []
    if point.lead:
        paragraphs.append(plain(point.lead, lead_size or size, ACCENT, True, before))
    if point.text:
        paragraphs.append(Paragraph(tuple(_wording(point)), size, size * 0.3 if paragraphs else before))
    if point.source:
        paragraphs.append(plain(point.source, SMALL if size < 22 else 14, MUTED, before=min(max(size - 12, 2), 14)))
    if point.by_user:
        paragraphs.append(plain(OWN_WORDS, SMALL if size < 22 else 14, HIGHLIGHT, True, before=max(size - 16, 2)))
    return paragraphs


def inline(point: Point, size: float, before: float = 0) -> Paragraph:
    """All on one line, for lists."""
    lead = [Run(f"{one_line(point.lead)}: ", True, ACCENT)] if point.lead else []
    small = min(14 / size, 1)
    source = [Run(f" ({one_line(point.source)})", False, MUTED, small)] if point.source else []
    own = [Run(f" ({OWN_WORDS})", True, HIGHLIGHT, small)] if point.by_user else []
    return Paragraph((*lead, *_wording(point), *source, *own), size, before)
