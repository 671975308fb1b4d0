from litdeck.services.reading.docling_form import text_origins, to_docling
from litdeck.services.reading.markdown import to_markdown
from litdeck.services.reading.models import Document, Paragraph, Section, Table

TEXT = "Beetles walk at night. They rest under stones by day. Few of them fly."
DOCUMENT = Document(
    title="Beetles",
    sections=[
        Section(heading="Abstract", paragraphs=[Paragraph(text="Hedges <b>help</b>.", page=1)]),
        Section(heading="", paragraphs=[Paragraph(text="Fields are bare.", page=1)]),
        Section(
            heading="Habits", level=2, paragraphs=[Paragraph(text=TEXT, page=1, page_breaks=[TEXT.index("under")])]
        ),
    ],
    tables=[Table(label="Table 1", caption="Table 1. Catch", rows=[["a|b", "c"], ["1"]])],
    page_texts=["", ""],
)


def test_each_docling_item_maps_back_to_its_paragraph():
    items = to_docling(DOCUMENT).texts
    found = []
    for item, origin in zip(items, text_origins(DOCUMENT), strict=True):
        if origin.paragraph is not None:
            assert item.text == DOCUMENT.sections[origin.section].paragraphs[origin.paragraph].text
            found.append([(place.page_no, item.text[slice(*place.charspan)][:5]) for place in item.prov])
    assert found == [[(1, "Hedge")], [(1, "Field")], [(1, "Beetl"), (2, "under")]]


def test_page_marks_never_cut_a_sentence():
    assert "They rest under stones by day. <!-- page 2 --> Few of them fly." in to_markdown(DOCUMENT)


def test_a_papers_text_stays_text():
    markdown = to_markdown(DOCUMENT)
    assert r"Hedges \<b>help\</b>." in markdown
    assert "| a\\|b | c |\n| --- | --- |\n| 1 |  |" in markdown
