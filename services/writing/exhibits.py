"""What a citation opens: its quote on a picture of the page, or amid the text of its section."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..claims.models import Claim
from ..reading.models import Document
from ..reading.pdf.highlights import Highlight, highlight_all
from ..text import one_line

MOST_PICTURED_PAGES = 200  # about 25 MB
_AROUND = 600  # characters on each side of a quote

Spot = tuple[str, int | None, str]  # paper, page and quote: claims that share these share an exhibit


@dataclass(frozen=True)
class Exhibit:
    highlights: Sequence[Highlight] = ()
    before: str = ""
    after: str = ""


def spot_of(claim: Claim) -> Spot:
    return claim.paper, claim.page, claim.quote


def to_picture(claims: Iterable[Claim]) -> set[Spot]:
    """Those on the pages that are cited first."""
    paged = [claim for claim in claims if claim.page]
    pages = set(list(dict.fromkeys((claim.paper, claim.page) for claim in paged))[:MOST_PICTURED_PAGES])
    return {spot_of(claim) for claim in paged if (claim.paper, claim.page) in pages}


def on_pages(pdf: Path, spots: Sequence[Spot]) -> dict[Spot, Exhibit]:
    found = highlight_all(pdf, [(page or 0, quote) for _, page, quote in spots])
    return {spot: Exhibit(highlights) for spot, highlights in zip(spots, found, strict=True) if highlights}


def in_section(document: Document, claim: Claim) -> Exhibit:
    quote = one_line(claim.quote)
    for section in sorted(document.sections, key=lambda section: section.heading != claim.section):
        before, found, after = one_line(" ".join(part.text for part in section.paragraphs)).partition(quote or "\n")
        if found:
            return Exhibit(
                before=before if len(before) <= _AROUND else "… " + before[-_AROUND:].split(" ", 1)[-1],
                after=after if len(after) <= _AROUND else after[:_AROUND].rsplit(" ", 1)[0] + " …",
            )
    return Exhibit()
