"""Files as people really save them give the clean file's result, or a message that names the cause."""

import os

import pytest

from litdeck.services.answering.models import Question
from litdeck.services.batches import read_batch
from litdeck.services.errors import BadInput
from litdeck.services.reading.plain import read_plain
from litdeck.services.screening.decisions import read_marks
from litdeck.services.settings import load_settings
from litdeck.services.sources import own_papers
from litdeck.services.sources.identifiers import bare_doi
from litdeck.services.sources.titles import title_of


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def save(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("line", "name", "meant"),
    [
        (r'LITDECK_OUT="C:\new\talks\"', "out", "C:\\new\\talks\\"),
        (r'LITDECK_OUT="\\host\runs"', "out", r"\\host\runs"),
        (r'LITDECK_OUT="C:\\new"', "out", r"C:\new"),
        (r"LITDECK_OUT=C:\new talks # mine", "out", r"C:\new talks"),
        ("LITDECK_MODEL=“ollama/a” # mine", "model", "ollama/a"),
        ("LITDECK_MODEL= # none yet", "model", "None"),
        ("litdeck_strictness = Strict", "strictness", "strict"),
        ("LITDECK_BUDGET=1,50", "budget", "1.5"),
        ("set LITDECK_SLIDES=7", "slides", "7"),
        ('$env:LITDECK_SLIDES = "7"', "slides", "7"),
    ],
)
def test_a_setting_is_read_as_it_was_meant(saved, line, name, meant):
    saved(".env", f"{line}\r\nopenai_api_key=k\r\n")
    assert str(getattr(load_settings(), name)) == meant
    assert os.environ["OPENAI_API_KEY"] == "k"


@pytest.mark.parametrize(
    ("line", "cause"),
    [("LITDECK_CACHE_MB=5.000", "whole number"), ("LITDECK_BUDGET=1,500", "valid number"), ("A=\0", "Line 1")],
)
def test_an_unclear_setting_is_not_guessed(saved, line, cause):
    saved(".env", line)
    with pytest.raises(BadInput, match=cause):
        load_settings()


@pytest.mark.parametrize(
    ("file", "line", "warning"),
    [
        (".env", "LITDECK_MAX_PAPER=hidden", "Did you mean LITDECK_MAX_PAPERS?"),
        (".env", "LITDEK_MODEL=hidden", "Did you mean LITDECK_MODEL?"),
        (".env", "LITDECK_MODEL_KEY:hidden", "Write it as LITDECK_MODEL_KEY=value"),
        (".env.txt", "LITDECK_MODEL=hidden", "Rename it to .env"),
    ],
)
def test_a_setting_that_has_no_effect_is_warned_of(saved, caplog, file, line, warning):
    saved(file, f"{line}\nLITELLM_LOG=ERROR\n")
    load_settings()
    assert len(caplog.messages) == 1
    assert warning in caplog.text
    assert "hidden" not in caplog.text


@pytest.mark.parametrize("form", ["{0}\r{0}\r", "```json\n{0}\n{0}\n```", "[\n{0},\n{0}\n]", "{0}\n\ufeff{0}"])
def test_a_batch_in_other_forms(saved, form):
    batch = saved("a.jsonl", form.format('{"question": "Why?", "Paper": 12}'))
    assert read_batch(batch, Question) == [Question(question="Why?", paper="12")] * 2


@pytest.mark.parametrize("top", ["", "sep=;\n", "My decisions, May\n\n"])
def test_decisions_under_a_title_and_in_signs(saved, top):
    sheet = saved("a.csv", f"{top}your_decision;title;record\n✓;A;1.203\n✗;B;2.0\n?;C;3\n1.0;D;4\n")
    assert [(mark.record, mark.keep) for mark in read_marks(sheet)] == [("1203", True), ("2", False), ("4", True)]


@pytest.mark.parametrize("rows", ["-1,A", "👎,A", 'keep,"A\ndrop,B'])
def test_an_unclear_decision_is_refused_with_its_row(saved, rows):
    with pytest.raises(BadInput, match="Row 2"):
        read_marks(saved("a.csv", f"your_decision,title\n{rows}\n"))


def test_text_with_trailing_spaces_separate_accents_and_colours():
    clean = "---\ntitle: Café\nyear: 2020\n---\nOwls hunt in the café.\n"
    odd = clean.replace("\n", " \n").replace("é", "e\u0301").replace("Owls", "\x1b[32mOwls\x1b[0m")
    assert read_plain(odd.encode()) == read_plain(clean.encode())


def test_odd_characters_in_titles_and_dois():
    assert "owls" in title_of(f"Owls &#{'9' * 5000};").words
    assert bare_doi("https://doi.org/10.1000/\u200ba%00b") == "10.1000/ab"


def test_a_folder_of_too_many_files_is_refused(saved, monkeypatch):
    monkeypatch.setattr(own_papers, "MAX_FILES_IN_FOLDER", 1)
    saved("a.md", "Owls.")
    with pytest.raises(BadInput, match="more than 1 files"):
        own_papers.find_papers([saved("b.png", "").parent])
