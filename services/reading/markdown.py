"""A document as Markdown, for people to read and search."""

import re
from collections.abc import Iterator

from .models import Document, Paragraph, Table

_SENTENCE_START = re.compile(r"(?<=[a-z\d)\]%]{2}[.!?] )(?<!\bal\. )(?<!Fig\. )(?<!\bvs\. )(?=[A-Z][a-z ])")
_MOST_PADDED = 100  # columns; Markdown lets a row be short, and one endless row must not widen all the others


def to_markdown(document: Document) -> str:
    """`<!-- page N -->` stands before the first sentence that starts on page N."""
    return "\n\n".join(_parts(document)) + "\n"


def _parts(document: Document) -> Iterator[str]:
    if document.title:
        yield f"# {_escaped(document.title)}"
    facts = [
        ", ".join(document.authors),
        str(document.year or ""),
        f"doi:{document.doi}" if document.doi else "",
        f"arXiv:{document.arxiv_id}" if document.arxiv_id else "",
    ]
    if any(facts):
        yield _escaped(" · ".join(filter(None, facts)))
    page = None
    for section in document.sections:
        first = section.paragraphs[0].page if section.paragraphs else None
        if first not in (None, page):
            page = first
            yield _mark(page)
        if section.heading:
            yield f"{'#' * min(section.level + 1, 6)} {_escaped(section.heading)}"
        for paragraph in section.paragraphs:
            if paragraph.page not in (None, page):
                yield _mark(paragraph.page)
            text, page = _with_marks(paragraph)
            yield text
    if document.figures:
        yield "## Figures"
        yield from (_caption(figure.caption, figure.page) for figure in document.figures)
    if document.tables:
        yield "## Tables"
    for table in document.tables:
        yield _caption(table.caption, table.page)
        if any(table.rows):
            yield _grid(table)
    if document.references:
        yield "## References"
        yield "\n".join(f"{number}. {_escaped(entry)}" for number, entry in enumerate(document.references, 1))


def _mark(page: int | None) -> str:
    return f"<!-- page {page} -->"


def _with_marks(paragraph: Paragraph) -> tuple[str, int | None]:
    """The paragraph, and the page of its last mark."""
    parts, start, page = [], 0, paragraph.page
    for match in _SENTENCE_START.finditer(paragraph.text) if paragraph.page_breaks else ():
        if (here := paragraph.page_at(match.start())) != page:
            parts += [_escaped(paragraph.text[start : match.start()]), _mark(here), " "]
            start, page = match.start(), here
    return "".join([*parts, _escaped(paragraph.text[start:])]), page


def _escaped(text: str) -> str:
    """A paper's words must not turn into tags, links or headings. Backslashes alone, so that quotes still match."""
    return re.sub(r"\\|<(?=[A-Za-z/!?])|(?<=\])\(|^[#>]|`|^~(?=~~)", r"\\\g<0>", text)


def _caption(caption: str, page: int | None) -> str:
    return _escaped(caption) + (f" (page {page})" if page else "")


def _grid(table: Table) -> str:
    width = max(map(len, table.rows))
    rows = [[_escaped(cell).replace("|", "\\|") for cell in row] for row in table.rows]
    for number, row in enumerate(rows):
        row += [""] * ((min(width, _MOST_PADDED) if number else width) - len(row))
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * width, *rows[1:]])
