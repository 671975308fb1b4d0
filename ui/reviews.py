"""Running a review from the command line."""

import asyncio
import contextlib
import json
import signal
import textwrap
import threading
from collections.abc import Iterator

from ..config import Settings
from ..services.errors import BadInput, BudgetSpent, LitdeckError, NoEvidence
from ..services.growth.changes import latest_changes
from ..services.runs.folder import RunFolder
from ..services.stages.starting import Request, discard_run, start_run
from .console import open_console, show_text
from .finished import resuming
from .progress import print_line
from .summary import show_summary
from .terminal import Terminal

_SILENT_SECONDS = 0.5


def begin(request: Request, settings: Settings, *, yes: bool, as_json: bool) -> None:
    # Large exports and folders take a while. A quick refusal needs no line before it.
    slow = threading.Timer(_SILENT_SECONDS, print_line, [open_console(stderr=True), "Starting", "taking in your files"])
    slow.start()
    try:
        folder = start_run(request, settings)
    finally:
        slow.cancel()
    carry_on(folder, settings, yes=yes, as_json=as_json, new=True)


def carry_on(folder: RunFolder, settings: Settings, *, yes: bool, as_json: bool, new: bool = False) -> None:
    changes = None
    try:
        with accounted_for(folder, new), Terminal(open_console(stderr=True), pass_gates=yes) as terminal:
            _run_until_stopped(folder, settings, terminal)
        changes = latest_changes(folder)
    finally:
        if as_json and folder.path.exists():
            grown = {"changes": changes.model_dump(mode="json")} if changes else {}
            print(json.dumps({"run": str(folder.path)} | grown))
    console = open_console(stderr=as_json)
    if not (changes and changes.untouched):
        show_summary(console, folder, settings)
    if changes:
        console.print(f"\nWhat the latest {changes.kind} changed", style="bold")
        show_text(console, textwrap.indent(changes.describe(), "  "))


@contextlib.contextmanager
def accounted_for(folder: RunFolder, new: bool = False) -> Iterator[None]:
    """A run that stops says how to go on. A new one that was refused before any work is thrown away."""
    try:
        yield
    except LitdeckError as error:
        if isinstance(error, BadInput):
            if new and not folder.searches.load() and not folder.decisions.load():
                discard_run(folder)
        elif not isinstance(error, NoEvidence | BudgetSpent):
            error.add_note(f"Nothing is lost. To go on: {resuming(folder)}")
        raise


def _run_until_stopped(folder: RunFolder, settings: Settings, terminal: Terminal) -> None:
    async def run() -> None:
        from ..agents.standalone import conduct_alone

        if task := asyncio.current_task():
            with contextlib.suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await conduct_alone(folder, settings, terminal)

    try:
        asyncio.run(run())
    except (KeyboardInterrupt, asyncio.CancelledError):
        raise LitdeckError("Interrupted.") from None
    except OSError as error:
        raise LitdeckError(f"The run stopped: {error}.") from error
