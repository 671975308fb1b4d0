"""Invented papers, typeset with reportlab in the manners of several publishers."""

from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    FrameBreak,
    KeepTogether,
    NextPageTemplate,
    PageBreak,
    PageTemplate,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

WIDTH, HEIGHT = A4
TITLE = "Hedgerows shelter ground beetles in arable fields"
ABSTRACT = (
    "We counted ground beetles beside forty hedgerows over three summers. Fields with a hedgerow held twice as many "
    "beetles as fields without one, and the difference reached far into the crop."
)
HEADINGS = ["Introduction", "Methods", "Trapping design", "Results", "Conclusion"]
CAPTION = "Beetles caught at each distance from the hedgerow."
ROWS = [["Field margin", "Traps", "Beetles"], ["Tall hedgerow", "40", "812"], ["Bare fence", "38", "395"]]
REFERENCES = [
    f"Writer {letter}. and Reader B. ({year}). A long account of the beetles that were found under the stones of "
    f"several farms. Invented Notes 4, 1-9. doi:10.5555/other.{year}"
    for letter, year in zip("CDEF", range(2001, 2005), strict=True)
]
STATISTICS = (
    "The odds rose in all the years that we studied (" + "OR = 1.25, 95% CI 1.10–1.42, p = 0.003; " * 5 + "n = 9)."
)
_PLACES = ["northern", "southern", "eastern", "western", "upland", "lowland", "coastal"]
_CROPS = ["barley", "wheat", "clover", "potato", "mustard"]


def paragraph_text(number):
    """No two sentences of a paper are alike, so each shows where it came from."""
    return " ".join(
        f"In the {_PLACES[(number + i) % 7]} field of {_CROPS[(number * 2 + i) % 5]} we emptied trap {number * 10 + i} "
        f"every morning and counted the beetles that had {'walked' if i % 2 else 'fallen in'} overnight."
        for i in range(3 + number % 3)
    )


PARAGRAPHS = [paragraph_text(number) for number in range(1, 31)]


def chart(width):
    drawing = Drawing(width, 110)
    for index, height in enumerate((70, 45, 30)):
        drawing.add(Rect(40 + index * 35, 25, 25, height, fillColor=colors.red, strokeColor=None))
    drawing.add(Line(30, 25, width - 10, 25))
    drawing.add(Line(30, 25, 30, 105))
    drawing.add(String(50, 10, "Distance in metres", fontName="Helvetica", fontSize=8, fillColor=colors.blue))
    return drawing


