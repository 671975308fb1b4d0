"""Writes a document as one web page that asks for nothing outside itself."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from ..claims.models import Claim
from ..reading.pdf.highlights import MEDIA_TYPE, Highlight, PagePicture
from .blocks import (
    Block,
    Bullets,
    Citation,
    Code,
    Emphasis,
    Heading,
    Line,
    Link,
    Notice,
    Paragraph,
    Picture,
    Reference,
    Span,
    Strong,
    Table,
    Tally,
    plain_span,
    spaced,
)
from .briefing import Briefing, marks
from .citations import SAMPLE_NOTICE
from .exhibits import MOST_PICTURED_PAGES, Exhibit, Spot, spot_of
from .models import Review
from .records import link_of

_TAGS = {Strong: "strong", Emphasis: "em", Code: "code"}


def to_html(blocks: Sequence[Block], review: Review, exhibits: Mapping[Spot, Exhibit], limited: bool = False) -> str:
    """`limited` says that some pages got no picture, to keep the file small."""
    return html_bytes(blocks, review, exhibits, limited).decode()


def html_bytes(
    blocks: Sequence[Block], review: Review, exhibits: Mapping[Spot, Exhibit], limited: bool = False
) -> bytes:
    """`to_html` in UTF-8. In one string, a single rare letter would make each byte of the pictures take four."""
    page = _Page(Briefing(review), exhibits)
    body = "\n".join(page.block(place, block) for place, block in enumerate(blocks))
    contents = "".join(
        f'<a href="#part-{place}">{_text(block.text)}</a>'
        for place, block in enumerate(blocks)
        if isinstance(block, Heading) and block.level == 2
    )
    sources = "\n".join(page.sources())
    hint = "Choose a citation to see its quote in the paper."
    if limited:
        hint += f" Only the first {MOST_PICTURED_PAGES} cited pages are pictured; other quotes are shown as text."
    style, script = ((files(__package__) / f"webpage.{kind}").read_text("utf-8") for kind in ("css", "js"))
    policy = f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}"
    text = f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{_text(review.understanding.question)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<nav aria-label="Contents">{contents}<p>{hint}</p></nav>
<main>
{body}
</main>
<div id="sources">
{sources}
</div>
<dialog aria-label="The cited passage">
<form method="dialog"><button>Close</button></form><div id="shown"></div>
</dialog>
<script>{script}</script>
<svg id="pictures" aria-hidden="true"><defs>
"""
    return b"".join([text.encode(), *map(str.encode, page.pictures()), b"</defs></svg>\n</body>\n</html>\n"])


