"""Changing a run at the papers and findings gates."""

import contextlib

import pytest

from litdeck.agents.member import Member
from litdeck.agents.reopening import reopen
from litdeck.services.errors import LitdeckError, WaitingAtGate
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.models import Decision
from litdeck.services.steering.additions import hand_in
from litdeck.services.steering.views import findings_at_gate, papers_at_gate
from litdeck.services.text import squeezed
from litdeck.tests.reviewing import ScriptedUser, sample, sample_work, slide_texts, traced
from litdeck.tests.standins.openalex import OpenAlexStandIn


class Steerer(ScriptedUser):
    """Follows a generator that yields each gate it expects with its changes, and reads the folder in between."""

    def __init__(self, script):
        super().__init__()
        self.script = script

    async def decide(self, gate, folder):
        expected, changes = next(self.script, (None, None))
        if expected is None:
            raise WaitingAtGate("later")
        assert gate == expected
        return Decision(gate=gate, **changes)


async def steer(bench, script):
    user = Steerer(script)
    with contextlib.suppress(WaitingAtGate):
        await bench.resume(user)
    assert next(script, None) is None
    return bench.folder


def rows(folder):
    return {row.claim.id: row for theme in findings_at_gate(folder).themes for row in theme.claims}


def chosen(folder):
    return {row.paper.id for row in papers_at_gate(folder).papers if row.chosen}


def replied(folder, *phrases):
    replies = " ".join(folder.steering.load().replies)
    assert [phrase for phrase in phrases if phrase not in replies] == [], replies


@pytest.fixture
def openalex(bench):
    """It knows one paper until a test adds more."""
    with OpenAlexStandIn() as stand_in:
        sample_work(stand_in, 1, "sensor_network", doi="10.1000/one")
        bench.set(openalex_url=stand_in.url, max_papers=3)
        bench.edit_plan("verifier", "most_rounds(3).", "most_rounds(1).")
        yield stand_in


def start_online(bench, **request):
    bench.start("What is the effect of trees on temperature?", (), offline=False, sources=["openalex"], **request)


async def test_offline_steering_adds_up_and_shows_in_the_result(bench, tmp_path):
    bench.start(unasked=["outline"])
    (tmp_path / "broken.pdf").write_text("<html>Sign in</html>")
    seen = {}

    def script():
        yield "papers", {"drop": ["sensor_network", "night_traverses", "nobody"], "search": "shade", "add": ["10.1/x"]}
        replied(bench.folder, "leave no paper", "could not be found", "cannot search", "cannot look up")
        files = hand_in(bench.folder, [sample("drought"), tmp_path / "broken.pdf"], bench.settings)
        yield "papers", {"drop": ["night_traverses"], "files": files}
        replied(bench.folder, "Dropped 1 paper", "Added “Drought", "broken.pdf could not be read")
        assert chosen(bench.folder) == {"sensor_network", "drought"}
        yield "papers", {}
        first = rows(bench.folder)
        yield "findings", {"drop": list(first)}
        replied(bench.folder, "leave no claim")
        findings = [row for row in first.values() if row.claim.kind == "finding"]
        swapped = next(row for row in reversed(findings) if row.alternatives)
        edited = next(row.claim for row in first.values() if row.claim.text != row.claim.quote and row is not swapped)
        dropped, restored = [row.claim for row in findings if row is not swapped and row.claim != edited][:2]
        seen.update(dropped=dropped, other=swapped.alternatives[0], wording=edited.quote)
        yield (
            "findings",
            {"drop": [swapped.claim.id, dropped.id, restored.id], "keep": [seen["other"].id], "again": True},
        )
        yield "findings", {"keep": [restored.id], "wordings": {edited.id: seen["wording"], restored.id: "It is 99%."}}
        replied(bench.folder, "passed the check", "“It is 99%.” was not taken")
        now = rows(bench.folder)
        assert (now[edited.id].edited, now[restored.id].claim, now[restored.id].kept) == (True, restored, True)
        assert swapped.claim in now[seen["other"].id].alternatives
        yield "findings", {}

    folder = await steer(bench, script())

    assert folder.manifest.load().state == "done"
    texts = [claim.text for claim in folder.claims.load()]
    assert {seen["wording"], seen["other"].text} <= set(texts)
    assert not {seen["dropped"].text, "It is 99%."} & set(texts)
    assert squeezed(seen["wording"]) in squeezed(folder.report.read_text())
    assert squeezed(seen["dropped"].text) not in squeezed(folder.report.read_text() + "".join(slide_texts(folder)))
    assert "worded by a language model" not in folder.report.read_text() + "".join(slide_texts(folder))
    assert len(folder.decisions.load()) == 7
    beliefs = [(line.agent, line.change) for line in traced(folder, "belief") if line.belief == "awaiting(papers)"]
    assert beliefs == [("Verifier", "added"), ("Verifier", "removed")] * 3


