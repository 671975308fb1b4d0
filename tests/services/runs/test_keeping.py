"""What a stop at the worst moment leaves in a run folder."""

import os
import threading

import pytest

from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.files import full_disk_behind, write_atomically
from litdeck.services.runs.exports import take_export
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.library import find_run, list_runs
from litdeck.services.runs.models import Decision
from litdeck.services.runs.trace import append_trace, read_trace
from litdeck.services.stages import starting
from litdeck.tests.stopping import disk_full_from, hide_full_disk


def test_a_file_is_flushed_before_it_takes_its_name(tmp_path, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append((os.fstat(file).st_size, target.exists())))
    write_atomically(target := tmp_path / "a.json", "[1]")
    assert flushed == [(3, False)]


def test_a_line_is_not_glued_to_a_torn_one(tmp_path):
    (trace := tmp_path / "trace.jsonl").write_bytes('{"time":"“'.encode()[:-1])
    append_trace(trace, "decision", "Gateway", "Verifier", Decision(gate="papers"))
    assert [line.event for line in read_trace(trace)] == ["decision"]


def test_a_folder_is_no_run_until_all_inputs_are_in(bench, monkeypatch):
    copy_papers, refusals = starting.copy_papers, []

    def copy_and_look(papers, path, limit):
        copies = copy_papers(papers, path, limit)
        assert not list(list_runs(path.parent))
        with pytest.raises(BadInput, match="did not get all its inputs copied") as refusal:
            find_run(path.name, path.parent)
        refusals.append(refusal)
        return copies

    monkeypatch.setattr(starting, "copy_papers", copy_and_look)
    bench.start()
    assert (len(refusals), len(bench.folder.manifest.load().inputs)) == (1, 2)


@pytest.mark.parametrize("writes", range(5))
def test_a_disk_that_fills_at_the_start_leaves_no_folder(bench, writes):
    with disk_full_from(lambda number, _: number > writes), pytest.raises(LitdeckError, match="No space left"):
        bench.start()
    assert not list(bench.settings.out.iterdir())


def test_a_run_that_another_process_holds_is_not_thrown_away(bench):
    bench.start()
    with bench.folder.locked():
        starting.discard_run(bench.folder)
    assert bench.folder.manifest.exists()


def test_whoever_gets_the_lock_sees_what_its_last_holder_wrote(bench):
    bench.start()
    late, early, held = bench.folder, bench.folder, threading.Event()
    assert late.decisions.load() == []

    def hold():
        with early.locked():
            held.set()
            early.decisions.save([Decision(gate="papers")])

    threading.Thread(target=hold).start()
    held.wait()
    with late.locked(patience=60):
        assert len(late.decisions.load()) == 1


def test_an_export_is_parsed_again_only_after_a_stop(bench):
    (export := bench.scratch / "a.ris").write_text("TY  - JOUR\nTI  - Street trees\nER  - \n")
    bench.start(papers=[], records=[export])
    copy = bench.path / bench.folder.manifest.load().settings.records[0]
    copy.write_text("TY  - JOUR\nTI  - Changed since\nER  - \n")
    titles = [take_export(RunFolder(bench.path), copy).papers[0].title for _ in range(2)]
    assert titles == ["Street trees", "Changed since"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
async def test_a_full_disk_is_known_behind_a_workers_error(warm_workers):
    with pytest.raises(ValueError, match="could not be read") as hidden:
        await warm_workers.run(60, hide_full_disk)
    assert "No space left" in str(full_disk_behind(hidden.value))
    assert full_disk_behind(ValueError("it could not be read")) is None
