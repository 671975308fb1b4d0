import io
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.console import Console

import litdeck
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.tests.reviewing import sample
from litdeck.tests.ui import commands
from litdeck.ui.cli import main
from litdeck.ui.console import show_text
from litdeck.ui.finished import sorted_items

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


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    """The Python API makes the one run that the commands then work on. An empty PATH hides LibreOffice."""
    home = tmp_path_factory.mktemp("script")
    (home / "script.py").write_text(SCRIPT)
    return home, commands.run(sys.executable, "script.py", DEMO_QUESTION, sample("sensor_network"), cwd=home, PATH="")


@pytest.fixture
def command(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return ending.value.code, *capsys.readouterr()

    return run


def test_a_script_needs_no_guard_and_a_running_loop_no_await(scripted):
    home, done = scripted

    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert json.loads(done.stdout) == [True, True, ["sensor_network"], 1, "Mine."]
    assert (home / "starts").read_text() == "x"
    with pytest.raises(litdeck.BadInput, match=r"not finished.*litdeck resume"):
        litdeck.open_run(next((home / "stopped").iterdir()))


def test_the_commands_print_the_shapes_they_promise(scripted, command):
    (run,) = (scripted[0] / "knowledge_bases").iterdir()

    def printed(*arguments):
        code, out, error = command(*arguments, "--json")
        assert code == 0, error
        return json.loads(out)

    plan = printed("plan", run, "--target", "sensor_network")
    assert plan["steps"][-1]["paper"] == "sensor_network"
    assert all(step["title"] and step["why"] for step in plan["steps"])
    assert Path(plan["picture"]).parent == run / "plans"
    assert ElementTree.parse(plan["picture"]).getroot().tag.endswith("svg")

    routed = printed("ask", run, "What are the open problems?")
    stated = routed["gaps"]["problems"][0]["statements"][0]
    assert stated["quote"] in routed["answer"]
    assert (routed["citations"][0]["quote"], routed["citations"][0]["page"]) == (stated["quote"], stated["page"])
    assert routed["passages"][0]["text"] == stated["quote"]

    assert command("ask", run, "--note", "See [bold]Table 2[/bold]")[0] == 0
    shown = command("ask", run, "--history")[1]
    assert "What are the open problems?" in shown
    assert "See [bold]Table 2[/bold]" in shown


@pytest.mark.parametrize(
    "arguments",
    [["ask", "Why?"], ["plan", "--target", "x"], ["trace", "x"], ["gaps"], ["add", "10.1000/x"], ["update"]],
)
def test_an_unknown_or_unfinished_run_is_bad_input(bench, command, arguments):
    name, *rest = arguments
    bench.start()
    for run, cause in ((bench.scratch / "absent", "There is no run"), (bench.path, "finished")):
        code, out, error = command(name, run, *rest, "--json")
        assert (code, out) == (2, "")
        assert cause in error


@pytest.mark.parametrize(
    "arguments", [[], ["run"], ["run", "Why?", "--history"], ["--batch", "b"], ["run", "--papers", "p", "--batch", "b"]]
)
def test_ask_says_how_it_is_called(command, arguments):
    code, _, error = command("ask", *arguments)
    assert code == 2
    assert '"QUESTION"' in error


def test_files_are_told_from_ids_and_addresses(tmp_path):
    named = ["10.1000/a.pdf", "1706.03762", "hep-th/9901001", "https://example.org/a.pdf"]
    assert sorted_items([*named, str(tmp_path), "missing.PDF"]) == ([tmp_path, Path("missing.PDF")], named)


def test_a_papers_text_cannot_steer_the_terminal():
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, width=24, markup=False, highlight=False)
    show_text(console, "1. \x1b[2Jthe trees cooled the street")
    assert screen.getvalue() == "1. [2Jthe trees cooled\n   the street\n"