async def test_searching_again_keeps_decisions_and_reads_only_what_is_new(bench, openalex):
    sample_work(openalex, 2, "satellite_survey", pdf_urls=[])
    sample_work(openalex, 3, "spacing_simulation")
    start_online(bench)

    def script():
        sample_work(openalex, 4, "drought")
        sample_work(openalex, 5, "vocabulary", doi="10.1000/five")
        yield "papers", {"drop": ["W3"], "search": "drought and street trees", "add": ["10.1000/five", "10.1/no", "eh"]}
        replied(bench.folder, "brought 1 new paper", "Added “Short daily", "Not found: 10.1/no", "“eh” is no DOI")
        assert chosen(bench.folder) == {"W1", "W2", "W4", "W5"}
        yield "papers", {"drop": ["W5"]}
        dropped = next(row.claim for row in rows(bench.folder).values() if row.paper.id == "W1")
        drafted = bench.folder.draft("W1").path.stat().st_mtime_ns
        yield "findings", {"drop": [dropped.id], "search": "drought and street trees"}
        replied(bench.folder, "searched for already")
        sample_work(openalex, 6, "night_traverses")
        files = hand_in(bench.folder, [sample("satellite_survey")], bench.settings)
        yield "findings", {"search": "bicycle traverses", "files": files}
        replied(bench.folder, "1 paper joined", "will be read from your file")
        yield "papers", {}
        now = rows(bench.folder)
        assert {row.paper.id for row in now.values()} == {"W1", "W2", "W4", "W6"}
        assert not now[dropped.id].kept
        assert all(row.claim.page for row in now.values())
        assert any(row.claim.about == "W1" for row in now.values() if row.paper.id == "W6")
        assert bench.folder.draft("W1").path.stat().st_mtime_ns == drafted
        yield "findings", {"files": files}
        yield "papers", {"drop": ["W1"]}
        assert not [row for row in rows(bench.folder).values() if "W1" in (row.paper.id, row.claim.about)]

    folder = await steer(bench, script())
    assert folder.manifest.load().gate == "findings"


async def test_a_stop_at_each_step_of_the_way_back_loses_and_doubles_nothing(bench, openalex, monkeypatch):
    start_online(bench, unasked=["papers"])
    await steer(bench, iter([]))
    sample_work(openalex, 2, "drought")
    sample_work(openalex, 3, "night_traverses", doi="10.1000/three")
    files = hand_in(bench.folder, [sample("shade_simulation")], bench.settings)
    script = iter([("findings", {"search": "drought", "add": ["10.1000/three"], "files": files, "again": True})])
    stops, tell = ["changed", "take_in", "own_read", "admit", "acquire"], Member.tell

    def stop_before_telling(self, role, body):
        if stops and body.type == stops[0]:
            raise LitdeckError(stops.pop(0))
        tell(self, role, body)

    monkeypatch.setattr(Member, "tell", stop_before_telling)
    for stop in list(stops):
        with pytest.raises(LitdeckError, match=stop):
            await bench.resume(Steerer(script))
    folder = await steer(bench, script)

    assert {row.paper.id for row in rows(folder).values()} == {"W1", "W2", "W3", "shade_simulation"}
    assert (len(folder.decisions.load()), len(folder.manifest.load().inputs)) == (1, 1)
    assert folder.ledger.load().found == sum(search.retrieved for search in folder.searches.load())
    assert len(findings_at_gate(folder).replies) == 4


async def test_a_finished_run_of_the_older_form_takes_in_a_paper(bench):
    bench.start(papers=["sensor_network"])
    script = [("papers", {}), ("findings", {"drop": ["sensor_network-1"]}), ("outline", {"drop": ["2"]})]
    folder = await steer(bench, iter(script))
    folder.steering.discard()
    folder = RunFolder(folder.path)

    reopen(folder, "papers", Decision(gate="papers", files=hand_in(folder, [sample("drought")], bench.settings)))
    folder = await bench.resume()

    assert {claim.paper for claim in folder.claims.load()} == {"sensor_network", "drought"}
    assert "sensor_network-1" not in [claim.id for claim in folder.claims.load()]
    assert len(slide_texts(folder)) == len(folder.proposed_outline.load().slides) - 1
    assert "Drought halves" in folder.report.read_text()


async def test_a_source_that_fails_brings_the_gate_back_and_is_asked_again_next_time(bench, openalex):
    start_online(bench)

    def script():
        sample_work(openalex, 2, "drought")
        openalex.fail("daily_budget")
        yield "papers", {"search": "drought"}
        replied(bench.folder, "The search for “drought” failed", "budget")
        yield "papers", {"search": "drought"}
        assert chosen(bench.folder) == {"W1", "W2"}

    await steer(bench, script())
