"""The records of arXiv, Europe PMC and Tavily as Papers."""

import csv
from urllib.parse import parse_qsl, urlsplit

import pytest
from lxml import etree

from litdeck.services.sources import europepmc_records, openalex_records, tavily
from litdeck.services.sources.arxiv_records import read_feed
from litdeck.services.sources.retractions import announces_withdrawal, marked_retracted
from litdeck.tests.shared_data import DATA, needs_shared
from litdeck.tests.standins.arxiv import ArxivStandIn, feed
from litdeck.tests.standins.europepmc import record_of
from litdeck.tests.standins.openalex import WEB_PAGE, Request, work

RECORDED = DATA / "arxiv"
RECORD = {
    "id": "77",
    "source": "MED",
    "pmid": "77",
    "pmcid": "PMC2",
    "doi": "10.1234/X",
    "title": "Ca&lt;sup&gt;2+&lt;/sup&gt; in owls.",
    "abstractText": "<h4>Background</h4>Owls hunt.<h4>Results:</h4>Most did (p<0.05).",
    "authorList": {
        "author": [{"firstName": "Jo", "lastName": "Doe"}, {"fullName": "van Roe AB"}, {"collectiveName": "Owl Group"}]
    },
    "pubYear": "2024",
    "journalInfo": {"journal": {"title": "Owl Letters"}},
    "isOpenAccess": "N",
    "fullTextUrlList": {
        "fullTextUrl": [
            {"availabilityCode": "S", "documentStyle": "pdf", "url": "https://example.org/closed"},
            {"availabilityCode": "F", "documentStyle": "pdf", "url": "https://example.org/free"},
        ]
    },
}


def stand_in_reply(**params):
    works = [work(1, "Testing", "An abstract.", doi="10.1234/a", retracted=True)]
    return ArxivStandIn(works).search(Request("/api/query", params, {}))


def shape(content):
    return {(node.getparent().tag, node.tag, *sorted(node.attrib)) for node in etree.XML(content).iterdescendants()}


@needs_shared
def test_every_recorded_arxiv_reply_is_read_whole():
    rows = list(csv.DictReader((RECORDED / "index.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) >= 20
    for row in rows:
        found = read_feed((RECORDED / row["file"]).read_bytes())
        if row["status"] == "400":
            reply = stand_in_reply(**dict(parse_qsl(urlsplit(row["url"]).query)))
            assert (reply.status, read_feed(reply.body)) == (400, found)
            assert (found.papers, found.error) == ([], "incorrect id format for abc")
        else:
            assert (len(found.papers), found.total) == (int(row["entries"]), int(row["total_results"]))
            assert all(paper.abstract and paper.authors and paper.year for paper in found.papers)
    (old,) = read_feed((RECORDED / "id_astro-ph_0601001.xml").read_bytes()).papers
    assert (old.id, old.arxiv_id) == ("arxiv-astro-ph-0601001", "astro-ph/0601001")


@needs_shared
def test_the_arxiv_stand_in_sends_only_what_arxiv_does():
    recorded = shape((RECORDED / "q_testing_s0_m100.xml").read_bytes())
    assert shape(stand_in_reply(search_query="all:testing").body) <= recorded


def test_what_is_no_plain_feed_is_refused(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    body = feed(["<entry><id>http://arxiv.org/abs/2401.00001</id><title>T @</title></entry>"], 1).body
    doctype = f'<!DOCTYPE feed [<!ENTITY x SYSTEM "{secret.as_uri()}">]><feed'.encode()
    assert len(read_feed(body).papers) == 1
    for content in (b"", WEB_PAGE, body[:-9], body.replace(b"@", b"&x;").replace(b"<feed", doctype)):
        assert read_feed(content) is None


def test_a_europe_pmc_record():
    paper = europepmc_records.paper_from(RECORD)
    assert (paper.title, paper.year, paper.venue) == ("Ca2+ in owls", 2024, "Owl Letters")
    assert paper.abstract == "Background: Owls hunt. Results: Most did (p<0.05)."
    assert paper.authors == ["Jo Doe", "A. B. van Roe", "Owl Group"]
    assert (paper.id, paper.doi, paper.pmid, paper.pmcid) == ("epmc-MED-77", "10.1234/x", "77", "PMC2")
    assert (paper.open_access, paper.pdf_urls, paper.retracted) == (True, ["https://example.org/free"], False)


@pytest.mark.parametrize("odd", [None, 7, "../x", [None], {"author": 1, "journal": [], "fullTextUrl": [3]}])
def test_odd_values_never_raise(odd):
    for name in RECORD:
        paper = europepmc_records.paper_from(RECORD | {name: odd})
        assert (paper is None) == (name in ("id", "source") or (name == "title" and not isinstance(odd, str)))
    assert tavily.paper_from({"url": odd}) is None
    assert tavily.paper_from({"url": "https://a.example/", "title": odd, "content": odd, "raw_content": odd}).title


def test_volume_issue_and_pages():
    record = work(1, "Owls", biblio={"volume": "12", "issue": "3", "first_page": "45", "last_page": "67"})
    for paper in (openalex_records.paper_from(record), europepmc_records.paper_from(record_of(record))):
        assert (paper.volume, paper.issue, paper.pages, paper.open_access) == ("12", "3", "45-67", False)


def test_a_web_result_that_is_a_paper_carries_its_id():
    links = ["https://arxiv.org/abs/2401.00001v2", "https://doi.org/10.1234/A", "https://pubmed.ncbi.nlm.nih.gov/77/"]
    first, second, third = (tavily.paper_from({"url": link}) for link in links)
    assert (first.arxiv_id, second.doi, third.pmid) == ("2401.00001", "10.1234/a", "77")


@pytest.mark.parametrize(
    ("title", "retracted"),
    [
        ("RETRACTED: Owls", True),
        ("RETRACTED ARTICLE: Owls", True),
        ("WITHDRAWN: Owls", True),
        ("Retraction Note to: Owls", True),
        ("Owls (Retracted article. See vol. 3)", True),
        ("[Retracted] Owls", True),
        ("Retracted papers are still cited", False),
        ("RETRACTED EARDRUMS IN CHILDREN", False),
        ("Retraction of the eyelid: a review", False),
        ("Withdrawn-depressed behaviour in children", False),
    ],
)
def test_titles_that_mark_a_retraction(title, retracted):
    assert marked_retracted(title) == retracted
    assert europepmc_records.paper_from(RECORD | {"title": title}).retracted == retracted


@pytest.mark.parametrize(
    ("abstract", "comment", "withdrawn"),
    [
        ("This paper has been withdrawn by the author.", "", True),
        ("Withdrawn due to an error.", "", True),
        ("Owls.", "12 pages; withdrawn", True),
        ("Owls.", "We need to withdraw the paper to mend Lemma 2", True),
        ("Owls.", "arXiv admin note: This submission has been withdrawn by arXiv administrators", True),
        ("Owls.", "This paper was withdrawn from NeurIPS", False),
        ("Owls.", "Replaces arXiv:2401.00001, which has been withdrawn", False),
        ("We count how often a paper is withdrawn, retracted or corrected.", "", False),
        ("Withdrawn water cools the plant.", "", False),
    ],
)
def test_arxiv_withdrawal_notices(abstract, comment, withdrawn):
    assert announces_withdrawal(abstract, comment) == withdrawn
