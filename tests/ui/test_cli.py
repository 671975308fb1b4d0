import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from litdeck.services.deck.office import find_office
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.runs.folder import RunFolder
from litdeck.tests.reviewing import message_types, sample, slide_texts
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.ui.commands import CHECKOUT, LITDECK, litdeck, only_loopback, run
from litdeck.ui.cli import main

OWN = ["--papers", str(sample("sensor_network")), "--papers", str(sample("vocabulary")), "--offline"]


def test_the_demo_asks_nothing_and_uses_no_model_unasked(tmp_path):
    with ModelServer(models=["qwen3:8b"]) as ollama:
        result = litdeck("demo", "--json", cwd=tmp_path, OLLAMA_HOST=ollama.url)

    assert result.returncode == 0, result.stderr
    folder = RunFolder(Path(json.loads(result.stdout)["run"]))
    assert folder.path.parent == tmp_path / "knowledge_bases"
    assert folder.pdf.exists() == bool(find_office())
    assert len(folder.research.load().papers) == 7
    assert folder.faults.load() == []
    for expected in ("Made", "off-topic", "invented", "qwen3:8b", str(folder.path)):
        assert expected in result.stderr
    assert set(ollama.paths) == {"/api/tags"}


def test_with_no_terminal_a_run_waits_at_the_gate_and_resumes(tmp_path):
    first = run(sys.executable, CHECKOUT / "main.py", DEMO_QUESTION, *OWN, "--json", cwd=tmp_path)
    assert first.returncode == 4, first.stderr
    name = Path(json.loads(first.stdout)["run"]).name
    assert "litdeck resume" in first.stderr
    assert f"{name}  waiting at the papers gate" in litdeck("runs", cwd=tmp_path).stdout

    second = litdeck("resume", name[:12], "--yes", "--json", cwd=tmp_path)

    assert (second.returncode, second.stdout) == (0, first.stdout), second.stderr
    assert [entry["state"] for entry in json.loads(litdeck("runs", "--json", cwd=tmp_path).stdout)["runs"]] == ["done"]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_person_answers_the_gates_in_a_terminal(tmp_path):
    import pexpect

    terminal = pexpect.spawn(LITDECK, ["review", DEMO_QUESTION, *OWN], cwd=tmp_path, encoding="utf-8", timeout=120)
    for awaited, answer in [
        ("looks off-topic", None),
        ("papers> ", "drop 9"),
        ("from 1 to 2", None),
        ("papers> ", "drop 2"),
        ("papers> ", ""),
        ("Reading", None),
        ("findings> ", "drop 1"),
        ("findings> ", ""),
        ("outline> ", "drop slide 2"),
        ("outline> ", "yes"),
        ("1 claim that you dropped", None),
    ]:
        terminal.expect_exact(awaited)
        if answer is not None:
            terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    terminal.close()

    assert terminal.exitstatus == 0
    folder = RunFolder(next((tmp_path / "knowledge_bases").iterdir()))
    assert [decision.drop for decision in folder.decisions.load()] == [["vocabulary"], ["sensor_network-1"], [], []]
    assert len(slide_texts(folder)) == len(folder.proposed_outline.load().slides) - 1


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 1), ("SIGKILL", -9)])
def test_a_stopped_run_resumes(tmp_path, stop, code):
    command = [LITDECK, "review", DEMO_QUESTION, *OWN, "--yes", "--out", tmp_path]
    # A test suite that runs in the background ignores Ctrl-C, and its children would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, inherited)
    while process.poll() is None and not any('"summarize"' in t.read_text() for t in tmp_path.glob("*/trace.jsonl")):
        time.sleep(0.02)
    process.send_signal(getattr(signal, stop))
    _, errors = process.communicate(timeout=60)  # returns only once the workers have gone too
    assert process.returncode == code
    assert "Traceback" not in errors

    folder = RunFolder(next(tmp_path.iterdir()))
    assert litdeck("resume", folder.path, "--yes", cwd=tmp_path).returncode == 0
    assert message_types(folder).count("read_own") == 1
    assert folder.pptx.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["review", "  "], "empty"),
        (["review", "Why " * 600], "2,000 characters"),
        (["review", DEMO_QUESTION, "--papers", "nowhere"], "nowhere: there is no such file"),
        (["review", DEMO_QUESTION, "--papers", "."], "holds no .pdf"),
        (["review", DEMO_QUESTION, "--offline"], "--papers"),
        (["review", DEMO_QUESTION, "--source", "scopus"], "openalex"),
        (["review", DEMO_QUESTION, "--max-papers", "0"], "--max-papers"),
        (["review", DEMO_QUESTION, "--model", "no-such-model"], "no-such-model"),
        (["review", DEMO_QUESTION, "--xmpp", "a:b"], "HOST:PORT"),
        (["review", "thanks, you are great"], "Try one like"),
        (["review", "Street trees, published after 2020 and before 2010"], "Check the years"),
        (["resume", "nothing"], "litdeck runs"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as ending:
        main(arguments)
    (line,) = (line for line in capsys.readouterr().err.splitlines() if not line.startswith("Starting "))
    assert ending.value.code == 2
    assert cause in line
    assert not list(tmp_path.glob("knowledge_bases/*"))


def test_with_no_network_the_message_points_to_own_papers_and_the_demo(tmp_path):
    result = run(*only_loopback(), LITDECK, "review", DEMO_QUESTION, "--yes", cwd=tmp_path)
    assert result.returncode == 1
    said = " ".join(result.stderr.split())
    assert all(part in said for part in ("OpenAlex", "arXiv", "Europe PMC", "--papers", "litdeck demo"))
    assert "Traceback" not in result.stderr


def test_two_runs_in_a_row_on_a_server_started_with_spade_run(tmp_path):
    # That server also listens on the LAN address, so it is only ever started where there is none.
    script = Path(__file__).with_name("on_spade_server.py")
    result = run(
        *only_loopback(), sys.executable, script, LITDECK, "review", DEMO_QUESTION, *OWN, "--yes", cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    assert len(list(tmp_path.glob("knowledge_bases/*/final.pptx"))) == 2


def test_doctor_tells_what_is_limited_from_what_is_broken(tmp_path):
    healthy = litdeck("doctor", cwd=tmp_path)
    assert healthy.returncode == 0, healthy.stdout + healthy.stderr
    assert "8 agents" in healthy.stdout
    assert "limited  OpenAlex" in healthy.stdout

    (tmp_path / "verifier.asl").write_text("+!broken <-")
    broken = litdeck("doctor", "--offline", cwd=tmp_path, LITDECK_PLANS_DIR=str(tmp_path))
    assert broken.returncode == 1
    assert "verifier.asl" in broken.stdout


def test_help_loads_no_heavy_library(tmp_path):
    code = "import sys, litdeck.ui.cli; print(*{'spade', 'litellm', 'numpy', 'pptx'} & set(sys.modules))"
    result = run(sys.executable, "-c", code, cwd=tmp_path)
    assert (result.returncode, result.stdout.strip()) == (0, "")
