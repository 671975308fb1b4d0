import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.sources.merging import merge
from litdeck.services.sources.models import OWN_SOURCE, Paper

LONG = "How barn owls find voles under deep snow"


def paper(id, title=None, source="openalex", **fields):
    return Paper(id=id, title=title or f"Title {id}", source=source, **fields)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"doi": "10.1/A"}, {"doi": "10.1/a"}),
        ({"openalex_id": "W1"}, {"openalex_id": "W1"}),
        ({"pmid": "1"}, {"pmid": "1"}),
        ({"arxiv_id": "2401.01234v2"}, {"doi": "10.48550/arxiv.2401.01234"}),
        ({"title": LONG, "authors": ["A Doe", "Jo Müller"]}, {"title": LONG.upper() + ".", "authors": ["Muller J"]}),
        ({"title": LONG}, {"title": LONG, "authors": ["Jo Roe"]}),
        ({"title": LONG, "authors": ["Jo Roe"]}, {"title": LONG}),
        ({"title": "Owls", "authors": ["Jo Roe"]}, {"title": "Owls", "authors": ["Roe, J."]}),
    ],
)
def test_one_study_is_kept_once(one, other):
    merged = merge([paper("a", **one)], [paper("b", **other)])
    assert ([kept.id for kept in merged.papers], merged.duplicates) == (["a"], 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": LONG, "authors": ["Jo Roe"]}, {"title": LONG, "authors": ["Jo Doe"]}),
        ({"title": LONG, "authors": ["Jo Roe"]}, {"title": LONG + " II", "authors": ["Jo Roe"]}),
        ({"title": "OwlNet", "authors": ["Jo Roe"]}, {"title": "OwlNet++", "authors": ["Jo Roe"]}),
        ({"title": "Owls"}, {"title": "Owls"}),
        (
            {"title": "Editorial", "authors": ["Jo Roe"], "doi": "10.1/a"},
            {"title": "Editorial", "authors": ["Jo Roe"], "doi": "10.1/b"},
        ),
    ],
)
def test_like_titles_stay_apart(one, other):
    assert merge([paper("a", **one)], [paper("b", **other)]).duplicates == 0


def test_an_own_paper_takes_the_record_and_keeps_its_file():
    own = paper("mine", "scan 3", OWN_SOURCE, doi="10.1/a", year=1999, file="papers/mine.pdf", abstract="Read.")
    record = paper("W1", LONG, doi="10.1/a", year=2020, authors=["Jo Roe"], retracted=True)
    (kept,) = merge([own], [record]).papers
    assert (kept.id, kept.own, kept.file, kept.abstract) == ("mine", True, "papers/mine.pdf", "Read.")
    assert (kept.title, kept.year, kept.authors, kept.retracted) == (LONG, 2020, ["Jo Roe"], True)
    assert own.title == "scan 3"


def test_a_known_record_only_gains():
    known = paper("W1", doi="10.1/a", cited_by=0, pdf_urls=["x"], relevance_score=0.7)
    (kept,) = merge([known], [paper("W2", doi="10.1/a", cited_by=9, year=2020, pdf_urls=["y", "x"])]).papers
    assert kept == known.model_copy(update={"year": 2020, "pdf_urls": ["x", "y"]})


def test_a_record_with_both_identifiers_joins_a_preprint_to_its_published_version():
    new = [paper("a", arxiv_id="2401.01234"), paper("b", doi="10.1/a"), paper("c", doi="10.1/a", arxiv_id="2401.01234")]
    assert [(kept.id, kept.arxiv_id) for kept in merge([], new).papers] == [("b", "2401.01234")]


FIELDS = st.fixed_dictionaries(
    {
        "title": st.sampled_from([LONG, "Owls", "Voles"]),
        "doi": st.sampled_from([None, "10.1/a", "10.1/b"]),
        "authors": st.lists(st.sampled_from(["Jo Roe", "Al Doe"]), max_size=2),
    }
)


@given(st.lists(FIELDS, max_size=4), st.lists(FIELDS, max_size=6))
def test_known_papers_always_stay_in_their_order(known, new):
    known = [paper(f"k{n}", **fields) for n, fields in enumerate(known)]
    merged = merge(known, [paper(f"n{n}", **fields) for n, fields in enumerate(new)])
    assert [kept.id for kept in merged.papers[: len(known)]] == [kept.id for kept in known]
    dois = [kept.doi for kept in merged.papers[len(known) :] if kept.doi]
    assert len(dois) == len(set(dois) - {kept.doi for kept in known})
