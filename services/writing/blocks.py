"""A document in no format. Every string in it is plain text, which each writer escapes in its own way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from ..claims.models import Claim
from ..text import one_line

_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Emphasis:
    text: str


@dataclass(frozen=True)
class Tally:
    """How many papers stand behind a point."""

    text: str


@dataclass(frozen=True)
class Code:
    """Text to be copied exactly, such as a query."""

    text: str


@dataclass(frozen=True)
class Link:
    url: str
    text: str = ""  # shown in the address's place

    @property
    def address(self) -> str | None:
        """Safe to follow; None for anything but the web."""
        url = one_line(self.url)
        return quote(url, safe="%/:?#=&@+,;()!~") if _WEB_ADDRESS.match(url) else None


@dataclass(frozen=True)
class Quote:
    """A paper's own words."""

    text: str


@dataclass(frozen=True)
class Citation:
    label: str  # "Mnih et al., 2013, p. 4"
    claim: Claim
    more: Sequence[Claim] = ()  # cited with it, from the same place


Span = str | Strong | Emphasis | Tally | Code | Link | Quote | Citation
Line = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    line: Line
    aside: bool = False  # about the review, not part of what it found


@dataclass(frozen=True)
class Notice:
    """Set off from the text, so that it cannot be missed."""

    line: Line


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Line]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Line]]
    widths: Sequence[int] = ()  # relative; given for a table that needs a wide page


@dataclass(frozen=True)
class Reference:
    paper: str
    line: Line
    number: int | None = None  # in a numeric style


@dataclass(frozen=True)
class Picture:
    file: str  # its name in the run folder
    png: bytes
    description: str  # the alt text
    line: Line  # the caption


Block = Heading | Paragraph | Notice | Bullets | Table | Reference | Picture


def lines_of(block: Block) -> Sequence[Line]:
    match block:
        case Heading(_, text):
            return [[text]]
        case Bullets(items):
            return items
        case Table(_, rows):
            return [cell for row in rows for cell in row]
        case _:
            return [block.line]


def cited_claims(blocks: Iterable[Block]) -> Iterator[Claim]:
    """In reading order, as often as they are cited."""
    for span in (span for block in blocks for line in lines_of(block) for span in line):
        if isinstance(span, Citation):
            yield from (span.claim, *span.more)


def spaced(text: str) -> str:
    """As `one_line`, keeping the spaces that part a span from its neighbours."""
    return one_line(f".{text}.")[1:-1]


def plain(line: Line) -> str:
    return "".join(map(plain_span, line))


def plain_span(span: Span) -> str:
    match span:
        case str():
            return span
        case Quote(text):
            return f"“{text}”"
        case Citation(label):
            return label
        case Link(url, text):
            return text or url
        case Tally(text):
            return f"[{text}]"
        case Strong(text) | Emphasis(text) | Code(text):
            return text
