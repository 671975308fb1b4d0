"""The reference list, set from records in a CSL style."""

import re
from collections.abc import Iterator, Mapping

from ..sources.models import Paper
from ..text import squeezed
from .blocks import Emphasis, Line, Link, Reference, Span
from .briefing import Briefing, marks
from .records import authors_of, csl_item, kind_of
from .styles import ITALIC_OFF, ITALIC_ON, Style

_ADDRESS = re.compile(r"(https?://\S*[^\s.,;\]>]|\b10\.\d{4,9}/\S*[^\s.,;\]>])")
_ITALICS = re.compile(f"([{ITALIC_ON}{ITALIC_OFF}])")
# Where a record has no volume, some styles conclude that a published paper is not yet in print.
_NOT_IN_PRINT = re.compile(r" \[Preprint\]|, ahead of print| Advance online publication\.")
# What citeproc leaves of empty fields, and the stops that it doubles.
_SLIPS = [
    (re.compile(pattern), mended)
    for pattern, mended in {
        r"(?<=\.) Edition\.": "",
        r"[,;](?: pp?\.? )?\.(?= |$)": ".",
        rf"([.?!][{ITALIC_OFF}”]?) ?\.(?= |$)(?<!\.\.\.)(?! \.)": r"\1",
        r"\bAr[Xx]iv\b": "arXiv",
        r"(https://doi\.org/(\S+) .*) doi:\2": r"\1",
        r"^[\s.,:]+": "",
    }.items()
]


def references(briefing: Briefing, style: Style, numbers: Mapping[str, int]) -> Iterator[Reference]:
    """By number if they have any, else by author and year, as they are cited."""
    for key in numbers or briefing.citations.in_order():
        paper = briefing.papers[key]
        letter = "" if numbers else briefing.citations.year_letter(key)
        text = _styled(paper, style, letter) or briefing.citations.reference(key)
        yield Reference(key, [*_spans(text), marks(paper)], numbers.get(key))


def _styled(paper: Paper, style: Style, letter: str) -> str | None:
    # With no author, citeproc gives the title twice.
    text = style.entry(csl_item(paper, letter)) if authors_of(paper) else None
    if not text:
        return None
    if kind_of(paper) != "preprint":
        text = _NOT_IN_PRINT.sub("", text)
    for slip, mended in _SLIPS:
        text = slip.sub(mended, text)
    if letter and paper.year and f"{paper.year}{letter}" not in text:
        text = re.sub(rf"\b{paper.year}\b", f"{paper.year}{letter}", text, count=1)
    return text if squeezed(text) else None


def _spans(text: str) -> Line:
    spans: list[Span] = []
    depth = 0
    for part in filter(None, _ITALICS.split(text)):
        if part in (ITALIC_ON, ITALIC_OFF):
            depth += 1 if part == ITALIC_ON else -1
        elif depth % 2:
            spans += [" " * part.startswith(" "), Emphasis(part.strip()), " " * part.endswith(" ")]
        else:
            spans += [_link(piece) if place % 2 else piece for place, piece in enumerate(_ADDRESS.split(part))]
    return [span for span in spans if span]


def _link(text: str) -> Link:
    return Link(f"https://doi.org/{text}", text) if text.startswith("10.") else Link(text)
