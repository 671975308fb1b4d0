"""The report's files, as the stage writes them, and the highlights behind their citations."""

import io

import docx
import lxml.html
import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from litdeck.config import Settings
from litdeck.services.reading.models import Document, Paragraph, Section
from litdeck.services.reading.pdf.highlights import highlight
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.models import Manifest, RunOptions
from litdeck.services.stages.reporting import write_reports
from litdeck.services.stages.run import Run
from litdeck.services.writing import exhibits
from litdeck.tests.services.writing.reviews import asked, claim, paper, review

PLAIN = "Streets were much cooler under trees."
OVER_COLUMNS = "Shade matters most on the sunny side of a street."
OVER_PAGES = "Nights were warmer where the crowns were closed."
AWKWARD = '</p><script>alert("&")</script> β 李\x00\x0b'


@pytest.fixture
def pdf(tmp_path):
    """Pages of 600 by 800 points."""
    canvas = Canvas(str(tmp_path / "ash.pdf"), (600, 800))
    for x, y, text in [
        (50, 700, "First. Streets were much cool-"),
        (50, 686, "er under trees. Then more."),
        (50, 100, "Shade matters most on the"),
        (50, 60, "Some footnote comes between."),
        (320, 700, "sunny side of a street."),
        (320, 100, "Nights were warmer where the crowns were"),
        (320, 30, "Copyright notice"),
    ]:
        canvas.drawString(x, y, text)
    canvas.showPage()
    canvas.beginForm("draft", 0, 0, 1, 1)  # as in a figure cut from a draft: there, but out of sight
    canvas.drawString(50, 400, OVER_PAGES)
    canvas.endForm()
    canvas.doForm("draft")
    canvas.drawString(50, 770, "A running head")
    canvas.drawString(50, 700, "closed. Another sentence.")
    canvas.save()
    return tmp_path / "ash.pdf"


def baselines(found):
    """Each marked line's page, its column, and the height at which it was drawn."""
    return [
        (one.picture.page, line.left > 0.5, y)
        for one in found
        for line in one.rectangles
        for y in (770, 700, 686, 400, 100, 60, 30)
        if line.top < 1 - y / 800 <= line.bottom
    ]


@pytest.mark.parametrize(
    ("quote", "lines"),
    [
        (PLAIN, [(1, False, 700), (1, False, 686)]),
        (OVER_COLUMNS, [(1, False, 100), (1, True, 700)]),
        (OVER_PAGES, [(1, True, 100), (2, False, 700)]),
        ("Streets were much hotter in the rain, we think.", []),
        ("", []),
    ],
)
def test_only_the_quotes_own_lines_are_marked(pdf, quote, lines):
    found = highlight(pdf, 1, quote)
    assert found[0].picture.page == 1
    assert baselines(found) == lines


def test_a_page_that_is_not_there_has_no_picture(pdf):
    assert highlight(pdf, 3, PLAIN) == highlight(pdf, 0, PLAIN) == []


@pytest.mark.parametrize("rotation", [0, 90])
def test_marks_lie_on_the_ink_of_a_cropped_or_turned_page(pdf, rotation):
    document = pypdfium2.PdfDocument(pdf.read_bytes())
    document[0].set_cropbox(40, 200, 600, 760)
    document[0].set_rotation(rotation)
    document.save(pdf)
    (found,) = highlight(pdf, 1, "sunny side of a street.")
    image = Image.open(io.BytesIO(found.picture.content)).convert("L")
    assert found.rectangles
    for box in found.rectangles:
        edges = (box.left * image.width, box.top * image.height, box.right * image.width, box.bottom * image.height)
        assert image.crop(edges).getextrema()[0] < 100


