"""Sets an invented paper as a journal would. The same paper always gives the same bytes."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    FrameBreak,
    KeepTogether,
    NextPageTemplate,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from litdeck.services.demo.catalogue import PAGE_NOTICE
from litdeck.tests.samples import charts
from litdeck.tests.samples.content import SamplePaper

PAGE_WIDTH, PAGE_HEIGHT = A4
MARGIN, GUTTER, BOTTOM, TOP = 56, 18, 70, PAGE_HEIGHT - 72
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
ACCENT, GREY = HexColor("#14504C"), HexColor("#555555")

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10.5, leading=13.4, alignment=TA_JUSTIFY, allowWidows=0)
INDENTED = ParagraphStyle("indented", BODY, firstLineIndent=12)
TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=18, leading=22, textColor=ACCENT, spaceAfter=10)
AUTHORS = ParagraphStyle("authors", fontName="Helvetica", fontSize=11.5, leading=15, spaceAfter=3)
NOTE = ParagraphStyle("note", fontName="Helvetica", fontSize=8.5, leading=11, textColor=GREY)
HEADING = ParagraphStyle("heading", TITLE, fontSize=12, leading=15, spaceBefore=12, spaceAfter=4, keepWithNext=1)
SUBHEADING = ParagraphStyle("subheading", HEADING, fontSize=10.5, leading=13, spaceBefore=7, spaceAfter=3)
CAPTION = ParagraphStyle("caption", fontName="Helvetica", fontSize=8.5, leading=11, spaceBefore=4, spaceAfter=4)
REFERENCE = ParagraphStyle(
    "reference", fontName="Times-Roman", fontSize=9, leading=11, leftIndent=14, firstLineIndent=-14, spaceAfter=3
)


def typeset(paper: SamplePaper, path: Path, notice: str = PAGE_NOTICE) -> Path:
    """Write the paper to `path`. With `notice=""` the PDF does not count as a sample."""
    front = _front_matter(paper)
    front_height = 20 + sum(
        part.wrap(TEXT_WIDTH, PAGE_HEIGHT)[1] + part.getSpaceBefore() + part.getSpaceAfter() for part in front
    )
    first_frames = [_frame(MARGIN, TOP - front_height, TEXT_WIDTH, TOP), *_columns(paper, TOP - front_height)]

    def decorate(canvas, document):
        _head_and_foot(canvas, document.page, paper, notice)

    document = BaseDocTemplate(
        str(path),
        pagesize=A4,
        pageTemplates=[
            PageTemplate("first", first_frames, onPage=decorate),
            PageTemplate("later", _columns(paper, TOP), onPage=decorate),
        ],
        title=paper.title,
        author=", ".join(paper.authors),
        subject=notice,
        creator="litdeck",
        invariant=True,
    )
    document.build([NextPageTemplate("later"), *front, FrameBreak(), *_body(paper), *_references(paper)])
    return path


def _frame(left, bottom, width, top):
    return Frame(left, bottom, width, top - bottom, 0, 0, 0, 0)


def _columns(paper, top):
    width = (TEXT_WIDTH - GUTTER * (paper.columns - 1)) / paper.columns
    return [_frame(MARGIN + place * (width + GUTTER), BOTTOM, width, top) for place in range(paper.columns)]


def _head_and_foot(canvas, page, paper, notice):
    canvas.saveState()
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(GREY)
    canvas.setStrokeColor(GREY)
    canvas.setLineWidth(0.4)
    canvas.drawString(MARGIN, TOP + 28, f"{paper.journal} ({paper.year})")
    canvas.drawRightString(PAGE_WIDTH - MARGIN, TOP + 28, "Research article")
    canvas.line(MARGIN, TOP + 22, PAGE_WIDTH - MARGIN, TOP + 22)
    canvas.drawString(MARGIN, 38, notice)
    canvas.drawRightString(PAGE_WIDTH - MARGIN, 38, str(page))
    canvas.restoreState()


def _front_matter(paper):
    parts = [
        Paragraph(escape(paper.title), TITLE),
        Paragraph(escape(", ".join(paper.authors)), AUTHORS),
        Paragraph(f"Received 12 January {paper.year}; published 3 June {paper.year}", NOTE),
    ]
    if paper.abstract:
        parts += [Paragraph("Abstract", HEADING), Paragraph(escape(paper.abstract), BODY)]
    return parts


def _body(paper):
    style = BODY
    for line in filter(None, map(str.strip, paper.body.splitlines())):
        if heading := re.fullmatch(r"(##?) (.+)", line):
            yield Paragraph(escape(heading[2]), HEADING if heading[1] == "#" else SUBHEADING)
        elif inset := re.fullmatch(r"\[(Figure|Table) (\d+)\]", line):
            yield KeepTogether([Spacer(0, 8), *_inset(paper, inset[1], int(inset[2])), Spacer(0, 8)])
        else:
            yield Paragraph(re.sub(r"(?<=\d) (?=°C)", "&nbsp;", escape(line)), style)
        style = BODY if heading else INDENTED


def _inset(paper, kind, number):
    item = (paper.figures if kind == "Figure" else paper.tables)[number - 1]
    caption = Paragraph(f"<b>{kind} {number}.</b> {escape(item.caption)}", CAPTION)
    if kind == "Figure":
        return [charts.draw(item), caption]
    rules = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 8.5),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 8),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, charts.INK),
        ("LINEBELOW", (0, 0), (-1, 0), 0.4, charts.INK),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, charts.INK),
    ]
    return [caption, Table(item.rows, style=rules, hAlign="LEFT")]


def _references(paper):
    if paper.references:
        yield Paragraph("References", HEADING)
    for number, reference in enumerate(paper.references, 1):
        yield Paragraph(f"[{number}] {escape(reference)}", REFERENCE)
