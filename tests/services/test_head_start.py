import os
import subprocess
import sys

import pytest

SCRIPT = """
import asyncio, os, sys
import psutil
from litdeck.services.head_start import head_start
from litdeck.services.workers import WorkerLost, Workers

async def work():
    with Workers(1) as workers:
        try:
            await workers.run(60, os._exit, 1)
        except WorkerLost:
            print(await workers.run(60, eval, "'fastembed' in __import__('sys').modules"))

before = dict(os.environ)
with head_start():
    asyncio.run(work())
print(before == dict(os.environ), [it for it in psutil.Process().children() if "forkserver" in str(it.cmdline())])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_forked_workers_start_with_their_imports_done_and_ignore_the_working_folder(tmp_path):
    (tmp_path / "numpy.py").write_text("open('imported', 'w')")
    done = subprocess.run([sys.executable, "-P", "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True\nTrue []\n", "")
    assert not (tmp_path / "imported").exists()


def test_workers_are_spawned_if_the_temporary_folder_cannot_hold_a_socket(tmp_path):
    (deep := tmp_path / ("long" * 30)).mkdir()
    environment = os.environ | {"TMPDIR": str(deep)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("False\nTrue []\n", "")
