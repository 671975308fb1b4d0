import contextlib
import random

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from litdeck.services.reading.jats import read_jats
from litdeck.services.reading.models import UnreadablePaper
from litdeck.services.reading.pdf.document import MAX_PAGES, read_pdf
from litdeck.services.reading.plain import read_plain
from litdeck.services.reading.reader import read_paper
from litdeck.tests.services.reading import papers

JATS = """<article><front><article-meta><article-id pub-id-type="doi">10.5555/jats</article-id>
<title-group><article-title>Beetles in <italic>hedges</italic></article-title></title-group>
<contrib-group>
<contrib contrib-type="author"><name><surname>Roe</surname><given-names>Ann</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Doe</surname></name></contrib></contrib-group>
<pub-date><year>2020</year></pub-date><abstract><p>Hedges help.</p></abstract></article-meta></front>
<body><sec><title>1. Results</title><p>Beetles thrive<sup><xref ref-type="bibr">1</xref></sup> at 10<sup>3</sup> per
m<sup>2</sup>&nbsp;here.<fig><label>Fig. 1</label><caption><p>A beetle.</p></caption></fig></p>
<sec><title>Catch</title><p>It rose.</p><table-wrap><label>Table 1</label>
<table><tr><td rowspan="2">a</td><td>1</td></tr>
<tr><td>2</td></tr></table></table-wrap></sec></sec></body>
<back><ref-list><ref><mixed-citation>Writer C. Stones. 1999.</mixed-citation></ref></ref-list></back></article>"""

MARKDOWN = """# Café beetles

Ann Roe, Bo Lee

Year: 2020

## Abstract

Beetles like **warm**
[cafés](https://example.org) – a lot.

## 1. Results

Table 1: The catch.

| Site | Beetles |
|---|---|
| Café | 3 |

We found three.

## References

1. Writer C. Stones. 1999.
2. Writer D. Logs. 2001.
"""


def blank_pages(path, count):
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(count):
        pdf.new_page(100, 100)
    pdf.save(path)


def truncated(path):
    data = papers.write_paper(path).read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3])


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", lambda path: None, "missing"),
        ("a.pdf", lambda path: path.write_bytes(b""), "empty"),
        ("a.pdf", truncated, "truncated"),
        ("a.pdf", lambda path: papers.write_paper(path, encrypt="secret"), "encrypted"),
        ("a.pdf", lambda path: Image.new("L", (200, 300), 128).save(path), "no text layer"),
        ("a.pdf", lambda path: path.write_text("<!DOCTYPE html><html>Sign in</html>"), "web page"),
        ("a.pdf", lambda path: blank_pages(path, MAX_PAGES + 1), "limit is 2,000"),
        ("a.xml", lambda path: path.write_text("<feed><entry/></feed>"), "not a JATS"),
        ("a.xml", lambda path: path.write_text(JATS[:300]), "not well-formed"),
        ("a.txt", lambda path: path.write_bytes(random.Random(1).randbytes(4000)), "binary"),
        ("a.docx", lambda path: path.write_text("text"), "use one of"),
    ],
)
def test_each_bad_file_has_its_own_reason_and_a_way_out(tmp_path, name, make, reason):
    make(tmp_path / name)
    with pytest.raises(UnreadablePaper, match=f"^it .*{reason}") as refusal:
        read_paper(tmp_path / name)
    assert "; " in str(refusal.value)


@pytest.mark.parametrize("doctype", ["", '<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd">'])
def test_jats(doctype):
    document = read_jats((doctype + JATS).encode())
    assert (document.title, document.authors, document.year) == ("Beetles in hedges", ["Ann Roe"], 2020)
    assert [(s.heading, s.level) for s in document.sections] == [("Abstract", 1), ("Results", 1), ("Catch", 2)]
    assert document.text == "Hedges help.\nBeetles thrive [1] at 10³ per m² here.\nIt rose."
    assert document.figures[0].caption == "Figure 1. A beetle."
    assert document.tables[0].rows == [["a", "1"], ["", "2"]]
    assert document.references == ["Writer C. Stones. 1999."]


def test_declared_entities_are_not_expanded(tmp_path):
    (tmp_path / "note.txt").write_text("from the file")
    doctype = f'<!DOCTYPE article [<!ENTITY own "inline"><!ENTITY other SYSTEM "{(tmp_path / "note.txt").as_uri()}">]>'
    document = read_jats((doctype + JATS.replace("It rose.", "It &own;&other;rose.")).encode())
    assert document.text.endswith("It rose.")


def test_a_companion_gives_the_metadata_and_a_broken_one_is_ignored(tmp_path):
    pdf, companion = papers.write_paper(tmp_path / "a.pdf"), tmp_path / "a.xml"
    companion.write_text(JATS)
    document = read_paper(pdf, companion=companion)
    assert (document.title, document.doi, document.abstract) == ("Beetles in hedges", "10.5555/jats", papers.ABSTRACT)
    companion.write_text("<article>")
    assert read_paper(pdf, companion=companion).title == papers.TITLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_markdown_in_any_usual_encoding(encoding):
    document = read_plain(MARKDOWN.replace("\n", "\r\n").encode(encoding))
    assert (document.title, document.authors, document.year) == ("Café beetles", ["Ann Roe", "Bo Lee"], 2020)
    assert [section.heading for section in document.sections] == ["Abstract", "Results"]
    assert document.text == "Beetles like warm cafés – a lot.\nWe found three."
    assert document.tables[0].rows == [["Site", "Beetles"], ["Café", "3"]]
    assert len(document.references) == 2


def test_plain_text_has_headings_without_marks():
    document = read_plain(
        b"Beetles\n\nAbstract: Hedges help.\n\n1. Field work\nWe set\ntraps.\n\nResults\n\nIt rose.\n"
    )
    assert document.title == "Beetles"
    found = [(section.heading, section.paragraphs[0].text) for section in document.sections]
    assert found == [("Abstract", "Hedges help."), ("Field work", "We set traps."), ("Results", "It rose.")]


@given(st.lists(st.sampled_from([*MARKDOWN.splitlines(), "---", "===", "```", "> ", "- ", "#", "|"]) | st.text()))
def test_any_text_is_read_or_refused(lines):
    with contextlib.suppress(UnreadablePaper):
        document = read_plain("\n".join(lines).encode())
        assert all(p.text == p.text.strip() != "" for section in document.sections for p in section.paragraphs)


WORDS = ["Abstract", "References", "Figure 1.", "Table 2:", "1", "2.1 Methods", "•", "x = 2", "[1] A.", "bee-", "A"]
FONTS = ["Times-Roman", "Times-Bold", "Times-Italic", "Symbol"]


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*WORDS, papers.ABSTRACT[:90]]),
            st.sampled_from(FONTS),
            st.sampled_from([6, 10, 10, 16]),
            st.sampled_from([50, 70, 110, 300]),
            st.integers(0, 40),
        ),
        max_size=40,
    )
)
def test_any_arrangement_of_words_is_read_or_refused(placed):
    canvas = Canvas(None)
    for text, font, size, x, row in placed:
        canvas.setFont(font, size)
        canvas.drawString(x, 750 - 6 * row, text)
        if text == "1":
            canvas.rect(x, 750 - 6 * row, 200, row % 2 * 50)
    canvas.showPage()
    with contextlib.suppress(UnreadablePaper):
        document = read_pdf(canvas.getpdfdata(), None)
        assert all(p.text and p.page == 1 for section in document.sections for p in section.paragraphs)
