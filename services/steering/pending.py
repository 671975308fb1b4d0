"""Each decision is acted on once, however often a run is stopped and resumed."""

from ..runs.folder import RunFolder
from ..runs.models import Decision, Gate
from .models import Intake, Outcome


def pending_decision(folder: RunFolder, gate: Gate) -> Decision | None:
    """The decision at that gate which is recorded, and not yet dealt with."""
    unanswered = folder.decisions.load()[folder.steering.load().answered :]
    return unanswered[-1] if unanswered and unanswered[-1].gate == gate else None


def conclude(folder: RunFolder, decision: Decision, done: list[str], refused: list[str], intake: Intake | None) -> None:
    """An approval that was not followed in full brings the gate back too."""
    outcome: Outcome = "take_in" if intake else "ask_again" if decision.again or refused else "go_on"
    steering = folder.steering.load()
    steering.answered, steering.outcome = len(folder.decisions.load()), outcome
    steering.replies = [] if outcome == "go_on" else refused + done
    steering.intake = intake or steering.intake
    folder.steering.save(steering)
