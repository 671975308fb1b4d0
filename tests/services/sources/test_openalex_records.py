import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.sources.openalex_records import paper_from, plain_text
from litdeck.tests.standins.openalex import work


def test_a_record_becomes_a_paper():
    record = work(7, "On <i>owls</i>", "Owls eat. Owls sleep.", ["Roe, Jo", "Al Doe, Jr."], references=["W2"])
    record["ids"] |= {"doi": "https://doi.org/10.1234/AB", "pmid": "https://pubmed.example/12", "pmcid": "PMC34"}
    paper = paper_from(record)
    assert (paper.id, paper.title, paper.abstract) == ("W7", "On owls", "Owls eat. Owls sleep.")
    assert (paper.doi, paper.pmid, paper.pmcid) == ("10.1234/ab", "12", "PMC34")
    assert (paper.authors, paper.referenced_works, paper.retracted) == (["Jo Roe", "Al Doe, Jr."], ["W2"], False)


@pytest.mark.parametrize("flag", ["retracted", "pulled"])
def test_either_flag_marks_a_retraction(flag):
    assert paper_from(work(1, "Owls", **{flag: True})).retracted


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("CO<sub>2</sub> &amp;amp; &lt;i&gt;owls&lt;/i&gt;", "CO2 & owls"),
        ('<h4>Aim</h4><jats:p id="a">To\x00 see\x1b</jats:p>', "Aim To see"),
        ("10<sup>-5</sup> of them", "10⁻⁵ of them"),
        ("p<0.05, a<b and c>d, R&D&notes", "p<0.05, a<b and c>d, R&D&notes"),
    ],
)
def test_markup_goes_and_meaning_stays(raw, plain):
    assert plain_text(raw) == plain


def test_pdf_links_come_best_first_and_once():
    links = ["https://a.example/1.pdf", "http://a.example/1.pdf", "file:///x", "https://b.example/2"]
    record = work(1, "Owls", pdf_urls=links, doi="10.48550/arXiv.2401.01234")
    record["open_access"]["oa_url"] = "https://c.example/page"
    assert paper_from(record).pdf_urls == [
        "https://a.example/1.pdf",
        "https://b.example/2",
        "https://arxiv.org/pdf/2401.01234",
        "https://c.example/page",
    ]


def test_an_arxiv_landing_page_gives_a_pdf_link():
    paper = paper_from(work(1, "Owls", locations=[{"landing_page_url": "http://arxiv.org/abs/q-bio/0601001v2"}]))
    assert (paper.arxiv_id, paper.pdf_urls) == ("q-bio/0601001", ["https://arxiv.org/pdf/q-bio/0601001"])


KEYS = st.sampled_from(["author", "display_name", "pdf_url", "source", "oa_url", "pmid", "doi"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(VALUES)
def test_no_odd_value_loses_the_paper(value):
    for field in work(1, "Owls").keys() - {"id"}:
        assert '"id":"W1"' in paper_from(work(1, "Owls") | {field: value}).model_dump_json()
