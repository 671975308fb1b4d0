"""What the gates make of what a browser sends, and of records from outside."""

import pytest

from litdeck.tests.reviewing import sample
from litdeck.ui.app.gates.answering import answer
from litdeck.ui.app.gates.screens import screen_of
from litdeck.ui.app.studio import Studio

MARKUP = '"><script>alert(1)</script>'


@pytest.fixture
async def studio(bench):
    """With a run that waits at the papers gate."""
    bench.start()
    await bench.screened()
    with Studio(bench.settings) as opened:
        yield opened


def test_what_is_malformed_stale_or_not_uploaded_is_refused_in_words(studio, bench):
    desk, name = studio.desk_of(None), bench.path.name
    sound = {"ticket": "t", "run": name, "gate": "papers", "turn": 0, "again": True}
    for fault, said in [
        ({"edits": [{"type": "erase"}]}, "could not be read"),
        ({"files": [{"id": "a", "name": "a", "file": "run.json"}]}, "could not be read"),
        ({"turn": 1}, "another tab"),
        ({"gate": "outline"}, "another tab"),
        ({"run": "missing"}, "no such review"),
        ({"uploads": [str(sample("drought"))]}, "that you have uploaded"),
    ]:
        reply = answer(desk, studio.uploads, sound | fault)
        assert (reply.ticket, said in reply.error) == ("t", True), reply.error
    assert "could not be read" in answer(desk, studio.uploads, None).error
    assert bench.folder.decisions.load() == []


def test_a_record_stays_text_and_only_a_web_address_is_linked(studio, bench):
    ledger = bench.folder.ledger.load()
    first, second = (candidate.paper for candidate in ledger.candidates)
    first.title = first.abstract = first.venue = MARKUP
    first.authors, first.doi, first.url = [MARKUP], None, "javascript:alert(1)"
    second.doi, second.url = None, "https://example.org/paper"
    bench.folder.ledger.save(ledger)

    html = screen_of(studio.desk_of(None), bench.path.name).html

    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "javascript:" not in html
    assert 'href="https://example.org/paper"' in html
