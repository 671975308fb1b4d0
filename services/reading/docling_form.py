"""A document in Docling's form, for its chunker."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .models import Document, Paragraph, Section

if TYPE_CHECKING:
    from docling_core.types.doc.document import DoclingDocument


def to_docling(document: Document) -> "DoclingDocument":
    """The title, headings and paragraphs. Provenance gives pages and character spans; its boxes are empty."""
    from docling_core.types.doc.base import BoundingBox, Size
    from docling_core.types.doc.common.reference import ProvenanceItem
    from docling_core.types.doc.document import DoclingDocument
    from docling_core.types.doc.labels import DocItemLabel

    result = DoclingDocument(name=document.title or "paper")
    nowhere = BoundingBox(l=0, t=0, r=0, b=0)
    for number in range(1, len(document.page_texts) + 1):
        result.add_page(page_no=number, size=Size())
    for item in _items(document):
        if isinstance(item, str):
            result.add_title(item)
        elif isinstance(item, Section):
            result.add_heading(item.heading, level=min(max(item.level, 1), 6))
        else:
            added = result.add_text(DocItemLabel.TEXT, item.text)
            if item.page is not None:
                spans = zip([0, *item.page_breaks], [*item.page_breaks, len(item.text)], strict=True)
                added.prov = [
                    ProvenanceItem(page_no=page, bbox=nowhere, charspan=span)
                    for page, span in enumerate(spans, item.page)
                    if span[0] < span[1]
                ]
    return result


def _items(document: Document) -> Iterator[str | Section | Paragraph]:
    if document.title:
        yield document.title
    for index, section in enumerate(document.sections):
        if section.heading or index:  # an empty heading ends the one before it, or the text would pass for abstract
            yield section
        yield from section.paragraphs
