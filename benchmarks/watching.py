"""Running a command while its time and memory are watched, with all the processes that it starts."""

import json
import os
import resource
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.25


@dataclass
class Watched:
    began: float  # seconds since the epoch
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    first_line: float | None = None  # seconds until the first line on standard error
    code: int = 0
    output: str = ""
    errors: str = ""
    memory: list[tuple[float, float]] = field(default_factory=list)  # seconds since `began`, and MB

    def peak(self, start=0.0, end=float("inf")):
        """In MB: the resident memory of all processes added up, so pages that they share count more than once."""
        return max((size for at, size in self.memory if start - SAMPLE_SECONDS <= at <= end), default=0.0)

    def stages(self):
        """For a review run with --json: each stage's seconds and peak MB, with the start before the first."""
        run = Path(json.loads(self.output)["run"])
        spent = {stage: cost["seconds"] for stage, cost in json.loads((run / "run.json").read_text())["stages"].items()}
        with (run / "trace.jsonl").open() as trace:
            first = next(line for line in map(json.loads, trace) if line["sender"] == "Gateway")
        at = datetime.fromisoformat(first["time"]).timestamp() - self.began
        stages = {"start": (at, self.peak(0, at))}
        for stage, seconds in spent.items():
            stages[stage] = seconds, self.peak(at, at + seconds)
            at += seconds
        return stages


def _resident_mb(pid):
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total / 2**20


def _cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def watch(command, env=None):
    """`env` is added to this process's environment."""
    watched, cpu, ended = Watched(time.time()), _cpu_of_children(), threading.Event()
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([str(part) for part in command], env=os.environ | (env or {}), **streams)

    def sample():
        while not ended.wait(SAMPLE_SECONDS):
            watched.memory.append((time.time() - watched.began, _resident_mb(process.pid)))

    def listen():
        for line in process.stderr:
            watched.first_line = watched.first_line or time.time() - watched.began
            watched.errors += line

    threads = [threading.Thread(target=sample), threading.Thread(target=listen)]
    for thread in threads:
        thread.start()
    watched.output = process.stdout.read()
    watched.code = process.wait()
    watched.seconds, watched.cpu_seconds = time.time() - watched.began, _cpu_of_children() - cpu
    ended.set()
    for thread in threads:
        thread.join()
    return watched
