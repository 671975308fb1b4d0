import csv
import io

import pytest
import rispy
from pybtex.database import parse_string

from litdeck.services.errors import BadInput
from litdeck.services.writing.blocks import Link, Reference, plain
from litdeck.services.writing.comparison import comparison_csv
from litdeck.services.writing.exchange import to_bibtex, to_ris
from litdeck.services.writing.names import Name, name_of
from litdeck.services.writing.report import report_of, write_report
from litdeck.services.writing.styles import check_style, open_style
from litdeck.tests.services.writing.reviews import claim, paper, review

PREPRINT = paper(
    "ash",
    2015,
    title="Deep RL at 5% of $1 & a_b {c",
    authors=["Hado van Hasselt", "Wen-tau Yih", "Food and Drug Administration", "Martin Oğuz Jr."],
    arxiv_id="1509.06461",
)
ARTICLE = paper("beech", 2019, authors=["Jihye Shin"], venue="Heat & Light", doi="10.1234/a_b", retracted=True)
CSL = '<style xmlns="http://purl.org/net/xbiblio/csl" version="1.0" class="in-text">{}</style>'
PARENT = '<info><title>Mine</title><link rel="independent-parent" href="http://example.org/styles/{}"/></info>'


def listed(style, *papers):
    blocks = report_of(review(papers=list(papers), claims=[]), open_style(style))
    return [block for block in blocks if isinstance(block, Reference)]


@pytest.mark.parametrize(
    ("author", "name"),
    [
        ("Jan van der Berg", Name("Berg", "Jan", "van der")),
        ("van der Berg, Jan", Name("Berg", "Jan", "van der")),
        ("Martin King, Jr.", Name("King", "Martin", suffix="Jr.")),
        ("Di Wu", Name("Wu", "Di")),
        ("Ann De Vries", Name("De Vries", "Ann")),
        ("World Health Organization", Name("World Health Organization")),
        ("李明", Name("李明")),
    ],
)
def test_names_are_split(author, name):
    assert name_of(author) == name


def test_apa_is_the_default():
    article, preprint = listed(None, PREPRINT, ARTICLE)
    assert plain(article.line) == "Shin, J. (2019). On beech. Heat & Light. https://doi.org/10.1234/a_b (retracted)"
    assert Link("https://doi.org/10.1234/a_b") in article.line
    assert plain(preprint.line).startswith("van Hasselt, H., Yih, W.-T., Food and Drug Administration, & Oğuz, M., Jr.")


def test_a_style_that_wants_given_names_gets_them_and_an_article_is_no_preprint():
    assert plain(listed("mla", ARTICLE)[0].line).startswith("Shin, Jihye.")
    assert "Preprint" not in plain(listed("harvard", ARTICLE)[0].line)


@pytest.mark.parametrize("style", ["ieee", "Vancouver", "nature-communications"])
def test_numbers_follow_the_first_citation_and_stand_beside_author_and_year(style):
    text = write_report(review(themes=review().themes[::-1]), open_style(style))
    assert "(Author B, 2019 \\[2], p. 2)" in text
    entries = text.split("## References\n\n")[1].split("\n\n")
    assert [entry[:13] for entry in entries] == [f"\\[{n}] Author {name}" for n, name in enumerate("ABCQ", 1)]


@pytest.mark.parametrize("style", ["apa", "elsevier-harvard"])
def test_papers_of_one_author_and_year_get_the_letters_that_cite_them(style):
    first, second = listed(style, paper("ash"), paper("alder"))
    assert (first.paper, second.paper) == ("alder", "ash")
    assert "2020a" in plain(first.line)
    assert "2020b" in plain(second.line)


@pytest.mark.parametrize("style", ["apa", "ieee"])
def test_odd_records_still_get_one_entry_each(style):
    odd = [paper("a", None, authors=[]), paper("b", authors=["", ",", "-", "x -y Z"]), paper("c", -5, venue="\x00\x01")]
    entries = {entry.paper: plain(entry.line) for entry in listed(style, *odd)}
    assert [entries[key].count(f"On {key}") for key in "abc"] == [1, 1, 1]


def test_an_unknown_style_gets_near_matches():
    with pytest.raises(BadInput, match="Did you mean vancouver"):
        check_style("vancuver")


def test_a_dependent_style_file_is_found_beside_the_run(tmp_path):
    (tmp_path / "mine.csl").write_text(CSL.format(PARENT.format("ieee")), encoding="utf-8-sig")
    style = open_style("mine.csl", tmp_path)
    assert (style.title, style.numeric) == ("Mine", True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("", "not a CSL style"),
        ("<html><body>apa</body></html>", "not a CSL style"),
        (CSL.format(PARENT.format("unheard-of")), "only points to"),
        (CSL.format("<citation/>"), "no reference list"),
        (CSL.format('<bibliography><layout><text macro="none"/></layout></bibliography>'), "cannot set"),
    ],
)
def test_a_bad_style_file_is_refused_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "mine.csl").write_text(content)
    with pytest.raises(BadInput, match=cause):
        check_style(str(tmp_path / "mine.csl"))


def test_bibtex_reads_back():
    twin = ARTICLE.model_copy(update={"id": "twin"})
    entries = parse_string(
        to_bibtex(review(papers=[PREPRINT, ARTICLE, twin, paper("x", authors=[])])), "bibtex"
    ).entries
    assert len(entries) == 4
    preprint, article = entries["hasselt2015deep"], entries["shin2019beech"]
    assert preprint.fields["title"] == r"Deep {RL} at 5\% of \$1 \& a\_b \textbraceleft{}c"
    assert (preprint.type, preprint.fields["eprint"]) == ("misc", "1509.06461")
    assert [(one.prelast_names, one.last_names, one.lineage_names) for one in preprint.persons["author"]] == [
        (["van"], ["Hasselt"], []),
        ([], ["Yih"], []),
        ([], ["{Food and Drug Administration}"], []),
        ([], ["Oğuz"], ["Jr."]),
    ]
    assert [article.fields[name] for name in ("journal", "doi", "note")] == [
        r"Heat \& Light",
        ARTICLE.doi,
        "Retracted.",
    ]


def test_ris_reads_back():
    broken = ARTICLE.model_copy(update={"abstract": "One.\nER  - \nTY  - BOOK"})
    text = to_ris(review(papers=[PREPRINT, broken]))
    assert text.startswith("TY  - JOUR\r\n")
    article, preprint = rispy.loads(text)
    assert (article["secondary_title"], article["doi"], article["year"]) == ("Heat & Light", ARTICLE.doi, "2019")
    assert (preprint["title"], preprint["type_of_work"]) == (PREPRINT.title, "Preprint")
    assert preprint["authors"] == [
        "van Hasselt, Hado",
        "Yih, Wen-tau",
        "Food and Drug Administration,",
        "Oğuz, Martin, Jr.",
    ]


def test_the_spreadsheet_holds_no_formula():
    papers = [paper("ash", title=" =1+1;=2", authors=["@A"], retracted=True)]
    content = comparison_csv(review(papers=papers, claims=[claim("ash", "finding", '-2 °C, "cool"')]))
    assert content.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["Title"], row["Authors"], row["Main result"]) == ("'=1+1; =2", "'@A", '\'-2 °C, "cool"')
    assert (row["Main result: where"], row["Design"], row["Notes"]) == ("p. 2", "not found", "retracted")
