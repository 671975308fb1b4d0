"""A PDF, from its bytes to a document."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from ..models import Document, Section, UnreadablePaper
from . import front
from .crops import crop
from .floats import floats_of
from .flow import Flow
from .furniture import set_furniture_aside, unnumbered
from .glyphs import read_page
from .hyphens import Spelling
from .layout import blocks_of, body_of, in_reading_order
from .lines import lines_of
from .plates import Placed, with_plates
from .references import entries_of
from .roles import assign_roles, drop_false_captions, mark_uncaptioned_tables
from .shapes import Block, Body, Page, Role
from .tables import joined_over_pages

MAX_PAGES = 2_000
FEWEST_LETTERS = 40
FEWEST_PAGES_WITH_TEXT = 0.15  # as a share; a scan may have a cover sheet with text

DAMAGED = "it is a damaged or truncated PDF; download it again"
ENCRYPTED = "it is encrypted with a password; save a copy without the password"
SCANNED = (
    "it has no text layer, as with a scanned paper; run it through OCR (such as ocrmypdf) first, "
    "or install litdeck[docling] and set LITDECK_PDF_READER=docling"
)
GARBLED = "its text layer is garbled, as its fonts name no characters; run OCR on it (such as ocrmypdf --force-ocr)"


def _open(data: bytes) -> Any:
    if b" obj" in data[max(data.rfind(b"startxref"), 0) :]:  # pdfium would read what is there as if it were all
        raise UnreadablePaper(DAMAGED)
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadablePaper(ENCRYPTED if locked else DAMAGED) from error
    if (count := len(pdf)) > MAX_PAGES:
        pdf.close()
        raise UnreadablePaper(f"it has {count:,} pages and the limit is {MAX_PAGES:,}; split it into parts")
    return pdf


def raw_page_texts(data: bytes) -> list[str]:
    with closing(_open(data)) as pdf:
        return [page.text for page in _pages(pdf)]


def read_pdf(data: bytes, figure_dir: Path | None) -> Document:
    with closing(_open(data)) as pdf:
        pages = _pages(pdf)
        set_furniture_aside(pages)
        if sum(len(page.lines) > 2 for page in pages) < FEWEST_PAGES_WITH_TEXT * len(pages) and len(pages) > 1:
            raise UnreadablePaper(_why_no_text(pages))
        body = body_of(pages)
        spelling = Spelling(line.text for page in pages for line in page.lines)
        document = Document(page_texts=[page.text for page in pages])
        for page in pages:
            page.blocks = blocks_of(page, body)
            assign_roles(page.blocks, body)
        drop_false_captions([block for page in pages for block in page.blocks], body)
        title = front.find_title(pages, body, _stated_title(pdf))
        figures: list[Placed] = []
        for page in pages:
            floats = floats_of(page, body, spelling, title)
            mark_uncaptioned_tables(page.blocks, body)
            document.tables += floats.tables
            figures += [Placed(figure, page, box) for figure, box in floats.figures]
        for number, placed in enumerate(with_plates(figures, pages), 1):
            if figure_dir and placed.box:
                crop(placed.figure, pdf, placed.page, placed.box, figure_dir / f"figure-{number}.png")
            document.figures.append(placed.figure)
        document.tables = joined_over_pages(document.tables)
        _read_text(document, pages, title, body, spelling)
    return document


def _pages(pdf: Any) -> list[Page]:
    pages = []
    for index in range(len(pdf)):
        try:
            with closing(pdf[index]) as source:
                page = read_page(source, index + 1)
        except pypdfium2.PdfiumError as error:
            raise UnreadablePaper(DAMAGED) from error
        pages.append(page)
    for page, pieces in zip(pages, unnumbered(pages), strict=True):
        page.lines = lines_of(pieces)
    return pages


def _stated_title(pdf: Any) -> str:
    try:
        return str(pdf.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _why_no_text(pages: list[Page]) -> str:
    text = "".join("".join(page.text.split()) for page in pages)
    return GARBLED if len(text) > 500 and sum(map(str.isalpha, text)) < 0.3 * len(text) else SCANNED


def _read_text(document: Document, pages: list[Page], title: Block | None, body: Body, spelling: Spelling) -> None:
    blocks = [
        block
        for page in pages
        for block in in_reading_order([b for b in page.blocks if b.role in (Role.TEXT, Role.HEADING, Role.CELL)])
    ]
    abstract = front.find_abstract(blocks, title)
    flow = Flow(body, spelling)
    start = _start_of_text(blocks, title, abstract)
    flow.read([block for block in blocks[start:] if block is not title and not _is_above(block, abstract)], abstract)
    casing = front.Casing(pages)
    document.sections = _with_text(flow.sections)
    for section in document.sections:
        section.heading = casing.ordinary(section.heading)
    document.references = entries_of(flow.reference_blocks, spelling)
    if len(re.findall(r"[^\W\d_]", document.text)) < FEWEST_LETTERS or _why_no_text(pages) == GARBLED:
        raise UnreadablePaper(_why_no_text(pages))
    first = title.page if title else 1
    if title:
        lines = (re.sub(r"( \[\d\]|,?[*∗†‡⋆☆]|\^[a-z]\))+$", "", line.text) for line in title.lines)
        document.title = casing.ordinary(spelling.joined(lines)).strip()
        document.authors = front.find_authors(pages[first - 1].blocks, title, blocks[start] if blocks[start:] else None)
    imprint = front.imprint(pages, first, set(flow.reference_blocks))
    heads = "\n".join(
        line.text for page in pages[:3] for line in page.furniture if not re.search(r"ownloaded|^\d+$", line.text)
    )
    document.arxiv_id = front.find_arxiv_id(document.page_texts)
    document.doi = front.find_doi(imprint)
    document.year = front.find_year(imprint, document.arxiv_id, heads)


def _is_above(block: Block, abstract: Block | None) -> bool:
    """Addresses at the top right would otherwise be read with the right column."""
    return bool(
        abstract and block.page == abstract.page and block.box.bottom < abstract.box.top - 5 and not block.prose
    )


def _with_text(sections: list[Section]) -> list[Section]:
    """A heading stays if text stands under it or under its subheadings."""
    kept: list[Section] = []
    for section in reversed(sections):
        if section.paragraphs or (section.heading and kept and kept[-1].level > section.level):
            kept.append(section)
    return kept[::-1]


def _start_of_text(blocks: list[Block], title: Block | None, abstract: Block | None) -> int:
    """What comes before it is the title, authors and addresses."""
    if abstract:
        return blocks.index(abstract)
    if title not in blocks:
        return 0
    after = blocks.index(title) + 1
    opening = (i for i in range(after, len(blocks)) if front.opens_the_text(blocks[i]) or blocks[i].prose)
    return next(opening, after)
