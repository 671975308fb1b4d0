"""The user at a terminal, or the lack of one."""

import asyncio
import os
import sys
import threading
from concurrent.futures import Future
from types import TracebackType
from typing import Self

from rich.console import Console

from ..services.errors import BadInput, WaitingAtGate
from ..services.runs.folder import RunFolder
from ..services.runs.models import Decision, Gate
from ..services.stages.events import Notice, RunEvent
from .findings_gate import findings_view
from .gates import QUITTING, Command, GateView, parse_command
from .outline_gate import OutlineGate
from .papers_gate import addition, papers_view
from .progress import StageProgress

_LONGEST_ANSWER = 4096


class Terminal:
    def __init__(self, console: Console, pass_gates: bool) -> None:
        self._console = console
        self._pass_gates = pass_gates
        self._progress = StageProgress(console)
        self._outline_gate = OutlineGate(console, self._ask)

    def __enter__(self) -> Self:
        self._progress.starting()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        if kind is None:
            self._progress.finish()
        self._progress.clear()

    def notify(self, event: RunEvent) -> None:
        if isinstance(event, Notice):
            self._console.print(f"! {event.text}", style="yellow")
        else:
            self._progress.update(event)

    async def decide(self, gate: Gate, folder: RunFolder) -> Decision:
        if self._pass_gates:
            return Decision(gate=gate, by="--yes")
        self._progress.finish()
        if sys.stdin is None or not sys.stdin.isatty():
            raise WaitingAtGate(f"Waiting at the {gate} gate, with no terminal to ask in. Resume in one, or add --yes.")
        if gate == "outline":
            return await self._outline_gate.decide(folder)
        return await self._decide_on_list(gate, folder)

    async def _ask(self, gate: Gate, hint: str) -> str:
        self._console.print(f"{hint}\n{gate}> ", style="bold", end="")
        answer = await _read_line()
        if not answer or answer.strip().casefold() in QUITTING:  # an empty read is Ctrl-D, never approval
            raise WaitingAtGate(f"The run waits at the {gate} gate.")
        return answer

    async def _decide_on_list(self, gate: Gate, folder: RunFolder) -> Decision:
        view = papers_view(folder) if gate == "papers" else findings_view(folder)
        view.show(self._console)
        while True:
            try:
                command = parse_command(await self._ask(gate, view.help))
                if command.verb == "approve":
                    return view.decision()
                if command.verb in ("add", "search", "edit"):
                    return _request(command, view, folder)
                view.change(command)
            except BadInput as error:
                self._console.print(str(error), style="yellow")
            else:
                view.show(self._console)


def _request(command: Command, view: GateView, folder: RunFolder) -> Decision:
    """What only the agents can answer goes to them at once, with the changes made so far."""
    decision = view.decision()
    decision.again = True
    if command.verb == "search":
        decision.search = command.text
    elif command.verb == "edit":
        decision.wordings = view.wording(command)
    else:
        decision.add, decision.files = addition(command.text, folder)
    return decision


async def _read_line() -> str:
    """Off the loop, which must go on serving the agents; on a daemon thread, which cannot hold up the exit."""
    line: Future[str] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            line.set_result(os.read(sys.stdin.fileno(), _LONGEST_ANSWER).decode(errors="replace"))
        except OSError:
            line.set_result("")

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
