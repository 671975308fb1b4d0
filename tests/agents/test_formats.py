"""tests/format_1 holds two run folders as commit 5245bb5 wrote them. They are never written again."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from litdeck.agents.growing import prepare_addition
from litdeck.services.errors import BadInput
from litdeck.services.runs.library import list_runs
from litdeck.services.runs.stored import Stored
from litdeck.services.runs.trace import read_trace
from litdeck.tests.reviewing import ScriptedUser, sample
from litdeck.tests.ui.commands import litdeck
from litdeck.ui.cli import main

FORMAT_1 = Path(__file__).parents[1] / "format_1"
REFUSAL = "finished has format 2, and this litdeck reads up to 1. Upgrade litdeck."


def take(bench, name):
    bench.path = shutil.copytree(FORMAT_1 / name, bench.settings.out / name)
    return bench.folder


def keeps(now, written):
    """Whether every value that was written is still there, whatever fields have come since."""
    if isinstance(written, dict):
        return all(key in now and keeps(now[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(now) == len(written) and all(map(keeps, now, written))
    return now == written


def test_a_format_1_folder_opens_whole(bench):
    folder = take(bench, "finished")
    papers = [paper.id for paper in folder.research.load().papers]
    files = [value for name in dir(folder) if isinstance(value := getattr(folder, name), Stored) and value.exists()]
    for kind in (folder.document, folder.reading, folder.draft, folder.checked, folder.drafted_extras, folder.extras):
        files += map(kind, papers)
    assert {"run.json", "claims.json", "outline.json", "review.json"} < {stored.path.name for stored in files}
    for stored in files:
        written = json.loads(stored.path.read_bytes())
        stored.save(stored.load())
        assert keeps(json.loads(stored.path.read_bytes()), written), stored.path
    assert len(read_trace(folder.trace)) == len(folder.trace.read_bytes().splitlines())
    assert [listing.state for listing in list_runs(bench.settings.out)] == ["done"]


def test_a_format_1_folder_answers_a_question(bench):
    claim = take(bench, "finished").claims.load()[0]
    asked = litdeck("ask", bench.path, claim.quote, "--json", cwd=bench.scratch)
    assert asked.returncode == 0, asked.stderr
    assert (claim.paper, claim.page) in {(it["paper"], it["page"]) for it in json.loads(asked.stdout)["citations"]}


async def test_a_format_1_folder_takes_another_paper(bench):
    before = {claim.quote for claim in take(bench, "finished").review.load().claims}
    prepare_addition(bench.folder, bench.settings, [sample("spacing_simulation")], [])
    claims = (await bench.resume()).review.load().claims
    assert {claim.paper for claim in claims} == {"drought", "satellite_survey", "spacing_simulation"}
    assert before <= {claim.quote for claim in claims}


async def test_a_format_1_folder_goes_on_from_its_gate(bench):
    take(bench, "waiting")
    folder = await bench.resume(user := ScriptedUser())
    assert user.asked == ["papers", "findings", "outline"]
    assert {claim.paper for claim in folder.claims.load()} == {"drought", "satellite_survey"}
    assert folder.pptx.exists()


@pytest.fixture
def newer(bench):
    """Whose manifest this litdeck could not even read."""
    take(bench, "finished").manifest.path.write_text('{"format": 2, "topic": "trees"}')
    return bench.path


@pytest.mark.parametrize("command", [["resume"], ["ask", "Why?"], ["add", "10.1000/x"], ["update"], ["gaps"]])
def test_each_command_refuses_a_newer_format_by_name(newer, command, capsys):
    before = sorted(newer.rglob("*"))
    with pytest.raises(SystemExit, match="2"):
        main([command[0], str(newer), *command[1:]])
    assert capsys.readouterr().err.strip() == REFUSAL
    assert sorted(newer.rglob("*")) == before


async def test_so_do_the_listing_the_agents_mcp_and_the_app(bench, newer):
    from litdeck.ui.app.desk import Desk
    from litdeck.ui.mcp_server import Tools

    assert [listing.question for listing in list_runs(newer.parent)] == [REFUSAL]
    with pytest.raises(BadInput, match=REFUSAL):
        await bench.resume()
    with pytest.raises(Exception, match=REFUSAL):
        await Tools(newer.parent, None, None).search("finished", "trees")
    idle = SimpleNamespace(status=None, without_folders=str)
    desk = Desk(SimpleNamespace(settings=bench.settings, engine=idle, uploads=idle), None, newer.parent)
    assert [listing.question for listing in desk.runs()] == [REFUSAL]
