import json
import os
import shutil

import pytest

from litdeck.config import Settings
from litdeck.services.caching.keys import key_of
from litdeck.services.caching.store import Cache
from litdeck.services.caching.upkeep import sizes, trim
from litdeck.services.reading.models import UnreadablePaper
from litdeck.services.reading.parsing import parse_paper
from litdeck.services.workers import WorkerLost, Workers
from litdeck.tests.reviewing import sample
from litdeck.ui.cli import main

KEYS = [key_of(name) for name in "abc"]


@pytest.fixture
def tasks(monkeypatch):
    """The names of the tasks that reach a worker."""
    names, run = [], Workers.run

    async def noted(self, seconds, task, *args, **kwargs):
        names.append(task.__name__)
        return await run(self, seconds, task, *args, **kwargs)

    monkeypatch.setattr(Workers, "run", noted)
    return names


def test_a_key_follows_content_and_not_a_files_name(tmp_path):
    for name, content in (("one", "same"), ("two", "same"), ("three", "other")):
        (tmp_path / name).write_text(content)
    assert key_of(tmp_path / "one") == key_of(tmp_path / "two") != key_of(tmp_path / "three")
    assert len({key_of("ab", "c"), key_of("a", "bc"), key_of("abc", None), key_of("abc", "None")}) == 4


@pytest.mark.parametrize("damage", [lambda it: b"", lambda it: it[:-1], lambda it: it[:40] + b"?" + it[41:]])
def test_a_damaged_entry_is_a_miss_and_is_mended(tmp_path, damage):
    cache, entry = Cache(tmp_path, "parses"), tmp_path / "parses" / KEYS[0]
    cache.put(KEYS[0], b"a parsed paper")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.get(KEYS[0]) is None
    cache.put(KEYS[0], b"a parsed paper")
    assert cache.get(KEYS[0]) == b"a parsed paper"


async def test_a_failure_is_not_remembered_and_an_unusable_folder_is_no_error(tmp_path):
    outcomes = [b"third", b"second", WorkerLost("crashed")]

    async def make():
        if isinstance(outcome := outcomes.pop(), Exception):
            raise outcome
        return outcome

    with pytest.raises(WorkerLost):
        await Cache(tmp_path, "parses").remembered(make, "paper")
    assert [await Cache(tmp_path, "parses").remembered(make, "paper") for _ in range(2)] == [b"second"] * 2
    (tmp_path / "a file").touch()
    assert await Cache(tmp_path / "a file", "parses").remembered(make, "paper") == b"third"


def test_trimming_removes_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path, "indexes")
    for age, key in enumerate(KEYS):
        cache.put(key, bytes(1000))
        os.utime(tmp_path / "indexes" / key, (age, age))
    cache.get(KEYS[0])
    trim(tmp_path, 2500)
    assert [cache.get(key) is not None for key in KEYS] == [True, False, True]


def test_clearing_spares_files_that_are_not_ours(tmp_path, monkeypatch, capsys):
    Cache(tmp_path, "pictures").put(KEYS[0], bytes(1000))
    (tmp_path / "pictures" / "holiday.jpg").write_bytes(b"mine")
    monkeypatch.setenv("LITDECK_CACHE_DIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for arguments, files, freed in (([], 1, 0), (["--clear"], 0, 1032)):
        with pytest.raises(SystemExit, match="0"):
            main(["cache", "--json", *arguments])
        shown = json.loads(capsys.readouterr().out)
        assert (sum(cache["files"] for cache in shown["caches"]), shown["freed_bytes"]) == (files, freed)
    assert [file.name for file in (tmp_path / "pictures").iterdir()] == ["holiday.jpg"]


async def test_a_paper_is_parsed_once_under_any_name_and_keeps_its_figures(tmp_path, warm_workers, tasks):
    settings, renamed = Settings(cache_dir=tmp_path / "cache"), tmp_path / "other name.PDF"
    shutil.copy(sample("sensor_network"), renamed)
    first = await parse_paper(warm_workers, settings, sample("sensor_network"), tmp_path / "first")
    assert await parse_paper(warm_workers, settings, renamed, tmp_path / "again") == first
    assert len(tasks) == 1
    image = first.figures[0].image
    assert (tmp_path / "again" / image).read_bytes() == (tmp_path / "first" / image).read_bytes()
    shutil.copy(sample("drought"), renamed)
    assert (await parse_paper(warm_workers, settings, renamed, tmp_path / "changed")).title != first.title
    with pytest.raises(UnreadablePaper, match="missing"):
        await parse_paper(warm_workers, settings, tmp_path / "absent.pdf")


async def test_a_repeat_gives_the_same_review_from_warm_caches_and_from_damaged_ones(bench, tasks):
    def result(folder):
        return folder.claims.load(), folder.outline.load(), (folder.path / "report.html").read_text().count("<image")

    slow = {"_parsed", "build_index", "gather_evidence", "_drawn"}
    first = result(await bench.review())
    assert slow <= set(tasks)
    tasks.clear()
    assert result(await bench.review()) == first
    assert slow.isdisjoint(tasks)
    for entry in bench.settings.cache_dir.glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:-10])
    bench.set(cache_mb=0)
    assert result(await bench.review()) == first
    assert slow <= set(tasks)
    assert sum(cache.files for cache in sizes(bench.settings.cache_dir)) == 0
