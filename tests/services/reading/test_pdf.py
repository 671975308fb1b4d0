import re

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from litdeck.services.reading.pdf.hyphens import Spelling
from litdeck.services.reading.pdf.shapes import Font
from litdeck.services.reading.pdf.symbols import Ink, unnamed_sign
from litdeck.services.reading.reader import read_paper
from litdeck.services.text import squeezed
from litdeck.tests.services.reading import papers
from litdeck.tests.shared_data import DATA, needs_shared

LAYOUTS = {
    "two columns": {},
    "one column": {"columns": 1, "abstract": "bare", "references": "hanging", "numbers": [""] * 5},
    "three columns": {"columns": 3, "abstract": "bare", "references": "unheaded"},
    "roman numbers": {"abstract": "run-in", "numbers": ["I.", "II.", "A.", "III.", "IV."]},
    "manuscript": {"columns": 1, "leading": 24, "line_numbers": True, "references": "hanging"},
    "owner password": {"encrypt": StandardEncryption("", ownerPassword="owner", canCopy=0)},
}


def texts(document):
    return [paragraph.text for section in document.sections for paragraph in section.paragraphs]


@pytest.fixture(scope="module", params=LAYOUTS)
def read(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    return read_paper(papers.write_paper(folder / "paper.PDF", **LAYOUTS[request.param]), folder), folder


def test_the_text_is_the_prose_in_order_and_nothing_else(read):
    document, _ = read
    appendix = [papers.paragraph_text(40)] if document.sections[-1].heading == "Appendix A" else []
    assert texts(document) == [papers.ABSTRACT, *papers.PARAGRAPHS, *appendix]


def test_headings_lose_their_numbers_and_keep_their_levels(read):
    found = [(section.heading, section.level) for section in read[0].sections[:6]]
    assert found == list(zip(["Abstract", *papers.HEADINGS], [1, 1, 1, 2, 1, 1], strict=True))


def test_metadata_is_the_papers_own(read):
    document, _ = read
    assert (document.title, document.year, document.doi) == (papers.TITLE, 2021, "10.5555/invented.2021.7")
    assert document.authors == ["Ada Müller", "Ben van Dijk", "Cy O'Neil"]


def test_references_and_tables_are_kept_apart(read):
    document, _ = read
    assert document.references == papers.REFERENCES
    assert [(table.label, table.rows) for table in document.tables] == [("Table 1", papers.ROWS)]


def test_every_part_of_a_paragraph_is_given_its_page(read):
    document, _ = read
    marks = [(p, m) for s in document.sections for p in s.paragraphs for m in re.finditer(r"\d+", p.text)]
    assert len({paragraph.page for paragraph, _ in marks}) > 1
    for paragraph, mark in marks:
        assert mark.group() in document.page_texts[paragraph.page_at(mark.start()) - 1].split()
    for paragraph in {id(paragraph): paragraph for paragraph, _ in marks}.values():
        for offset in paragraph.page_breaks:
            assert squeezed(paragraph.text[offset:])[:15] in squeezed(
                document.page_texts[paragraph.page_at(offset) - 1]
            )


def assert_is_the_chart(path):
    image = Image.open(path).convert("RGB")
    assert {(255, 0, 0), (0, 0, 255)} <= {colour for _, colour in image.getcolors(10**6)}  # bars and axis label
    foot = image.crop((0, image.height - 40, image.width, image.height))
    assert all(blue > 200 for _, (_, _, blue) in foot.getcolors(10**6))  # the label is lowest: no black caption
    assert image.width > 580  # the narrowest is 1.65 inches wide, at 360 dots an inch
    assert image.width > image.height


def test_the_figure_is_cropped_with_its_labels_and_without_its_caption(read):
    document, folder = read
    (figure,) = document.figures
    assert (figure.label, figure.caption) == ("Figure 1", f"Fig. 1. {papers.CAPTION}")
    assert_is_the_chart(folder / figure.image)


def test_a_manuscript_in_one_size_of_type(tmp_path):
    document = read_paper(papers.write_manuscript(tmp_path / "a.pdf"))
    assert (document.title, document.authors) == (papers.TITLE, ["Ann B. Roe", "Bo Lee"])
    assert [section.heading for section in document.sections] == ["Abstract", *papers.HEADINGS]
    assert texts(document) == [papers.ABSTRACT, *papers.PARAGRAPHS[:15], papers.STATISTICS]
    assert (document.tables[0].rows, document.references) == (papers.ROWS, papers.REFERENCES)
    assert [figure.label for figure in document.figures] == ["Figure 1", "Figure 2"]


def test_an_appendix_after_the_references_is_text(tmp_path):
    last = read_paper(papers.write_paper(tmp_path / "a.pdf")).sections[-1]
    assert (last.heading, last.paragraphs[0].text) == ("Appendix A", papers.paragraph_text(40))


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_pages_that_are_turned_and_placed_on_other_pages(tmp_path, degrees):
    source = pypdfium2.PdfDocument(papers.write_paper(tmp_path / "upright.pdf"))
    turned = pypdfium2.PdfDocument.new()
    width, height = (papers.HEIGHT, papers.WIDTH) if degrees % 180 else (papers.WIDTH, papers.HEIGHT)
    for index in range(len(source)):
        placed = source.page_as_xobject(index, turned).as_pageobject()
        centred = pypdfium2.PdfMatrix().translate(-papers.WIDTH / 2, -papers.HEIGHT / 2)
        placed.transform(centred.rotate(degrees).translate(width / 2, height / 2))
        page = turned.new_page(width, height)
        page.insert_obj(placed)
        page.gen_content()
        page.set_rotation(90)
    turned.save(tmp_path / "turned.pdf")
    document = read_paper(tmp_path / "turned.pdf", tmp_path)
    assert texts(document)[:31] == [papers.ABSTRACT, *papers.PARAGRAPHS]
    assert_is_the_chart(tmp_path / document.figures[0].image)


def test_columns_written_line_by_line_across_the_page(tmp_path):
    canvas = Canvas(str(tmp_path / "rows.pdf"))
    canvas.setFont("Courier", 9)
    left, right = (
        [f"the {side} side of row {row} runs on and on to" for row in range(10, 30)] for side in ("west", "east")
    )
    for row, pair in enumerate(zip(left, right, strict=True)):
        canvas.drawString(50, 700 - 11 * row, pair[0])
        canvas.drawString(50 + 5.4 * len(pair[0]) + 13, 700 - 11 * row, pair[1])
    canvas.save()
    assert read_paper(tmp_path / "rows.pdf").text == " ".join(left + right)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Beetles hunt slugs<super>12</super> at night.", "Beetles hunt slugs [12] at night."),
        ("They were counted in 2019<super>3,4</super> too.", "They were counted in 2019 [3,4] too."),
        ("The rate was 5 × 10<super>-3</super> per m<super>2</super> there.", "The rate was 5 × 10⁻³ per m² there."),
        ("Some 10<super>6</super> beetles gave off CO<sub>2</sub> daily.", "Some 10⁶ beetles gave off CO2 daily."),
        ("Beetles were iden-<br/>tified by well-<br/>known keys.", "Beetles were identified by well-known keys."),
    ],
)
def test_raised_lowered_and_broken_words(tmp_path, printed, expected):
    assert texts(read_paper(papers.write_note(tmp_path / "note.pdf", printed)))[0] == expected


