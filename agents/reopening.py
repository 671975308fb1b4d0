"""Putting a finished run back at a gate."""

from typing import Literal

from ..services.errors import BadInput
from ..services.runs.folder import RunFolder
from ..services.runs.models import Decision, Handoff
from .gateway import Gateway
from .messages import Approval
from .summarizer import Summarizer
from .verifier import Verifier

_ASKER = {"papers": Verifier.role, "findings": Summarizer.role}


def reopen(folder: RunFolder, gate: Literal["papers", "findings"], decision: Decision | None = None) -> None:
    """The run then waits there like any other. `conduct` follows the decision, or asks for one.

    The report and the deck stay as they are until the run has made new ones.
    """
    with folder.locked():
        manifest, steering = folder.manifest.load(), folder.steering.load()
        unlucky = manifest.state == "no_evidence" and gate == "papers" and folder.understanding.exists()
        if manifest.state != "done" and not unlucky:
            raise BadInput(f"{folder.path.name} is not a finished review. Resume it first.")
        steering.answered, steering.replies = len(folder.decisions.load()), []
        manifest.warnings = manifest.warnings[: steering.warnings_before_writing]
        steering.warnings_before_writing = None
        folder.steering.save(steering)
        manifest.state, manifest.gate, manifest.error = "waiting", gate, None
        message = Approval(gate=gate).model_dump(mode="json")
        manifest.handoff = Handoff(sender=_ASKER[gate], to=Gateway.role, message=message)
        folder.manifest.save(manifest)
        if decision:
            folder.decisions.save([*folder.decisions.load(), decision.model_copy(update={"gate": gate})])