class _Page:
    def __init__(self, briefing: Briefing, exhibits: Mapping[Spot, Exhibit]) -> None:
        self._briefing, self._exhibits = briefing, exhibits
        self._cited: dict[tuple[Spot, ...], tuple[int, list[Claim]]] = {}
        self._pictures: dict[tuple[str, int], tuple[int, PagePicture]] = {}

    def block(self, place: int, block: Block) -> str:
        match block:
            case Heading(level, text):
                return f'<h{level} id="part-{place}">{_text(text).strip()}</h{level}>'
            case Paragraph(line, aside):
                return ('<p class="aside">' if aside else "<p>") + f"{self._line(line)}</p>"
            case Notice(line):
                return f'<p class="notice" role="note">{self._line(line)}</p>'
            case Bullets(items):
                return "<ul>" + "".join(f"<li>{self._line(item)}</li>" for item in items) + "</ul>"
            case Reference(_, line, number):
                return f'<p class="reference">{f"[{number}] " if number else ""}{self._line(line)}</p>'
            case Picture(_, png, description, line):
                image = f'<img alt="{escape(description)}" src="data:image/png;base64,{b64encode(png).decode()}">'
                return f"<figure>{image}<figcaption>{self._line(line)}</figcaption></figure>"
            case Table(header, rows, widths):
                head = "".join(f'<th scope="col">{_text(name)}</th>' for name in header)
                body = "".join(f"<tr>{''.join(f'<td>{self._line(cell)}</td>' for cell in row)}</tr>" for row in rows)
                frame = (
                    'class="table wide" tabindex="0" role="region" aria-label="Table"' if widths else 'class="table"'
                )
                return f"<div {frame}><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"

    def _line(self, line: Line) -> str:
        return "".join(map(self._span, line))

    def _span(self, span: Span) -> str:
        text = _text(plain_span(span))
        if isinstance(span, Citation):
            claims = {spot_of(claim): claim for claim in (span.claim, *span.more)}
            number, _ = self._cited.setdefault(tuple(claims), (len(self._cited) + 1, list(claims.values())))
            kind = "citation short" if len(text) < 10 else "citation"
            return f'<a class="{kind}" href="#source-{number}" aria-haspopup="dialog">{text}</a>'
        if isinstance(span, Link) and span.address:
            return f'<a href="{escape(span.address)}">{text}</a>'
        if isinstance(span, Tally):
            return f'<span class="tally">{_text(span.text)}</span>'
        tag = _TAGS.get(type(span))
        return f"<{tag}>{text}</{tag}>" if tag else text

    def sources(self) -> Iterator[str]:
        for number, claims in self._cited.values():
            paper = self._briefing.papers[claims[0].paper]
            about: Line = [paper.title + marks(paper), " ", Link(link_of(paper) or "")]
            notice = f"<br>{SAMPLE_NOTICE}" if self._briefing.review.sample else ""
            yield (
                f'<section class="source" id="source-{number}"><header>'
                f"<h2>{_text(self._briefing.label(claims[0]))}</h2>"
                f'<p class="aside">{self._line(about)}{notice}</p></header>'
                f'<div class="passages" tabindex="0">{"".join(map(self._exhibit, claims))}</div></section>'
            )

    def _exhibit(self, claim: Claim) -> str:
        exhibit = self._exhibits.get(spot_of(claim), Exhibit())
        pictures = "".join(self._figure(claim, highlight) for highlight in exhibit.highlights)
        if any(highlight.rectangles for highlight in exhibit.highlights):
            return f"<blockquote>{_text(claim.quote)}</blockquote>{pictures}"
        where = f"In the section “{claim.section}”:" if claim.section else "In the opening text:"
        unmarked = '<p class="aside">The quote could not be marked on the picture.</p>' if pictures else ""
        passage = f"{_text(exhibit.before)}<mark>{_text(claim.quote)}</mark>{_text(exhibit.after)}"
        return f'<p class="aside">{_text(where)}</p><blockquote>{passage}</blockquote>{unmarked}{pictures}'

    def _figure(self, claim: Claim, highlight: Highlight) -> str:
        picture = highlight.picture
        number, _ = self._pictures.setdefault((claim.paper, picture.page), (len(self._pictures) + 1, picture))
        width, height = picture.width, picture.height
        lines = "".join(
            f'<rect x="{line.left * width - 2:.0f}" y="{line.top * height - 1:.0f}" '
            f'width="{(line.right - line.left) * width + 4:.0f}" height="{(line.bottom - line.top) * height + 2:.0f}"/>'
            for line in highlight.rectangles
        )
        name = f"Page {picture.page} of the PDF"
        return (
            f'<figure><svg viewBox="0 0 {width} {height}" role="img" aria-label="{name}">'
            f'<use href="#picture-{number}"/><g class="marks">{lines}</g></svg><figcaption>{name}</figcaption></figure>'
        )

    def pictures(self) -> Iterator[str]:
        for number, picture in self._pictures.values():
            yield (
                f'<image id="picture-{number}" width="{picture.width}" height="{picture.height}" '
                f'href="data:{MEDIA_TYPE};base64,{b64encode(picture.content).decode()}"/>\n'
            )


def _text(text: str) -> str:
    return escape(spaced(text), quote=False)


def _digest(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
