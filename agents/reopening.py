"""Putting a finished run back at a gate."""

from typing import Literal

from ..services.errors import BadInput
from ..services.runs.folder import LOCK_PATIENCE, RunFolder
from ..services.runs.models import Decision, Gate, Handoff
from .gateway import Gateway
from .messages import Approval
from .summarizer import Summarizer
from .verifier import Verifier

_ASKER = {"papers": Verifier.role, "findings": Summarizer.role}


def reopen(folder: RunFolder, gate: Literal["papers", "findings"], decision: Decision | None = None) -> None:
    """The run then waits there like any other. `conduct` follows the decision, or asks for one.

    The report and the deck stay as they are until the run has made new ones.
    """
    with folder.locked(LOCK_PATIENCE):
        require_finished(folder, or_without_evidence=gate == "papers")
        message = Approval(gate=gate).model_dump(mode="json")
        rewind(folder, Handoff(sender=_ASKER[gate], to=Gateway.role, message=message), gate)
        if decision:
            folder.decisions.save([*folder.decisions.load(), decision.model_copy(update={"gate": gate})])


def require_finished(folder: RunFolder, or_without_evidence: bool) -> None:
    state = folder.manifest.load().state
    if state != "done" and not (or_without_evidence and state == "no_evidence" and folder.understanding.exists()):
        raise BadInput(f"{folder.path.name} is not a finished review. Resume it first.")


def rewind(folder: RunFolder, handoff: Handoff, gate: Gate | None) -> None:
    """The run will go on from that message. Hold its lock."""
    manifest, steering = folder.manifest.load(), folder.steering.load()
    steering.answered, steering.replies = len(folder.decisions.load()), []
    manifest.warnings = manifest.warnings[: steering.warnings_before_writing]
    steering.warnings_before_writing = None
    folder.steering.save(steering)
    manifest.state, manifest.gate, manifest.error = "waiting" if gate else "running", gate, None
    manifest.handoff = handoff
    folder.manifest.save(manifest)
