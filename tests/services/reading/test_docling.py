from importlib.util import find_spec

import pytest
from docling_core.types.doc import BoundingBox, DoclingDocument, ImageRef, ProvenanceItem, TableCell, TableData
from PIL import Image

from litdeck.services.reading.docling_mapping import from_docling
from litdeck.services.reading.models import UnreadablePaper
from litdeck.services.reading.reader import read_paper
from litdeck.tests.services.reading import papers


def on(page):
    return ProvenanceItem(page_no=page, bbox=BoundingBox(l=0, t=0, r=200, b=100), charspan=(0, 0))


def recognised():
    source = DoclingDocument(name="scan")
    source.add_text("page_header", "Invented Ecology (2021) doi:10.5555/own.7", prov=on(1), content_layer="furniture")
    source.add_heading(papers.TITLE, prov=on(1))
    source.add_text("text", "Ann Roe 1 , Bo Lee 2", prov=on(1))
    source.add_text("text", f"Abstract: {papers.ABSTRACT}", prov=on(1))
    source.add_heading("2.1 Traps", prov=on(1))
    source.add_text("text", "We emptied the traps", prov=on(1))
    source.add_text("footnote", "A note on the traps.", prov=on(1))
    source.add_text("text", "every morning.", prov=on(2))
    picture = ImageRef.from_pil(Image.new("RGB", (60, 30), "red"), dpi=72)
    source.add_picture(image=picture, caption=source.add_text("caption", "Fig. 1. Beetles.", prov=on(2)), prov=on(2))
    place = {"start_row_offset_idx": 0, "end_row_offset_idx": 1, "start_col_offset_idx": 0, "end_col_offset_idx": 1}
    data = TableData(num_rows=1, num_cols=1, table_cells=[TableCell(text="812", **place)])
    source.add_table(data, caption=source.add_text("caption", "Table 1. The catch.", prov=on(2)), prov=on(2))
    source.add_heading("References", prov=on(2))
    source.add_text("text", f"[1] {papers.REFERENCES[0]}", prov=on(2))
    return source


def test_a_scan_becomes_a_document(tmp_path):
    document = from_docling(recognised(), ["", ""], tmp_path)
    assert (document.title, document.authors) == (papers.TITLE, ["Ann Roe", "Bo Lee"])
    assert (document.year, document.doi, document.abstract) == (2021, "10.5555/own.7", papers.ABSTRACT)
    [paragraph] = document.sections[1].paragraphs
    assert paragraph.text == "We emptied the traps every morning."
    assert paragraph.page_at(paragraph.text.index("every")) == 2
    assert "every morning" in document.page_texts[1]
    assert "every morning" not in document.page_texts[0]
    assert (tmp_path / document.figures[0].image).is_file()
    assert (document.tables[0].rows, document.references) == ([["812"]], papers.REFERENCES[:1])


def test_a_text_layer_stays_what_quotes_are_checked_on():
    assert from_docling(recognised(), papers.PARAGRAPHS[:2], None).page_texts == papers.PARAGRAPHS[:2]


@pytest.mark.skipif(find_spec("docling") is not None, reason="the extra is installed")
def test_without_the_extra_the_way_to_install_it_is_named(tmp_path):
    with pytest.raises(UnreadablePaper, match=r"pip install 'litdeck\[docling\]'"):
        read_paper(papers.write_note(tmp_path / "a.pdf"), pdf_reader="docling")
