import pytest

from litdeck.services.checking.pages import quote_is_in
from litdeck.services.reading.models import Document, Paragraph, Section

PAGES = [
    "Mulch did not raise the yield of the\r\nnorthern plots by 2.5% or by −3 kg. The eﬀect was insig\x02nificant in 25 "
    "of the plots.\r\nShade cloth lowered the soil temperature\r\n1 A footnote.\r\n",
    "Journal of Gardens 2\r\nin every season that we measured. Costs were low everywhere.",
]
ACROSS = "Shade cloth lowered the soil temperature in every season that we measured."


def read_as(text, pages=PAGES):
    return Document(page_texts=pages, sections=[Section(heading="", paragraphs=[Paragraph(text=text)])])


@pytest.mark.parametrize(
    "quote",
    [
        "Mulch did not raise the yield of the northern plots by 2.5% or by -3 kg.",
        "The effect was insignificant",
        ACROSS,
    ],
)
def test_a_quote_is_found_on_the_page_where_it_starts(quote):
    assert [page for page in (None, 0, 1, 2, 3) if quote_is_in(read_as(ACROSS), quote, page)] == [1]


@pytest.mark.parametrize(
    "quote",
    [
        "the northern plots by 25% or by −3 kg",
        "the northern plots by 2.5% or by 3 kg",
        "5 of the plots.",
        "significant in 25 of the plots",
        "Mulch did not raise the yield of the in every season that we measured.",
        "Mulch",
    ],
)
def test_changed_and_stitched_quotes_are_not(quote):
    assert not quote_is_in(read_as(ACROSS), quote, 1)


def test_the_reader_alone_is_no_witness():
    misread = "Shade cloth lowered the yield of the northern plots"
    assert not quote_is_in(read_as(misread), misread, 1)


def test_without_pages_the_text_is_searched():
    document = read_as(ACROSS, pages=[])
    assert quote_is_in(document, ACROSS, None)
    assert not quote_is_in(document, ACROSS, 1)
    assert not quote_is_in(document, ACROSS.replace("every", "no"), None)