def write_paper(
    path, columns=2, numbers=("1", "2", "2.1", "3", "4"), abstract="heading", references="numbered", **more
):
    """`abstract` is "heading", "run-in" or "bare"; `references` is "numbered", "hanging" or "unheaded"."""
    leading = more.pop("leading", 12)
    line_numbers = more.pop("line_numbers", False)
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=leading, alignment=4, firstLineIndent=12)
    small = ParagraphStyle("small", fontName="Times-Roman", fontSize=8, leading=10, spaceBefore=4, spaceAfter=8)
    head = ParagraphStyle("head", fontName="Times-Bold", fontSize=12, leading=14, spaceBefore=14, spaceAfter=6)
    head.keepWithNext = True
    subhead = ParagraphStyle("subhead", head, fontName="Times-Italic", fontSize=10)
    lead = ParagraphStyle("lead", fontName="Helvetica", fontSize=9, leading=11)
    entry = ParagraphStyle("entry", small, leftIndent=14, firstLineIndent=-14, spaceBefore=0, spaceAfter=0)
    column = (WIDTH - 100 - 18 * (columns - 1)) / columns

    story = [
        NextPageTemplate("later"),
        Paragraph(TITLE, ParagraphStyle("title", fontName="Times-Bold", fontSize=18, leading=26)),
        Paragraph(
            "ADA MÜLLER<super>1,*</super>, Ben van Dijk<super>2</super> and Cy O'Neil<super>1</super>",
            ParagraphStyle("authors", fontName="Times-Roman", fontSize=11, leading=18),
        ),
        Paragraph("<super>1</super>Department of Ecology, Invented University, New Town", small),
        *([Paragraph("Abstract", head)] if abstract == "heading" else []),
        Paragraph(("<b>Abstract—</b>" if abstract == "run-in" else "") + ABSTRACT, lead),
        Spacer(1, 8),
        Paragraph("<b>Keywords:</b> beetles, hedgerows, farming", lead),
        FrameBreak(),
    ]
    for index, (number, heading) in enumerate(zip(numbers, HEADINGS, strict=True)):
        story.append(Paragraph(f"{number} {heading}", subhead if index == 2 else head))
        story += [Paragraph(text, body) for text in PARAGRAPHS[index * 6 : index * 6 + 6]]
        if index == 1:
            story.append(KeepTogether([Spacer(1, 10), chart(min(column, 220)), Paragraph(f"Fig. 1. {CAPTION}", small)]))
        if index == 3:
            rules = [("LINEABOVE", (0, 0), (-1, 1), 0.5, "black"), ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black")]
            table = Table(ROWS, style=[*rules, ("FONT", (0, 0), (-1, -1), "Times-Roman", 8)], hAlign="LEFT")
            story.append(KeepTogether([Spacer(1, 10), Paragraph("Table 1: The catch.", small), table, Spacer(1, 12)]))
    story.append(Spacer(1, 20) if references == "unheaded" else Paragraph("References", head))
    story += [Paragraph(("" if references == "hanging" else f"[{n}] ") + r, entry) for n, r in enumerate(REFERENCES, 1)]
    if references != "unheaded":
        story += [Paragraph("Appendix A", head), Paragraph(paragraph_text(40), body)]

    def furnish(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, HEIGHT - 35, "Invented Ecology 12 (2021) 100-110")
        canvas.drawCentredString(WIDTH / 2, 30, str(document.page + 99))
        if document.page == 1:
            canvas.drawString(50, 58, "* These authors contributed equally to the counting of all the beetles.")
            canvas.drawString(50, 48, "https://doi.org/10.5555/invented.2021.7")
        for row in range(int((HEIGHT - 140) / leading) if line_numbers else 0):
            canvas.drawRightString(40, HEIGHT - 70 - row * leading, str(document.page * 100 + row))

    def frames(top):
        return [Frame(50 + i * (column + 18), 75, column, top - 75, 0, 0, 0, 0) for i in range(columns)]

    banner = Frame(50, HEIGHT - 240, WIDTH - 100, 180, 0, 0, 0, 0)
    templates = [
        PageTemplate("first", [banner, *frames(HEIGHT - 250)], onPage=furnish),
        PageTemplate("later", frames(HEIGHT - 60), onPage=furnish),
    ]
    BaseDocTemplate(str(path), pagesize=A4, pageTemplates=templates, **more).build(story)
    return path


def write_note(path, *paragraphs):
    """One page: a title, a heading, the given paragraphs and some plain text."""
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, spaceAfter=8)
    story = [
        Paragraph(TITLE, ParagraphStyle("title", fontName="Times-Bold", fontSize=18, leading=40)),
        Paragraph("1 Introduction", ParagraphStyle("head", fontName="Times-Bold", fontSize=12, leading=20)),
        *(Paragraph(text, body) for text in (*paragraphs, *PARAGRAPHS[:3])),
    ]
    template = PageTemplate("only", [Frame(50, 50, WIDTH - 100, HEIGHT - 100)])
    BaseDocTemplate(str(path), pagesize=A4, pageTemplates=[template]).build(story)
    return path


def write_manuscript(path):
    """As from a word processor: one size, double-spaced, ragged, with no space between paragraphs."""
    plain = ParagraphStyle("plain", fontName="Times-Roman", fontSize=12, leading=27.6)
    body = ParagraphStyle("body", plain, firstLineIndent=36)
    bold, italic = (ParagraphStyle(face, plain, fontName=f"Times-{face}") for face in ("Bold", "Italic"))
    story = [Paragraph(TITLE, bold), Paragraph("Ann B. Roe, Bo Lee", plain), Paragraph("Invented University", plain)]
    story += [PageBreak(), Paragraph("Abstract", bold), Paragraph(ABSTRACT, plain)]
    for index, heading in enumerate(HEADINGS):
        story.append(Paragraph(heading, italic if index == 2 else bold))
        story += [Paragraph(text, body) for text in PARAGRAPHS[index * 3 : index * 3 + 3]]
    grid = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, -1), "Times-Roman", 12)]
    story += [Paragraph(STATISTICS, body), PageBreak(), Paragraph("Table 1. The catch", plain)]
    story += [Table(ROWS, colWidths=140, rowHeights=27.6, style=grid), Paragraph("References", bold)]
    story += [Paragraph(text, plain) for text in REFERENCES]
    story += [PageBreak(), *(Paragraph(f"Figure {number}. {CAPTION}", plain) for number in (1, 2))]
    SimpleDocTemplate(str(path)).build(story)
    return path
