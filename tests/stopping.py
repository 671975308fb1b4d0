"""Stopping a review at a chosen place, and comparing what it comes to with an undisturbed one."""

import asyncio
import contextlib
import errno
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
from collections import Counter
from pathlib import Path
from unittest import mock

from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.trace import read_trace
from litdeck.tests.reviewing import sample, sample_work
from litdeck.tests.ui.commands import LITDECK

OWN_PAPER = "drought"
_TIMES = re.compile(r'"(date|time|timestamp)": "[^"]*"')
_RESULTS = ("claims.json", "outline.json", "research.json", "screening.csv", "searches.json", "report.md")


def stock(openalex):
    """One paper to download, and one behind a paywall that is read by its abstract."""
    sample_work(openalex, 1, "sensor_network")
    sample_work(openalex, 2, "night_traverses", pdf_urls=[openalex.paywall("paywalled.pdf")])


def result_of(path):
    folder = RunFolder(path)
    manifest = folder.manifest.load()
    return {name: _TIMES.sub("", (path / name).read_text(encoding="utf-8")) for name in _RESULTS} | {
        "state": (manifest.state, manifest.warnings),
        "gates": [decision.gate for decision in folder.decisions.load()],
        "outputs": sorted(file.name for file in path.iterdir() if file.name != ".lock"),
        "scraps": list(path.rglob(".*.part*")),
        "torn": len(folder.trace.read_bytes().splitlines()) - len(read_trace(folder.trace)),
    }


class Finished:
    """Notes at each stop what had been finished by then, and afterwards says which of it was done again."""

    def __init__(self, openalex):
        self._openalex = openalex
        self._files = {}
        self._answered = set()
        self._seen = len(openalex.requests)
        self.repeated = []

    def note(self, path):
        fresh, self._seen = self._openalex.requests[self._seen :], len(self._openalex.requests)
        asked = [(request.path, json.dumps(request.params, sort_keys=True)) for request in fresh]
        self.repeated += [request for request in asked if request in self._answered]
        self._answered.update([it for it in asked if not it[0].startswith("/files/")][:-1])  # the last may be under way
        if (path / "papers" / "W1.pdf").exists():
            self._answered.add(("/files/sensor_network.pdf", "{}"))
        if RunFolder(path).attempts("W2").load().refused:
            self._answered.add(("/files/paywalled.pdf", "{}"))
        parses = [path / "work" / "documents" / f"{paper}.json" for paper in ("W1", OWN_PAPER)]
        for file in filter(Path.exists, [*parses, *path.glob("papers/[!.]*"), *path.glob("index/[!.]*")]):
            if self._files.setdefault(file, file.stat().st_mtime_ns) != file.stat().st_mtime_ns:
                self.repeated.append(file.relative_to(path).as_posix())


@contextlib.contextmanager
def disk_full_from(is_first):
    """This process's writes fail, from the one for which `is_first(number, path)` holds. Yields those that did not."""
    written, numbers, replace = [], itertools.count(1), os.replace
    full = False

    def failing(scratch, path):
        nonlocal full
        if full := full or is_first(next(numbers), Path(path)):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        written.append(Path(path))
        replace(scratch, path)

    with mock.patch("os.replace", failing):
        yield written


def hide_full_disk():
    """A task for a worker."""
    try:
        with open("/dev/full", "wb", buffering=0) as file:
            file.write(b"x")
    except OSError as error:
        raise ValueError("it could not be read") from error


class Sittings:
    """One review by real `litdeck` processes, each of which starts with an empty cache."""

    def __init__(self, home, openalex, *flags):
        self.home, self._flags = home, ["--yes", *flags]
        (home / "tmp").mkdir(parents=True)
        self._environment = os.environ | {
            "LITDECK_OPENALEX_URL": openalex.url,
            "LITDECK_CACHE_DIR": str(home / "cache"),
            "LITDECK_OUT": str(home / "runs"),
            "TMPDIR": str(home / "tmp"),
        }

    @property
    def path(self):
        return next((manifest.parent for manifest in self.home.glob("runs/*/run.json")), None)

    def start(self, *flags):
        shutil.rmtree(self.home / "cache", ignore_errors=True)
        new = ["review", DEMO_QUESTION, "--source", "openalex", "--papers", sample(OWN_PAPER)]
        return subprocess.Popen(
            [LITDECK, *(["resume", self.path] if self.path else new), *self._flags, *flags],
            cwd=self.home,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
        )

    def has_traced(self, text):
        return bool(self.path) and (trace := self.path / "trace.jsonl").exists() and text.encode() in trace.read_bytes()

    async def reach(self, process, text):
        """Wait until the trace holds that text. False if the process ended first."""
        while not self.has_traced(text):
            if process.poll() is not None:
                return False
            await asyncio.sleep(0.01)
        return True

    def processes(self):
        """Those that this review's commands have started, and that still live. Empty without /proc."""
        mark, names = f"LITDECK_OUT={self.home / 'runs'}\0".encode(), Counter()
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                names[(folder / "comm").read_text().strip()] += mark in (folder / "environ").read_bytes()
        return +names

    async def orphans(self, seconds=60):
        for _ in range(seconds * 5):
            if not self.processes():
                break
            await asyncio.sleep(0.2)
        return self.processes()


async def ending_of(process):
    """The exit code, and what the process said."""
    _, said = await asyncio.to_thread(process.communicate, timeout=200)
    return process.returncode, said
