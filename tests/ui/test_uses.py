import asyncio
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.console import Console

from litdeck.ui.cli import main
from litdeck.ui.console import show_text
from litdeck.ui.finished import sorted_items


@pytest.fixture
def command(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return ending.value.code, *capsys.readouterr()

    return run


def test_the_commands_print_the_shapes_they_promise(bench, command):
    run = asyncio.run(bench.review(papers=["night_traverses"])).path

    def printed(*arguments):
        code, out, error = command(*arguments, "--json")
        assert code == 0, error
        return json.loads(out)

    plan = printed("plan", run, "--target", "night_traverses")
    assert plan["steps"][-1]["paper"] == "night_traverses"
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
