"""The agent that speaks for the user: it starts the run, puts the gates to a person, and hears how it ended."""

from typing import Protocol

from ..services.editing.store import GateFiles
from ..services.errors import LitdeckError
from ..services.runs.folder import RunFolder
from ..services.runs.models import Decision, Gate, Stage
from ..services.runs.trace import append_trace
from ..services.stages.endings import explain
from ..services.stages.events import RunEvent
from ..services.steering.pending import pending_decision
from .member import Member, title_of
from .messages import Approval, Approved, Body, Changed, Done, Ended, Revise
from .team import Team

_STAGE_OF: dict[Gate, Stage] = {"papers": "screen", "findings": "claims", "outline": "outline"}


class User(Protocol):
    def notify(self, event: RunEvent) -> None: ...

    async def decide(self, gate: Gate, folder: RunFolder) -> Decision:
        """Raise WaitingAtGate to wait. Show `papers_at_gate`, `findings_at_gate` or `current_draft`."""
        ...


class Gateway(Member):
    role = "gateway"

    def __init__(self, team: Team, user: User) -> None:
        super().__init__(*self.credentials(team), team)
        self._user = user

    def receive(self, sender: str, body: Body) -> None:
        match body:
            case Approval():
                self.team.start_job(self.title, self._ask(sender, body.gate))
            case Done():
                self.team.end()
            case Ended():
                self.team.end(explain(body.why, self.run.folder))
            case _:
                raise LitdeckError(f"{title_of(sender)} sent the gateway “{body.type}”, which is not meant for it.")

    async def _ask(self, asker: str, gate: Gate) -> None:
        folder = self.run.folder
        if gate != "outline":
            decision = pending_decision(folder, gate)
        elif not (files := GateFiles(folder)).draft.exists():  # a folder from before the outline could be edited
            self.tell(asker, Revise())
            return
        else:  # it may have stopped just after a decision was saved
            decision = None if files.is_current() else files.decisions()[-1]
        decision = decision or await self._hear(asker, gate)
        self.run.enter(_STAGE_OF[gate])
        if decision.again:
            self.tell(asker, Revise() if gate == "outline" else Changed(gate=gate))
        else:
            self.tell(asker, Approved(gate=gate))

    async def _hear(self, asker: str, gate: Gate) -> Decision:
        folder = self.run.folder
        self.run.enter(None)
        self.run.set_state("waiting")
        decision = (await self._user.decide(gate, folder)).model_copy(update={"gate": gate})
        folder.decisions.save([*folder.decisions.load(), decision])
        append_trace(folder.trace, "decision", self.title, title_of(asker), decision)
        self.run.set_state("running")
        return decision
