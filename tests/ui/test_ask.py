import json

from litdeck.services.reading.markdown import to_markdown
from litdeck.tests.services.evidence.papers import BEES, BRIDGES
from litdeck.tests.ui.commands import litdeck


def ask(folder, lines, **environment):
    (folder / "batch.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return litdeck("ask", "--papers", folder, "--batch", "batch.jsonl", cwd=folder, **environment)


def test_every_line_is_answered_in_order_whatever_is_missing(tmp_path):
    (tmp_path / "Bees (2021).md").write_text(to_markdown(BEES))
    (tmp_path / "bridges.md").write_text(to_markdown(BRIDGES))
    (tmp_path / "broken.pdf").write_text("no PDF")
    stores, salt = "Were honey stores higher?", "What did salt spray do to the wires?"
    asked = [(stores, "Bees (2021)"), (salt, None), (salt, "Bees (2021)"), (salt, "broken"), (salt, "absent")]
    done = ask(tmp_path, [{"question": q, "paper": p} for q, p in asked], LITDECK_EMBEDDING_MODEL="no/such-model")
    assert done.returncode == 0, done.stderr
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [{c["paper"] for c in a["citations"]} for a in answers] == [{"Bees_2021"}, {"bridges"}, set(), set(), set()]
    assert answers[1]["passages"][0] == {"paper": "bridges", "page": None, "text": answers[1]["citations"][0]["quote"]}
    assert "not a PDF" in answers[3]["answer"]
    assert "No paper is named “absent”" in answers[4]["answer"]
    assert "broken.pdf was not read" in done.stderr
    assert "BM25" in done.stderr


def test_a_bad_line_is_named_and_nothing_is_printed(tmp_path):
    done = ask(tmp_path, [{"question": "Why?"}, {"paper": "bees"}])
    assert (done.returncode, done.stdout) == (2, "")
    assert "Line 2" in done.stderr