@pytest.fixture
def write(pdf, warm_workers):
    async def write(style=None):
        folder = RunFolder(pdf.parent)
        options = RunOptions(max_papers=5, slides=10, embedding_model="none", citation_style=style)
        folder.manifest.save(Manifest(question="Why?", settings=options))
        text = [Paragraph(text=f"Before it. Heat <b>fell</b> by half. After it. {AWKWARD}")]
        folder.document("beech").save(Document(sections=[Section(heading="Results", paragraphs=text)]))
        papers = [paper("ash", file="ash.pdf", doi="10.1234/a"), paper("beech", title=AWKWARD, url="javascript:x()")]
        claims = [claim("ash", "finding", quote, page=1) for quote in (PLAIN, OVER_COLUMNS, OVER_PAGES)]
        claims.append(claim("beech", "finding", "Heat <b>fell</b> by half.", page=None))
        folder.review.save(review(understanding=asked(AWKWARD), papers=papers, claims=claims))
        run = Run(folder, Settings(), warm_workers, lambda event: None)
        await write_reports(run)
        return run, lxml.html.fromstring((folder.path / "report.html").read_text("utf-8"))

    return write


async def test_each_citation_of_the_page_opens_its_quote(write):
    run, page = await write()
    assert run.manifest.warnings == []
    opened = {}
    for link in page.find_class("citation"):
        source = page.get_element_by_id(link.get("href")[1:])
        opened[source.find(".//blockquote").text_content()[:10]] = (link.text, source)
    assert [len(opened[quote[:10]][1].findall(".//figure")) for quote in (PLAIN, OVER_COLUMNS, OVER_PAGES)] == [1, 1, 2]
    assert len(opened[PLAIN[:10]][1].findall(".//rect")) == 2
    assert (len(page.findall(".//use")), len(page.findall(".//image"))) == (4, 2)
    label, source = opened["Before it."]
    assert "section “Results”" in label
    assert source.find(".//mark").text == "Heat <b>fell</b> by half."


async def test_the_page_keeps_text_as_text_and_asks_for_nothing(write):
    _, page = await write()
    assert page.find(".//h1").text == '</p><script>alert("&")</script> β 李'
    assert len(page.findall(".//script")) == 1
    outside = {address for address in page.xpath("//@href | //@src") if not address.startswith(("#", "data:"))}
    assert outside == set(page.xpath("//a[not(starts-with(@href, '#'))]/@href")) == {"https://doi.org/10.1234/a"}


async def test_the_word_file_has_styles_tables_and_links(write):
    run, _ = await write("ieee")
    document = docx.Document(run.folder.path / "report.docx")
    styled = [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs]
    assert styled[0] == ("Title", '</p><script>alert("&")</script> β 李')
    assert ("Heading 1", "Key takeaway") in styled
    assert ("List Bullet", f"“{PLAIN}” (Author A, 2020 [1], p. 1)") in styled
    assert [text[:3] for style, text in styled if style == "Bibliography"] == ["[1]", "[2]"]
    assert document.tables[0].cell(1, 0).text == "Author A (2020) [1]"
    links = [link for paragraph in document.paragraphs for link in paragraph.hyperlinks]
    assert {link.address for link in links} == {"", "https://doi.org/10.1234/a"}
    assert {link.fragment for link in links} - {""} == set(document.element.xpath("//w:bookmarkStart/@w:name"))
    for name in ("references.bib", "references.ris", "comparison.csv"):
        assert "On ash" in (run.folder.path / name).read_text("utf-8")


async def test_a_damaged_pdf_and_a_lost_style_are_warned_of_and_end_nothing(write, pdf):
    pdf.write_bytes(b"no PDF")
    run, page = await write("gone.csl")
    assert "APA" in run.manifest.warnings[0]
    assert "gone.csl" in run.folder.report.read_text("utf-8")
    assert "ash.pdf" in run.manifest.warnings[1]
    assert PLAIN in [mark.text for mark in page.iter("mark")]


async def test_beyond_the_limit_quotes_are_text_and_the_page_says_so(write, monkeypatch):
    monkeypatch.setattr(exhibits, "MOST_PICTURED_PAGES", 0)
    _, page = await write()
    assert page.find(".//image") is None
    assert "other quotes are shown as text" in page.find(".//nav").text_content()
    assert PLAIN in [mark.text for mark in page.iter("mark")]
