"""Running a review from the command line."""

import asyncio
import contextlib
import json
import shlex
import signal

from ..config import Settings
from ..services.errors import BadInput, LitdeckError, NoEvidence
from ..services.runs.folder import RunFolder
from ..services.stages.starting import Request, discard_run, start_run
from .console import open_console
from .summary import show_summary
from .terminal import Terminal


def begin(request: Request, settings: Settings, *, yes: bool, as_json: bool) -> None:
    carry_on(start_run(request, settings), settings, yes=yes, as_json=as_json, new=True)


def carry_on(folder: RunFolder, settings: Settings, *, yes: bool, as_json: bool, new: bool = False) -> None:
    try:
        with Terminal(open_console(stderr=True), pass_gates=yes) as terminal:
            _run_until_stopped(folder, settings, terminal)
    except LitdeckError as error:
        if isinstance(error, BadInput):
            if new and not folder.searches.load() and not folder.decisions.load():
                discard_run(folder)
        elif not isinstance(error, NoEvidence):
            error.add_note(f"Nothing is lost. To go on: litdeck resume {shlex.quote(str(folder.path))}")
        raise
    finally:
        if as_json and folder.path.exists():
            print(json.dumps({"run": str(folder.path)}))
    show_summary(open_console(stderr=as_json), folder, settings)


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
