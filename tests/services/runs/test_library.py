import re
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.library import create_run, find_run, list_runs, slug_of
from litdeck.services.runs.models import RunOptions

OPTIONS = RunOptions(max_papers=1, slides=5, embedding_model="m")


@given(st.text())
def test_any_question_gives_a_safe_name(question):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,47}", slug_of(question))


def test_runs_started_in_the_same_second_get_their_own_folders(tmp_path, monkeypatch):
    monkeypatch.setattr("litdeck.services.runs.library.now", lambda: datetime(2026, 1, 2, 3, 4, 5))
    names = [create_run(tmp_path, "Why soil?", OPTIONS).path.name for _ in range(2)]
    assert names == ["soil_20260102_030405", "soil_20260102_030405_2"]
    assert find_run(names[0], tmp_path).path.name == names[0]
    with pytest.raises(BadInput, match="2 runs start with soil"):
        find_run("soil", tmp_path)


def test_the_list_tells_running_from_interrupted_and_survives_a_bad_folder(tmp_path):
    running, _, newer, damaged = (create_run(tmp_path, word, OPTIONS) for word in ("one1", "two2", "three", "four"))
    newer.manifest.path.write_text('{"format": 99}')
    damaged.manifest.path.write_text("{")
    with running.locked():
        listed = {entry.run.name.split("_")[0]: entry for entry in list_runs(tmp_path)}
    assert (listed["one1"].state, listed["two2"].state) == ("running", "interrupted")
    assert "format 99" in listed["three"].question
    assert "damaged" in listed["four"].question


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "claims.json").write_text("[1]")
    with pytest.raises(LitdeckError, match=r"claims\.json is damaged"):
        RunFolder(tmp_path).claims.load()
