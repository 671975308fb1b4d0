import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.sources.merging import duplicate_of, merge
from litdeck.services.sources.models import OWN_SOURCE, WEB_SOURCE, Paper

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


ROE = {"authors": ["Jo Roe", "Al Doe"], "year": 2020}
ABSTRACT = (
    "We followed twelve barn owls through three winters and recorded each strike with microphones buried beneath"
    " fresh snow. Success fell sharply once crust formed, although hovering birds partly made up for muffled sound."
)
OTHER_ABSTRACT = (
    "Farmers across northern counties answered questions about poison, nest boxes, grain stores and losses."
    " Most preferred predators, but few knew which grants exist or whom they might ask before building anything."
)


def joined(one, other):
    """Whether they are one study, which must not depend on their order."""
    forth, back = (
        duplicate_of(pair)
        for pair in ([paper("a", **one), paper("b", **other)], [paper("b", **other), paper("a", **one)])
    )
    assert forth == back
    return forth == [None, 0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (LONG, "How <i>barn owls</i> find voles under deep-snow."),
        (LONG, f"[{LONG}]. [Article in French]"),
        (LONG, f"RETRACTED: {LONG}"),
        (LONG, f"{LONG} (Retracted article. See vol. 3, pg. 12, 2021)"),
        (LONG, "How barn owls find volse under deep snow"),
        (LONG, f"{LONG}: a randomised field trial"),
        ("Behaviour of anaemic owls in randomised centres", "Behavior of anemic owls in randomized centers"),
        (
            "Modelling β-waves in Tromsø's naïve owls &amp; voles",
            "Modeling beta waves in Tromso’s naive owls and voles",
        ),
        (f"The {LONG}, part II", f"{LONG}. Part 2"),
    ],
)
def test_renderings_of_one_title_are_one_study(one, other):
    assert joined({"title": one, **ROE}, {"title": other, "authors": ["Roe J"], "year": 2021})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{LONG}: part I", f"{LONG}: part II"),
        (f"{LONG} in 2019", f"{LONG} in 2020"),
        (f"{LONG} (SNOW-3)", f"{LONG} (SNOW-4)"),
        (f"{LONG} with 1.5 kg", f"{LONG} with 15 kg"),
        (f"{LONG}: sight", f"{LONG}: hearing"),
        *((LONG, f"{LONG}: {rest}") for rest in ("study protocol", "Reply", "5-year follow-up", "Erratum", "part two")),
        *((LONG, f"{start} {LONG}") for start in ("Comment on", "Correction to:", "Re:", "Retraction:")),
        ("Microplastics in the pellets of barn owls", "Macroplastics in the pellets of barn owls"),
        ("Typical hunting flights of barn owls", "Atypical hunting flights of barn owls"),
        ("Vitamin A in the livers of wild barn owls", "Vitamin D in the livers of wild barn owls"),
        ("Hypothermia in nestlings of wild barn owls", "Hyperthermia in nestlings of wild barn owls"),
    ],
)
def test_kindred_works_of_the_same_authors_stay_apart(one, other):
    assert not joined({"title": one, **ROE}, {"title": other, **ROE})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"doi": "10.1/a"}, {"doi": "10.2/b"}),
        ({"doi": "10.1101/gr.1"}, {"doi": "10.2/b"}),
        ({"pmid": "1"}, {"pmid": "2"}),
        ({}, {"year": 2023}),
        ({"volume": "3"}, {"volume": "4", "year": 2021}),
        ({"abstract": ABSTRACT}, {"abstract": OTHER_ABSTRACT, "year": 2021}),
        (
            {"doi": "10.1/book"},
            {"doi": "10.1/book", "title": "Grain stores of northern counties", "authors": ["Li Wu"]},
        ),
    ],
)
def test_what_else_is_known_can_keep_records_apart(one, other):
    assert not joined({"title": LONG, **ROE, **one}, {"title": LONG, **ROE, **other})


@pytest.mark.parametrize(
    "doi", ["10.48550/arxiv.1801.00001", "10.1101/2018.01.02.3", "10.2139/ssrn.1", "10.21203/rs.3.rs-1/v1"]
)
@pytest.mark.parametrize("known_first", [True, False])
def test_a_preprint_is_cited_as_its_published_version(doi, known_first):
    preprint = paper(
        "pre",
        LONG,
        authors=["Jo Roe"],
        year=2018,
        doi=doi,
        venue="A server",
        volume="abs/1",
        pdf_urls=["x"],
        open_access=True,
    )
    published = paper("pub", f"{LONG}: a trial", doi="10.1/a", venue="Owls", pages="1-9", open_access=False, **ROE)
    (kept,) = (merge([preprint], [published]) if known_first else merge([], [preprint, published])).papers
    gained = {"id": "pre" if known_first else "pub", "pdf_urls": ["x"], "open_access": True}
    assert kept == published.model_copy(update=gained)


def test_a_preprint_joins_under_a_new_title_only_with_its_abstract():
    preprint = {"title": LONG, "arxiv_id": "2001.00001", "abstract": ABSTRACT, **ROE}
    published = {"title": "Snow crust hides voles from barn owls", "doi": "10.1/a", **ROE}
    assert joined(preprint, published | {"abstract": f"Background: {ABSTRACT}"})
    assert not joined(preprint, published | {"abstract": OTHER_ABSTRACT})


def test_a_bare_record_does_not_tie_two_studies_together():
    journals = [paper(name, LONG, doi=f"10.1/{name}", **ROE) for name in "ab"]
    assert duplicate_of([paper("bare", LONG), *journals]) == [None, 0, None]
    subtitled = [paper(name, f"{LONG}: {name}", **ROE) for name in ("sight", "hearing")]
    assert duplicate_of([paper("bare", LONG, **ROE), *subtitled]) == [None, None, None]


def test_a_web_page_never_displaces_a_record():
    page = paper("page", "Blog", WEB_SOURCE, url="https://arxiv.org/abs/2001.00001", abstract="Cookies", file="p.md")
    record = paper("W1", LONG, arxiv_id="2001.00001", **ROE)
    assert merge([], [page, record]).papers == merge([record], [page]).papers == [record]
    assert merge([page], [record]).papers == [record.model_copy(update={"id": "page"})]


def test_records_of_one_title_are_not_all_compared_with_each_other(monkeypatch):
    compared = []
    monkeypatch.setattr("litdeck.services.sources.studies.one_study", lambda *pair, **_: compared.append(pair))
    duplicate_of([paper(str(n), "Editorial", **ROE) for n in range(500)])
    assert 500 < len(compared) < 500 * 25


@given(st.lists(FIELDS, max_size=8))
def test_duplicates_point_at_a_first_record_and_agree_with_merging(records):
    papers = [paper(str(n), **fields) for n, fields in enumerate(records)]
    firsts = duplicate_of(papers)
    assert all(first is None or (first < n and firsts[first] is None) for n, first in enumerate(firsts))
    assert firsts.count(None) == len(merge([], papers).papers)
    for first in range(len(papers)):
        assert len({p.doi for n, p in enumerate(papers) if first in (n, firsts[n]) and p.doi}) <= 1
