import re

from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.sources.own_papers import copy_papers, find_papers, safe_id


def test_a_folder_is_read_with_its_subfolders_and_pairs(tmp_path):
    for name in ("a.PDF", "A.xml", "sub/a.pdf", "b.xml", "c.docx", ".hidden.pdf", "old/run.json", "old/report.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)

    found = find_papers([tmp_path, tmp_path / "b.xml"])
    copies = copy_papers(found.papers, tmp_path / "run", max_file_mb=1)

    assert [(own.file, own.companion) for own in copies] == [
        ("papers/a.pdf", "papers/a.xml"),
        ("papers/b.xml", None),
        ("papers/a_2.pdf", None),
    ]
    assert (tmp_path / "run/papers/a_2.pdf").read_text() == "sub/a.pdf"
    assert found.ignored == ["c.docx"]


def test_a_file_that_is_too_large_is_refused_alone(tmp_path):
    (tmp_path / "big.pdf").write_bytes(bytes(2**20 + 1))
    (tmp_path / "small.pdf").write_bytes(b"x")
    big, small = copy_papers(find_papers([tmp_path]).papers, tmp_path / "run", max_file_mb=1)
    assert (big.file, small.problem) == (None, None)
    assert "LITDECK_MAX_FILE_MB" in big.problem


@given(st.lists(st.text() | st.sampled_from(["report", "REPORT", "../x", "a", "A", "a_2", "W12"])))
def test_ids_are_safe_and_distinct(stems):
    taken = set()
    ids = [safe_id(stem, taken).casefold() for stem in stems]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(r"[a-z0-9][\w-]*", name) and name not in ("report", "w12") for name in ids)
