"""Writes a document for Word, in named styles, so that it can be restyled and given a table of contents."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from ..text import one_line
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
    Strong,
    Table,
    Tally,
    plain,
    plain_span,
    spaced,
)

_INK, _ACCENT, _MUTED, _TINT, _WARM = "14303D", "0B6470", "55636B", "E8F1F2", "FDF3DC"
_PAPER, _MARGIN = (Mm(210), Mm(297)), Mm(22)
# Size, colour, and the space before and after, in points.
_PARAGRAPH_STYLES = {
    "Normal": (10.5, None, 4, 5),
    "Title": (22, _INK, 0, 8),
    "Heading 1": (16, _INK, 20, 6),
    "Heading 2": (13, _ACCENT, 14, 4),
    "Heading 3": (11, _INK, 11, 3),
    "List Bullet": (10.5, None, 0, 4),
    "Aside": (9.5, _MUTED, 0, 7),
    "Notice": (10.5, None, 2, 7),
    "Table Text": (9, None, 2, 2),
    "Table Heading": (9, _INK, 2, 2),
    "Bibliography": (10, None, 0, 5),
}
_SPAN_STYLES = {Strong: "Strong", Emphasis: "Emphasis", Tally: "Paper Count", Code: "Code", Citation: "Citation"}


def to_docx(blocks: Sequence[Block]) -> bytes:
    writer = _Writer(blocks)
    wide = False
    for place, block in enumerate(blocks):
        if isinstance(block, Heading) and block.level == 2 and wide != _holds_wide_table(blocks[place + 1 :]):
            wide = not wide
            writer.turn_page(wide)
        writer.add(block)
    writer.document.save(saved := BytesIO())
    return saved.getvalue()


def _holds_wide_table(blocks: Sequence[Block]) -> bool:
    """Before the next part begins."""
    for block in blocks:
        if isinstance(block, Heading) and block.level == 2:
            break
        if isinstance(block, Table) and block.widths:
            return True
    return False


class _Writer:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.document: Any = docx.Document()
        self._end = self.document.element.body.sectPr
        self._links: dict[str, str] = {}
        listed = [block.paper for block in blocks if isinstance(block, Reference)]
        self._bookmarks = {paper: place for place, paper in enumerate(listed, 1)}
        _define_styles(self.document.styles)
        # Looked up once: python-docx searches all styles each time that one is set.
        self._style_ids = {style.name: style.style_id for style in self.document.styles}
        _lay_out(self.document.sections[0], wide=False)
        footer = self.document.sections[0].footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _child(footer._p, "fldSimple", instr="PAGE").append(footer.add_run("1")._r)
        about = self.document.core_properties
        about.author = about.last_modified_by = about.comments = ""
        about.created = about.modified = datetime.now(UTC)
        for setting in self.document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
            setting.set(qn("w:val"), "15")

    def turn_page(self, wide: bool) -> None:
        _lay_out(self.document.add_section(WD_SECTION.NEW_PAGE), wide)

    def _new_paragraph(self) -> Any:
        """`add_paragraph` would search the whole body for its end each time."""
        element: Any = OxmlElement("w:p")
        self._end.addprevious(element)
        return WordParagraph(element, self.document._body)

    def _link_to(self, address: str) -> str:
        """Likewise, `relate_to` would search all links."""
        if address not in self._links:
            self._links[address] = f"link{len(self._links) + 1}"
            self.document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, address, self._links[address], True)
        return self._links[address]

    def add(self, block: Block) -> None:
        match block:
            case Heading(1, text):
                self._paragraph("Title", [one_line(text)])
                self.document.core_properties.title = one_line(text)[:255]
            case Heading(level, text):
                self._paragraph(f"Heading {level - 1}", [text])
            case Paragraph(line, aside):
                paragraph = self._paragraph("Aside" if aside else "Normal", line)
                paragraph.paragraph_format.keep_with_next = plain(line).endswith(":") or None
            case Notice(line):
                self._paragraph("Notice", line)
            case Bullets(items):
                for item in items:
                    self._paragraph("List Bullet", item)
            case Reference(paper, line, number):
                paragraph = self._paragraph("Bibliography", [f"[{number}] " if number else "", *line])
                mark = str(self._bookmarks[paper])
                paragraph._p.insert(1, _child(paragraph._p, "bookmarkStart", id=mark, name=f"reference_{mark}"))
                _child(paragraph._p, "bookmarkEnd", id=mark)
            case Picture(_, png, description, line):
                paragraph = self._paragraph("Normal", [])
                paragraph.paragraph_format.keep_with_next = True
                shape = paragraph.add_run().add_picture(BytesIO(png), width=Emu(_PAPER[0] - 2 * _MARGIN))
                shape._inline.docPr.set("descr", one_line(description))
                self._paragraph("Aside", line)
            case Table():
                self._table(block)

    def _paragraph(self, style: str, line: Line, paragraph: Any = None) -> Any:
        paragraph = paragraph or self._new_paragraph()
        paragraph._p.style = self._style_ids[style]
        for span in filter(None, line):
            run = paragraph.add_run(spaced(plain_span(span)))
            if name := _SPAN_STYLES.get(type(span)):
                run._r.style = self._style_ids[name]
            if isinstance(span, Citation) and (mark := self._bookmarks.get(span.claim.paper)):
                _child(paragraph._p, "hyperlink", anchor=f"reference_{mark}").append(run._r)
            elif isinstance(span, Link) and span.address:
                run._r.style = self._style_ids["Hyperlink"]
                link = _child(paragraph._p, "hyperlink")
                link.set(qn("r:id"), self._link_to(span.address))
                link.append(run._r)
        return paragraph

    def _table(self, block: Table) -> None:
        rows: list[Sequence[Line]] = [[[name] for name in block.header], *block.rows]
        weights = block.widths or [
            min(max(len(plain(cell)) for cell in cells), 26) + 6 for cells in zip(*rows, strict=True)
        ]
        room = self.document.sections[-1].page_width - 2 * _MARGIN
        table = self.document.add_table(0, len(weights), "Table Grid")
        table.autofit = False
        for column, weight in zip(table.columns, weights, strict=True):
            column.width = Emu(room * weight // sum(weights))
        for place, lines in enumerate(rows):
            row = table.add_row()
            _child(row._tr.get_or_add_trPr(), "cantSplit")
            if not place:
                _child(row._tr.get_or_add_trPr(), "tblHeader")
            for cell, line in zip(row.cells, lines, strict=True):
                self._paragraph("Table Text" if place else "Table Heading", line, cell.paragraphs[0])
                if not place:
                    _child(cell._tc.get_or_add_tcPr(), "shd", val="clear", color="auto", fill=_TINT)


def _child(parent: Any, tag: str, /, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    parent.append(element)
    return element


def _lay_out(section: Any, wide: bool) -> None:
    section.orientation = WD_ORIENT.LANDSCAPE if wide else WD_ORIENT.PORTRAIT
    section.page_width, section.page_height = reversed(_PAPER) if wide else _PAPER
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN


def _define_styles(styles: Any) -> None:
    for name, (size, colour, before, after) in _PARAGRAPH_STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, name == "Bibliography").base_style = styles["Normal"]
        style = styles[name]
        if name == "Notice":  # first, as the schema wants shading before spacing
            _child(style.element.get_or_add_pPr(), "shd", val="clear", color="auto", fill=_WARM)
        style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(colour) if colour else None
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.line_spacing = 1.1
    styles["Table Heading"].font.bold = styles["Table Heading"].paragraph_format.keep_with_next = True
    hanging = styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(9), Mm(-9)
    for tight in styles["List Bullet"].element.xpath(".//w:contextualSpacing"):
        tight.getparent().remove(tight)
    for name, colour in {"Hyperlink": _ACCENT, "Citation": _ACCENT, "Paper Count": _MUTED, "Code": _INK}.items():
        font = styles.add_style(name, WD_STYLE_TYPE.CHARACTER, name == "Hyperlink").font
        font.color.rgb = RGBColor.from_string(colour)
    styles["Hyperlink"].font.underline = styles["Paper Count"].font.italic = True
    styles["Code"].font.name = "Consolas"
