"""A real Dask scheduler and real workers on loopback, and tasks to try them with."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


@cache
def can_hide_folders():
    trial = ["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp"]
    return bool(shutil.which("unshare")) and subprocess.run(trial, capture_output=True).returncode == 0


class Cluster:
    """Its processes have working, model and cache folders under `home`, and cannot see those in `hidden`."""

    def __init__(self, home, hidden=(), options=(), **environment):
        self.home, self._hidden, self._options, self._processes = home, hidden, list(options), []
        self._environment = os.environ | environment
        self._environment |= {"LITDECK_MODEL_DIR": str(home / "models"), "LITDECK_CACHE_DIR": str(home / "cache")}
        self._environment |= {"TMPDIR": str(home), "HF_HUB_OFFLINE": "1"}

    def start_scheduler(self, port=0):
        note = self.home / f"scheduler{len(self._processes)}.json"
        self.scheduler = self._start("scheduler", "--port", str(port), "--scheduler-file", str(note))
        until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]

    def start_worker(self, nanny=False, **environment):
        options = ["--nthreads", "2", "--memory-limit", "0", "--nanny" if nanny else "--no-nanny"]
        return self._start("worker", self.address, *options, **environment)

    def _start(self, role, *arguments, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *_LOOPBACK, *self._options]
        if self._hidden and can_hide_folders():
            mounts = "".join(f"mount -t tmpfs none {shlex.quote(str(folder))} && " for folder in self._hidden)
            command = ["unshare", "-rm", "sh", "-c", f'{mounts}exec "$@"', "sh", *command]
        with (self.home / "log").open("a") as log:
            how = {"cwd": self.home, "env": self._environment | environment, "start_new_session": True}
            self._processes.append(subprocess.Popen(command, stdout=log, stderr=log, **how))
        return self._processes[-1]

    def kill(self, process):
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            self.kill(process)


def is_there(path):
    return Path(path).exists()


def hang(note):
    Path(f"{note}.part").write_text(str(os.getpid()))
    Path(f"{note}.part").rename(note)
    time.sleep(200)


def kill_own_worker():
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(200)


def described(*arguments):
    return repr(arguments)
