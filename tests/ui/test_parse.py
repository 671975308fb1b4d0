import json

from litdeck.tests.services.reading import papers
from litdeck.tests.ui.commands import litdeck


def test_json_holds_the_paper_and_its_figures_sizes(tmp_path):
    done = litdeck("parse", papers.write_paper(tmp_path / "a.pdf"), "--json", "--figures", "crops", cwd=tmp_path)
    paper = json.loads(done.stdout)
    assert "page_texts" not in paper
    assert (paper["title"], paper["references"]) == (papers.TITLE, papers.REFERENCES)
    [figure] = paper["figures"]
    assert (tmp_path / "crops" / figure["image"]).is_file()
    assert figure["text_size"] == 8
    assert 170 < figure["width"] < 200


def test_markdown_is_the_default(tmp_path):
    done = litdeck("parse", papers.write_note(tmp_path / "a.pdf"), cwd=tmp_path)
    assert done.stdout.startswith(f"# {papers.TITLE}\n")


def test_a_missing_file_is_one_line(tmp_path):
    done = litdeck("parse", "gone.pdf", "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "missing" in done.stderr
