from litdeck.services.reading.docling_form import to_docling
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


def test_each_paragraph_is_a_docling_item_with_its_pages():
    items = [item for item in to_docling(DOCUMENT).texts if item.label == "text"]
    assert [item.text for item in items] == DOCUMENT.text.split("\n")
    found = [[(place.page_no, item.text[slice(*place.charspan)][:5]) for place in item.prov] for item in items]
    assert found == [[(1, "Hedge")], [(1, "Field")], [(1, "Beetl"), (2, "under")]]


def test_page_marks_never_cut_a_sentence():
    assert "They rest under stones by day. <!-- page 2 --> Few of them fly." in to_markdown(DOCUMENT)


def test_a_papers_text_stays_text():
    markdown = to_markdown(DOCUMENT)
    assert r"Hedges \<b>help\</b>." in markdown
    assert "| a\\|b | c |\n| --- | --- |\n| 1 |  |" in markdown
