import pytest

from litdeck.config import Settings
from litdeck.services.reading.models import Document
from litdeck.services.sources.confirming import Allowance, confirm
from litdeck.services.sources.http import open_session
from litdeck.services.sources.openalex import OpenAlex
from litdeck.tests.standins.openalex import OpenAlexStandIn, work

TITLE = "How barn owls find voles under deep snow, part 1"
WORKS = [work(1, TITLE, authors=["Jo Roe"], doi="10.1234/owl", retracted=True), work(2, "Kestrels", doi="10.1234/k")]


@pytest.mark.parametrize(
    ("read", "allowed", "expected"),
    [
        ({"doi": "10.1234/OWL"}, 1, (True, False, 0)),
        ({"doi": "10.1234/k"}, 1, (True, True, 1)),
        ({"doi": "10.1234/unlisted", "authors": ["Al Poe"]}, 1, (False, False, 1)),
        ({"title": TITLE.removesuffix(" 1")}, 1, (False, False, 1)),
        ({}, 0, (False, False, 0)),
    ],
)
async def test_only_the_papers_own_record_confirms_it(read, allowed, expected):
    document = Document(**{"title": TITLE, "authors": ["J. Roe"]} | read)
    with OpenAlexStandIn(WORKS) as server:
        async with open_session() as session:
            found = await confirm(document, OpenAlex(session, Settings(openalex_url=server.url)), Allowance(allowed))
    assert (found.record is not None, found.wrong_doi, len(server.searches)) == expected
    assert found.record is None or (found.record.id, found.record.retracted) == ("W1", True)
