import csv
from io import StringIO

import pytest
import rispy
from pybtex.database import parse_string

from litdeck.services.writing.blocks import Citation, Reference, lines_of, plain
from litdeck.services.writing.comparison import comparison_csv
from litdeck.services.writing.exchange import to_bibtex, to_ris
from litdeck.services.writing.records import csl_item
from litdeck.services.writing.report import report_of
from litdeck.tests.services.writing.reviews import paper, review

WEB = {"source": "web", "url": "https://example.org/trees", "venue": "example.org"}


def with_first(**changes):
    first, *rest = review().papers
    return review(papers=[first.model_copy(update=changes), *rest])


def reference(given, key="ash"):
    return next(plain(it.line) for it in report_of(given) if isinstance(it, Reference) and it.paper == key)


@pytest.mark.parametrize(("changes", "mark"), [(WEB, "not peer reviewed"), ({"retracted": True}, "retracted")])
def test_each_citation_of_such_a_paper_is_marked_and_no_other(changes, mark):
    given = with_first(**changes)
    spans = [span for block in report_of(given) for line in lines_of(block) for span in line]
    assert {(it.claim.paper == "ash", it.label.count(mark)) for it in spans if isinstance(it, Citation)} == {
        (True, 1),
        (False, 0),
    }
    assert reference(given).endswith(f"({mark})")
    rows = csv.DictReader(StringIO(comparison_csv(given).decode("utf-8-sig")))
    assert [row["Notes"] for row in rows] == [mark, "", ""]


def test_a_web_page_is_a_webpage_with_its_address():
    given = with_first(**WEB)
    assert csl_item(given.papers[0])["type"] == "webpage"
    assert WEB["url"] in reference(given)
    record = rispy.loads(to_ris(given))[0]
    assert (record["type_of_reference"], record["urls"]) == ("ELEC", [WEB["url"]])
    assert record["notes"] == ["Not peer reviewed."]


@pytest.mark.parametrize(("pages", "shown"), [("45-67", "45–67"), ("e1234", "e1234"), ("S1–S9", "S1–S9")])
def test_references_give_volume_issue_and_pages(pages, shown):
    given = review(papers=[paper("ash", venue="Heat", volume="12", issue="3", pages=pages)], claims=[])
    assert f"Heat, 12(3), {shown}." in reference(given)
    [entry] = parse_string(to_bibtex(given), "bibtex").entries.values()
    assert [entry.fields[name] for name in ("volume", "number", "pages")] == ["12", "3", shown.replace("–", "--")]
    assert rispy.loads(to_ris(given))[0]["start_page"] == shown.split("–")[0]
