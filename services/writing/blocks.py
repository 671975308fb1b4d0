"""A document in no format. Every string in it is plain text, which each writer escapes in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..claims.models import Claim


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Code:
    """Text to be copied exactly, such as a query."""

    text: str


@dataclass(frozen=True)
class Link:
    url: str


@dataclass(frozen=True)
class Quote:
    """A paper's own words."""

    text: str


@dataclass(frozen=True)
class Citation:
    label: str  # "Mnih et al., 2013, p. 4"
    claim: Claim


Span = str | Strong | Code | Link | Quote | Citation
Line = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    line: Line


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


Block = Heading | Paragraph | Notice | Bullets | Table


def plain(line: Line) -> str:
    return "".join(map(plain_span, line))


def plain_span(span: Span) -> str:
    match span:
        case str():
            return span
        case Quote(text):
            return f"“{text}”"
        case Citation(label):
            return f"({label})"
        case Link(url):
            return url
        case Strong(text) | Code(text):
            return text
