"""Progress by stage: a live line in a terminal, and a plain one when the stage is over."""

import time

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as LiveLine
from rich.text import Text

from ..services.runs.models import Stage
from ..services.stages.events import Progress

LABELS: dict[Stage, str] = {
    "understand": "Question",
    "search": "Search",
    "screen": "Screening",
    "read": "Reading",
    "claims": "Claims",
    "outline": "Outline",
    "deck": "Deck",
}


def print_line(console: Console, label: str, note: str, aside: str = "") -> None:
    console.print(Text.assemble((f"{label:<11}", "bold"), note, (aside, "dim")))


class StageProgress:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._live: LiveLine | None = None
        self._latest: Progress | None = None
        self._since = time.monotonic()

    def starting(self) -> None:
        label, note = "Starting", "the agents are logging in"
        self._open(label, note)
        if not self._live:
            print_line(self._console, label, note)

    def update(self, progress: Progress) -> None:
        if self._latest is None or self._latest.stage != progress.stage:
            self.finish()
            self._open(LABELS[progress.stage], "")
        self._latest = progress
        if self._live:
            count = f"{progress.done}/{progress.total} " if progress.total else ""
            task = self._live.task_ids[0]
            self._live.update(task, completed=progress.done, total=progress.total, note=count + progress.note)

    def _open(self, label: str, note: str) -> None:
        self._since = time.monotonic()
        if self._console.is_terminal:
            columns = SpinnerColumn(finished_text="·"), TextColumn("{task.description:<9}"), BarColumn(20)
            self._live = LiveLine(
                *columns,
                TimeElapsedColumn(),
                TextColumn("{task.fields[note]}", markup=False),
                console=self._console,
                transient=True,
                refresh_per_second=5,
            )
            self._live.add_task(label, total=None, note=note)
            self._live.start()

    def finish(self) -> None:
        """Leave a line for the stage that has just ended."""
        latest = self._latest
        self.clear()
        if latest and latest.note:
            print_line(self._console, LABELS[latest.stage], latest.note, f"  {time.monotonic() - self._since:.1f} s")

    def clear(self) -> None:
        if self._live:
            self._live.stop()
        self._live = self._latest = None