def test_a_heading_run_into_its_paragraph(tmp_path):
    path = papers.write_note(tmp_path / "note.pdf", papers.PARAGRAPHS[8], f"<b>Study sites.</b> {papers.PARAGRAPHS[9]}")
    section = read_paper(path).sections[1]
    assert (section.heading, section.level, section.paragraphs[0].text) == ("Study sites", 2, papers.PARAGRAPHS[9])


def test_text_that_begins_like_a_caption_stays_text(tmp_path):
    text = f"Figure 2. {papers.PARAGRAPHS[8]}"
    captions = (f"<b>Figure {number}:</b> {papers.CAPTION}" for number in (1, 2))
    document = read_paper(papers.write_note(tmp_path / "note.pdf", papers.PARAGRAPHS[9], text, *captions))
    assert text in texts(document)
    assert [figure.label for figure in document.figures] == ["Figure 1", "Figure 2"]


def test_what_a_paper_does_not_say_stays_unknown(tmp_path):
    document = read_paper(papers.write_note(tmp_path / "note.pdf", "As was shown in 1999, beetles walk. " * 9))
    assert (document.authors, document.year, document.doi, document.arxiv_id) == ([], None, None, None)


def test_the_papers_own_spelling_decides_on_hyphens():
    spelling = Spelling(["a pre-trained model and its preprocessing", "in the short term"])
    assert spelling.joined(["pre-", "trained and pre-", "processing"]) == "pre-trained and preprocessing"
    assert spelling.joined(["short-", "and long"]) == "short- and long"
    assert spelling.joined(["pages 10–", "12"]) == "pages 10–12"


@pytest.mark.parametrize(
    ("ink", "before", "after", "sign"),
    [
        (Ink(0.6, 0.04, 0.23), "of ", "4.2", "−"),
        (Ink(0.38, 0.38, 0.06), "20 ", "C", "°"),
        (Ink(0.66, 0.66, 0), "4.2 ", " 0.3", "±"),
        (Ink(0.6, 0.77, -0.14), "p ", " 0.05", "□"),
    ],
)
def test_a_sign_that_the_file_does_not_name_is_never_lost_beside_a_number(ink, before, after, sign):
    assert unnamed_sign(3, Font("Signs", False, False, False), ink, before, after) == sign


@needs_shared
def test_a_real_paper_with_hidden_text_agrees_with_its_jats():
    pdf, jats = (read_paper(DATA / f"papers/district_heating/cathodic_protection.{kind}") for kind in ("pdf", "xml"))
    assert (pdf.authors, pdf.year, pdf.doi) == (jats.authors, jats.year, jats.doi)
    for part in ("figures", "tables", "references"):
        assert len(getattr(pdf, part)) == len(getattr(jats, part))
    assert squeezed(pdf.abstract) == squeezed(jats.abstract)
    assert len(pdf.text) == pytest.approx(len(jats.text), rel=0.05)
