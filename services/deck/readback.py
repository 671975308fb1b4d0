"""What a saved deck and its PDF really hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .inheritance import Style, Theme, find
from .measuring import EMU_PER_POINT, Box, Paragraph, Run, height_of, measured_in

_DEFAULT_SIZE = 18


@dataclass(frozen=True)
class Found:
    """A shape on a slide."""

    name: str
    box: Box
    text: str = ""
    excess: float = 0  # how much taller its text is than its room
    is_picture: bool = False
    is_visual: bool = False
    is_empty_placeholder: bool = False
    is_number: bool = False


@dataclass(frozen=True)
class Word:
    text: str
    box: Box


def _paragraphs(frame: Any, size: float = _DEFAULT_SIZE, bold: bool = False) -> list[Paragraph]:
    paragraphs = []
    for paragraph in frame.paragraphs:
        sizes = [run.font.size.pt if run.font.size else size for run in paragraph.runs]
        runs = [
            Run(run.text, bold if run.font.bold is None else run.font.bold, scale=own / max(sizes))
            for run, own in zip(paragraph.runs, sizes, strict=True)
        ]
        empty = [int(value) / 100 for value in paragraph._p.xpath("./a:endParaRPr/@sz")] or [size]
        before = paragraph.space_before.pt if paragraph.space_before else 0
        paragraphs.append(Paragraph(tuple(runs), max(sizes or empty), before))
    return paragraphs


def _font(shape: Any, theme: Theme, inherited: str = "+mn-lt") -> str:
    return theme.family(find(shape.element, ".//a:rPr/a:latin/@typeface") or inherited)


def _text_shape(shape: Any, theme: Theme) -> Found:
    style, text = Style(shape.element, theme), " ".join(shape.text_frame.text.split())
    if style.kind == "sldNum":  # wholly the layout's
        return Found(shape.name, style.box, text, is_number=True)
    with measured_in(_font(shape, theme, style.typeface)):
        height = height_of(_paragraphs(shape.text_frame, style.size, style.bold), style.inner.width)
    excess = height - style.inner.height if text else 0
    return Found(shape.name, style.box, text, excess, is_empty_placeholder=shape.is_placeholder and not text)


def _table(shape: Any, box: Box) -> Found:
    """Rows grow to hold their text, so the box that is found may be taller than the one that was saved."""
    widths, height, texts = [column.width for column in shape.table.columns], 0.0, []
    for row in shape.table.rows:
        needs = [row.height / EMU_PER_POINT]
        for cell, width in zip(row.cells, widths, strict=True):
            room = (width - cell.margin_left - cell.margin_right) / EMU_PER_POINT
            needs.append(
                height_of(_paragraphs(cell.text_frame), room) + (cell.margin_top + cell.margin_bottom) / EMU_PER_POINT
            )
            texts += cell.text.split()
        height += max(needs)
    return Found(shape.name, box._replace(height=height), " ".join(texts), height - box.height, is_visual=True)


def _box(shape: Any) -> Box:
    return Box(*((length or 0) / EMU_PER_POINT for length in (shape.left, shape.top, shape.width, shape.height)))


def shapes_on(slide: Any) -> Iterator[Found]:
    return _found_in(slide.shapes, Theme(slide.slide_layout))


def _found_in(shapes: Any, theme: Theme) -> Iterator[Found]:
    from pptx.shapes.group import GroupShape

    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from (replace(found, is_visual=True) for found in _found_in(shape.shapes, theme) if found.text)
        elif getattr(shape, "has_table", False):
            with measured_in(_font(shape, theme)):
                table = _table(shape, _box(shape))
            yield table
        elif hasattr(shape, "image"):
            yield Found(shape.name, _box(shape), is_picture=True, is_visual=True)
        elif shape.has_text_frame:
            yield _text_shape(shape, theme)


def printed_by_layout(slide: Any) -> str:
    """The words that a template puts on the slide of its own accord."""
    owners = slide.slide_layout, slide.slide_layout.slide_master
    path = ".//a:t[not(ancestor::p:sp[p:nvSpPr/p:nvPr/p:ph])]/text()"
    return "".join(text for owner in owners for text in owner.element.xpath(path))


def _words_on(page: Any) -> Iterator[Word]:
    import pypdfium2.raw as pdfium

    text_page, page_height = page.get_textpage(), page.get_height()
    letters: list[tuple[str, tuple[float, float, float, float]]] = []
    for index in range(text_page.count_chars() + 1):
        character = chr(pdfium.FPDFText_GetUnicode(text_page, index)) if index < text_page.count_chars() else " "
        edges = None if character.isspace() else text_page.get_charbox(index, loose=True)
        if letters and (edges is None or abs(edges[1] - letters[-1][1][1]) > (edges[3] - edges[1]) / 2):
            lefts, bottoms, rights, tops = zip(*(edges for _, edges in letters), strict=True)
            box = Box(min(lefts), page_height - max(tops), max(rights) - min(lefts), max(tops) - min(bottoms))
            yield Word("".join(letter for letter, _ in letters), box)
            letters = []
        if edges:
            letters.append((character, edges))


def rendered_words(pdf: Path) -> list[list[Word]]:
    """Page by page. Call it only in a worker process: pdfium is not thread-safe."""
    import pypdfium2

    with pypdfium2.PdfDocument(pdf) as document:
        return [list(_words_on(page)) for page in document]
