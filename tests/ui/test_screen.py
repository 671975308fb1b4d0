import csv
import json

import pytest

from litdeck.services.records.reader import read_records
from litdeck.tests.standins.model_server import ModelServer
from litdeck.ui.cli import main

QUESTION = "Vitamin D and hip fractures: a systematic review"
RECORDS = [
    ("title", "abstract", "year", "doi", "authors"),
    ("=Railway timetables [bold]", "Trains ran late.", 2020, "10.1000/a", "Roe, Jo"),
    ("Vitamin D prevents hip fractures", "", 2019, "10.1000/b", "Åberg, Ann"),
    ("Vitamin D prevents hip fractures.", "Fewer bones broke.", 2019, "10.1000/B", "Åberg, Ann"),
    ("Fractures after falls at home", "We counted broken wrists.", 2021, "", "Li, Wei"),
]


@pytest.fixture
def screen(tmp_path, monkeypatch, capsys, warm_workers):
    class Lent:
        __enter__, __exit__ = lambda self: warm_workers, lambda self, *error: None

    monkeypatch.setattr("litdeck.ui.screening.Workers", Lent)
    monkeypatch.chdir(tmp_path)
    write(RECORDS, "in.csv")

    def run(*flags, code=0):
        with pytest.raises(SystemExit) as ending:
            main(["screen", QUESTION, "--records", "in.csv", *flags])
        output = capsys.readouterr()
        assert ending.value.code == code, output.err
        return output

    return run


def write(rows, name, encoding="utf-8", **dialect):
    with open(name, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def test_json_sheets_and_decisions_fed_back(screen, tmp_path):
    records = json.loads(screen("--json", "--csv", "out.csv", "--ris", "out.ris").out)["records"]
    assert [record["title"].rstrip(".") for record in records] == [row[0].rstrip(".") for row in RECORDS[1:]]
    assert [record["decision"] for record in records[:3]] == ["exclude", "include", "duplicate"]
    assert "record 2" in records[2]["reason"]
    best = read_records(tmp_path / "out.ris").papers[0]
    assert (best.doi, best.authors) == ("10.1000/b", ["Ann Åberg"])

    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert rows[0][header.index("title")].startswith("'=")
    rows[0][0], rows[2][0] = "Keep", "drop"
    write([header, *reversed(rows)], "out.csv", encoding="cp1252", delimiter=";")  # as Excel saves it
    assert "--decisions" in screen("--csv", "out.csv", code=2).err
    for _ in range(2):
        records = json.loads(screen("--json", "--decisions", "out.csv", "--csv", "out.csv").out)["records"]
        assert [record["decision"] for record in records[:2]] == ["include", "exclude"]


def test_the_table_with_no_embedding_model(screen, monkeypatch):
    monkeypatch.setenv("LITDECK_EMBEDDING_MODEL", "no/such-model")
    output = screen()
    assert "keywords (BM25) alone" in output.err
    assert output.out.index("Vitamin D prevents") < output.out.index("=Railway timetables [bold]")


@pytest.mark.parametrize(("megabytes", "kept"), [("1", True), ("0", False)])
def test_screening_keeps_the_cache_within_its_limit(screen, tmp_path, monkeypatch, megabytes, kept):
    monkeypatch.setenv("LITDECK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("LITDECK_CACHE_MB", megabytes)
    screen()
    assert any((tmp_path / "cache").iterdir()) == kept


def test_a_model_settles_the_doubtful_record(screen, monkeypatch):
    with ModelServer([{"relevant": True, "reason": "It counts fractures."}]) as server:
        monkeypatch.setenv("LITDECK_MODEL_URL", server.url)
        monkeypatch.setenv("LITDECK_MODEL_KEY", "key")
        records = json.loads(screen("--json", "--model", "openai/m").out)["records"]
    assert ["It counts fractures" in record["reason"] for record in records] == [False, False, False, True]
    assert records[3]["decision"] == "include"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--csv", "in.csv"], "overwritten"),
        (["--ris", "."], "Cannot write"),
        (["--decisions", "in.csv"], "your_decision"),
        (["--decisions", "typo.csv"], "Row 2"),
        (["--strictness", "harsh"], "--strictness"),
    ],
)
def test_bad_input_names_its_cause(screen, flags, cause):
    write([("title", "your_decision"), (RECORDS[1][0], "kepe")], "typo.csv")
    assert cause in screen(*flags, code=2).err
