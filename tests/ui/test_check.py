"""`litdeck check --batch`, with each kind of judge."""

import json

import pytest

from litdeck.config import Settings
from litdeck.services.checking.entailment import files_in
from litdeck.services.errors import BadInput
from litdeck.tests.standins.model_server import ModelServer
from litdeck.ui.checking import check_batch

LINES = [
    ("Mulch raised yield by 12%.", "We show that mulch raised yield by 12% [3]."),
    ("Mulch raised yield by 21%.", "Mulch raised yield by 12%."),
    ("Mulch raised yield.", "Yield was higher with mulch."),
]


@pytest.fixture
def check(tmp_path, capfd):
    def run(lines=LINES, **settings):
        batch = tmp_path / "claims.jsonl"
        batch.write_text("\n".join(json.dumps({"claim": claim, "evidence": evidence}) for claim, evidence in lines))
        check_batch(batch, Settings(**settings))
        out, err = capfd.readouterr()
        return [json.loads(line)["verdict"] for line in out.splitlines()], err

    return run


def test_with_no_judge_a_rewording_is_not_supported(check):
    verdicts, said = check()
    assert verdicts == ["supported", "refuted", "not_enough_info"]
    assert "Judge: none" in said


def test_a_model_is_verified_first(check):
    with ModelServer(key="right") as server, pytest.raises(BadInput, match="key"):
        check(model="openai/m", model_url=server.url, model_key="wrong")


def test_the_local_judge_reads_evidence_longer_than_its_window(check):
    filler = " ".join(f"The gate of plot {number} was painted green." for number in range(90))
    long = ("The crop needed watering every day.", f"{filler} Daily watering was necessary for the crop.")
    unrelated = ("Mulch keeps slugs away.", "Yield was higher with mulch.")
    verdicts, said = check([*LINES, unrelated, long], judge="local")
    assert verdicts == ["supported", "refuted", "supported", "not_enough_info", "supported"]
    assert "nli-MiniLM2" in said


def test_a_damaged_local_judge_supports_nothing(check, tmp_path):
    files_in(tmp_path).mkdir()
    verdicts, said = check(judge="local", model_dir=tmp_path)
    assert verdicts == ["supported", "refuted", "not_enough_info"]
    assert "is damaged" in said
