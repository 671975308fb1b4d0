"""Real processes, killed. benchmarks/resuming.py does it at every message, and in every other way."""

import asyncio
import os
import signal
from functools import partial

import pytest

from litdeck.services.caching.store import Cache
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.errors import LitdeckError
from litdeck.tests.reviewing import ScriptedUser, sample
from litdeck.tests.standins.openalex import OpenAlexStandIn
from litdeck.tests.stopping import OWN_PAPER, Finished, Sittings, disk_full_from, ending_of, result_of, stock
from litdeck.tests.ui.commands import litdeck


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


async def test_a_run_that_is_stopped_in_each_stage_comes_to_the_same(bench, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no LibreOffice, as on the bench
    with OpenAlexStandIn() as openalex:
        stock(openalex)
        bench.set(openalex_url=openalex.url)
        bench.start(papers=[OWN_PAPER], offline=False, sources=["openalex"])
        user = ScriptedUser(**dict.fromkeys(["papers", "findings", "outline"], _yes))
        expected = result_of((await bench.resume(user)).path)

        sittings, finished = Sittings(bench.scratch / "killed", openalex), Finished(openalex)
        for message in ("own_read", "acquire", "check", "render"):
            process = sittings.start()
            try:
                assert await sittings.reach(process, f'"type":"{message}"'), await ending_of(process)
                if message == "acquire":
                    await _second_process_is_refused(sittings, process)
            finally:
                process.kill()
                await ending_of(process)
            assert not await sittings.orphans()
            finished.note(sittings.path)
        with (sittings.path / "trace.jsonl").open("ab") as trace:
            trace.write(b'{"time":"20')
        (sittings.path / "papers" / ".0123456789ab.part.pdf").write_bytes(b"%PDF-")
        bench.path = sittings.path
        await bench.resume(user)
        finished.note(bench.path)
        assert (result_of(bench.path), finished.repeated) == (expected, [])

        bench.set(cache_dir=bench.scratch / "no cache")
        bench.settings.cache_dir.touch()
        bench.start(papers=[OWN_PAPER], offline=False, sources=["openalex"])
        finished = Finished(openalex)
        # Each is the second of two writes that belong together, or a download.
        for file in (f"readings/{OWN_PAPER}.json", "candidates.json", "W1.pdf", "readings/W1.json", "review.json"):
            with disk_full_from(lambda _, path, file=file: path.match(file)), pytest.raises(LitdeckError, match="full"):
                await bench.resume(user)
            finished.note(bench.path)
        await bench.resume(user)
        finished.note(bench.path)
        assert (result_of(bench.path), finished.repeated) == (expected, [])


async def test_two_processes_fill_one_cache_at_once(bench, monkeypatch):
    monkeypatch.setenv("PATH", "")
    review = ["review", DEMO_QUESTION, "--offline", "--yes", "--papers", sample(OWN_PAPER), "--out", "runs"]
    run = partial(litdeck, *review, cwd=bench.scratch, LITDECK_CACHE_DIR=str(bench.settings.cache_dir))
    ended = await asyncio.gather(asyncio.to_thread(run), asyncio.to_thread(run))
    assert [process.returncode for process in ended] == [0, 0], ended
    first, second = (result_of(path) for path in bench.settings.out.iterdir())
    assert first == second
    for kind in ("parses", "indexes"):
        (entry,) = (bench.settings.cache_dir / kind).iterdir()
        assert Cache(bench.settings.cache_dir, kind).get(entry.name)


async def _yes(folder):
    return {"by": "--yes"}


async def _second_process_is_refused(sittings, first):
    os.killpg(first.pid, signal.SIGSTOP)  # so that any change would be the second's
    await asyncio.to_thread(os.waitpid, first.pid, os.WUNTRACED)
    try:
        before = contents(sittings.path)
        code, said = await ending_of(sittings.start())
        assert (code, f"Another litdeck is working on {sittings.path.name}" in said) == (2, True)
        assert contents(sittings.path) == before
    finally:
        os.killpg(first.pid, signal.SIGCONT)
