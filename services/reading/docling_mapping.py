"""From what Docling's pipeline found to a document."""

import re
from collections.abc import Iterator
from pathlib import Path

from docling_core.types.doc.common.content_layer import ContentLayer
from docling_core.types.doc.document import DoclingDocument
from docling_core.types.doc.items.picture.picture import PictureItem
from docling_core.types.doc.items.table.table import TableItem
from docling_core.types.doc.items.text import TextItem, TitleItem
from docling_core.types.doc.labels import DocItemLabel

from .labels import ABSTRACT, FRONT_MATTER, REFERENCES, USUAL_HEADING, label_of, without_number
from .models import Document, Figure, Paragraph, Section, Table, UnreadablePaper
from .pdf import front
from .pdf.interruptions import is_finished
from .people import names_in

_HEADINGS = (DocItemLabel.TITLE, DocItemLabel.SECTION_HEADER)
_PROSE = (DocItemLabel.TEXT, DocItemLabel.PARAGRAPH, DocItemLabel.LIST_ITEM, DocItemLabel.REFERENCE)
_MARGINS = (DocItemLabel.PAGE_HEADER, DocItemLabel.PAGE_FOOTER)


def from_docling(source: DoclingDocument, raw_texts: list[str], figure_dir: Path | None) -> Document:
    """`raw_texts` is each page's text layer. Where that lacks most of the page, the recognised text stands for it."""
    document = Document(page_texts=_page_texts(source, raw_texts))
    items = [
        item
        for item, _ in source.iterate_items(included_content_layers={ContentLayer.BODY})
        if isinstance(item, TextItem) and item.label in (*_HEADINGS, *_PROSE) and item.text.strip()
    ]
    start = next((index for index, item in enumerate(items) if _opens_the_paper(item)), 0)
    titles = [item for item in items[:start] if item.label in _HEADINGS]
    if titles:
        title = max(titles, key=lambda item: (isinstance(item, TitleItem), len(item.text.split())))
        document.title = title.text
        bylines = (names_in(re.sub(r"\d", ",", item.text)) for item in items[items.index(title) + 1 : start])
        document.authors = next(filter(None, bylines), [])
    _read_text(document, items[start:])
    if not document.text:
        raise UnreadablePaper("Docling recognised no text in it; scan it again at 300 dots an inch or more")
    margins = "\n".join(item.text for item in source.texts if item.label in _MARGINS and (_page(item) or 1) <= 3)
    notes = [item for item in source.texts if item.label == DocItemLabel.FOOTNOTE and _page(item) == 1]
    imprint = "\n".join([margins, *(item.text for item in (*items[:start], *notes))])
    document.arxiv_id = front.find_arxiv_id(document.page_texts)
    document.doi = front.find_doi(imprint)
    document.year = front.find_year(imprint, document.arxiv_id, margins)
    document.figures = list(_figures(source, figure_dir))
    document.tables = list(_tables(source))
    return document


def _page(item: TextItem | PictureItem | TableItem) -> int | None:
    return item.prov[0].page_no if item.prov else None


def _page_texts(source: DoclingDocument, raw_texts: list[str]) -> list[str]:
    recognised: dict[int, list[str]] = {}
    for item in source.texts:
        starts = [min(place.charspan[0], len(item.text)) for place in item.prov[1:]]
        for place, start, end in zip(item.prov, [0, *starts], [*starts, None], strict=False):
            recognised.setdefault(place.page_no, []).append(item.text[start:end])
    for table in source.tables:
        recognised.setdefault(_page(table) or 0, []).extend(cell.text for cell in table.data.table_cells)
    seen = ("\n".join(recognised.get(number, [])) for number in range(1, len(raw_texts) + 1))
    return [text if _letters(text) > 2 * _letters(raw) else raw for raw, text in zip(raw_texts, seen, strict=True)]


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _opens_the_paper(item: TextItem) -> bool:
    if ABSTRACT.match(item.text):
        return True
    if item.label in _HEADINGS:
        return bool(USUAL_HEADING.fullmatch(without_number(item.text)[0]))
    return front.is_sentences(item.text)


def _read_text(document: Document, items: list[TextItem]) -> None:
    sections, in_references, skipping = document.sections, False, False
    for item in items:
        text = " ".join(item.text.split())
        if item.label in _HEADINGS:
            words, level = without_number(text)
            in_references, skipping = bool(REFERENCES.fullmatch(words)), bool(FRONT_MATTER.match(words))
            if not (in_references or skipping):
                heading = "Abstract" if not sections and ABSTRACT.fullmatch(words) else words
                sections.append(Section(heading=heading, level=level or getattr(item, "level", 1)))
        elif in_references or item.label == DocItemLabel.REFERENCE:
            document.references.append(re.sub(r"^(\[\d{1,4}\]|\d{1,4}\.) ", "", text))
        elif not FRONT_MATTER.match(text) and (not skipping or front.is_sentences(text)):
            label = None if sections else ABSTRACT.match(item.text)
            if skipping or not sections:
                sections.append(Section(heading="" if sections or not front.is_sentences(text) else "Abstract"))
            skipping = False
            _add(sections[-1].paragraphs, _paragraph(item, label.end() if label else 0))


def _paragraph(item: TextItem, skipped: int) -> Paragraph:
    breaks: list[int] = []
    for before, place in zip(item.prov, item.prov[1:], strict=False):
        breaks += [max(place.charspan[0] - skipped, 0)] * (place.page_no - before.page_no)
    return Paragraph(text=item.text[skipped:].replace("\n", " "), page=_page(item), page_breaks=breaks)


def _add(paragraphs: list[Paragraph], new: Paragraph) -> None:
    """Docling leaves some sentences cut where a column or page ends."""
    last = paragraphs[-1] if paragraphs else None
    if last and new.text[:1].islower() and not is_finished(last.text):
        offset, reached = len(last.text) + 1, last.page_at(len(last.text))
        last.page_breaks += [offset] * ((new.page or 0) - (reached or 0)) + [offset + at for at in new.page_breaks]
        last.text += f" {new.text}"
    elif new.text:
        paragraphs.append(new)


def _figures(source: DoclingDocument, figure_dir: Path | None) -> Iterator[Figure]:
    captioned = [(p, label) for p in source.pictures if (label := label_of(p.caption_text(source)))]
    for number, (picture, label) in enumerate(captioned, 1):
        figure = Figure(label=label.name, caption=picture.caption_text(source), page=_page(picture))
        if picture.prov:
            figure.width, figure.height = picture.prov[0].bbox.width, picture.prov[0].bbox.height
        if figure_dir and (image := picture.get_image(source)):
            figure_dir.mkdir(parents=True, exist_ok=True)
            figure.image = f"figure-{number}.png"
            image.convert("RGB").save(figure_dir / figure.image)
        yield figure


def _tables(source: DoclingDocument) -> Iterator[Table]:
    for table in source.tables:
        caption = table.caption_text(source)
        if label := label_of(caption):
            rows = [[cell.text for cell in row] for row in table.data.grid]
            yield Table(label=label.name, caption=caption, page=_page(table), rows=rows)
