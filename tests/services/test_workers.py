import asyncio
import multiprocessing
import os
import signal
import sys
import time
import zlib

import pytest

from litdeck.services.reading.reader import read_paper
from litdeck.services.workers import WorkerLost, Workers
from litdeck.tests.reviewing import sample


async def test_a_hung_or_crashed_task_costs_only_itself():
    with Workers(1) as workers:
        with pytest.raises(WorkerLost, match=r"more than 0\.3 s"):
            await workers.run(0.3, time.sleep, 600)
        with pytest.raises(WorkerLost, match="crashed"):
            await workers.run(60, os._exit, 9)
        assert await workers.run(60, os.getpid) != os.getpid()


async def test_a_worker_killed_while_idle_is_replaced():
    with Workers(1) as workers:
        first = await workers.run(60, os.getpid)
        os.kill(first, signal.SIGKILL)
        await asyncio.sleep(1)
        assert await workers.run(60, os.getpid) != first


async def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting(capfd):
    others = set(multiprocessing.active_children())
    with Workers(1) as workers:
        answer = asyncio.ensure_future(workers.run(60, os.getpid))
        await asyncio.sleep(0)
        (starting,) = set(multiprocessing.active_children()) - others
        while not answer.done():
            os.kill(starting.pid, signal.SIGINT)
            await asyncio.sleep(0.02)
        assert await answer == starting.pid
    assert capfd.readouterr().err == ""


def _expanding_pdf(megabytes):
    packer = zlib.compressobj()
    head, block = (packer.compress(b" " * size) + packer.flush(zlib.Z_FULL_FLUSH) for size in (1, 2**20))
    stream = head + block * megabytes
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        + b"4 0 obj<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream endobj\n" % (len(stream), stream)
        + b"trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped only on Linux")
async def test_a_pdf_built_to_expand_costs_only_its_own_worker(tmp_path):
    (tmp_path / "bomb.pdf").write_bytes(_expanding_pdf(900))
    with Workers(1) as workers:
        with pytest.raises(WorkerLost, match="crashed"):
            await workers.run(60, read_paper, tmp_path / "bomb.pdf")
        assert (await workers.run(60, read_paper, sample("drought"))).title
