import json
import sys

import pytest

import litdeck
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.tests.reviewing import sample
from litdeck.tests.ui.commands import run

SCRIPT = """
import asyncio, json, sys
import litdeck

with open("starts", "a") as starts:
    starts.write("x")
question, paper = sys.argv[1:]


def interrupt(event):
    raise KeyboardInterrupt


try:
    litdeck.review(question, papers=paper, offline=True, out="stopped", progress=interrupt)
except KeyboardInterrupt:
    pass
events = []
made = litdeck.review(question, papers=paper, offline=True, progress=events.append)


async def notebook_cell():
    opened = litdeck.open_run(made.path.name[:8])
    opened.note("Mine.")
    return opened.ask(opened.claims[0].quote), opened.history()


answer, kept = asyncio.run(notebook_cell())
cited = sorted({citation.paper for citation in answer.citations})
print(json.dumps([made.deck.is_file(), bool(events), cited, len(kept.turns), kept.notes[0].text]))
"""


def test_a_script_needs_no_guard_and_a_running_loop_no_await(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)

    done = run(sys.executable, "script.py", DEMO_QUESTION, sample("sensor_network"), cwd=tmp_path, PATH="")

    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert json.loads(done.stdout) == [True, True, ["sensor_network"], 1, "Mine."]
    assert (tmp_path / "starts").read_text() == "x"
    with pytest.raises(litdeck.BadInput, match=r"not finished.*litdeck resume"):
        litdeck.open_run(next((tmp_path / "stopped").iterdir()))


def test_a_bad_argument_is_named_and_leaves_no_folder(tmp_path):
    with pytest.raises(litdeck.BadInput, match="from_year"):
        litdeck.review(DEMO_QUESTION, from_year="lately", out=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_importing_the_package_imports_nothing_else_of_it(tmp_path):
    code = "import sys, litdeck; print(*(name for name in sys.modules if name.startswith('litdeck.')))"
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout == "\n"
