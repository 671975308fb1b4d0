"""Making a finished run ready to take in more papers. `conduct` then sees it through, like any stopped run."""

from collections.abc import Sequence
from pathlib import Path

from ..config import Settings
from ..services.growth.preparing import addition, record_start, update
from ..services.runs.folder import LOCK_PATIENCE, RunFolder
from ..services.runs.models import Handoff
from ..services.steering.models import Intake
from .messages import TakeIn
from .reopening import require_finished, rewind
from .retrieval import Retrieval
from .verifier import Verifier


def prepare_addition(folder: RunFolder, settings: Settings, papers: Sequence[Path], ids_or_urls: Sequence[str]) -> None:
    """Naming an id or an address is leave to fetch it, even for a run that was made offline."""
    with folder.locked(LOCK_PATIENCE):
        require_finished(folder, or_without_evidence=True)
        _begin(folder, addition(folder, settings, papers, ids_or_urls))


def prepare_update(folder: RunFolder, settings: Settings) -> None:
    """Raises BadInput for a run that has no searches to repeat."""
    with folder.locked(LOCK_PATIENCE):
        require_finished(folder, or_without_evidence=True)
        _begin(folder, update(folder))


def _begin(folder: RunFolder, intake: Intake) -> None:
    record_start(folder, intake)
    folder.steering.load().intake = intake
    rewind(folder, Handoff(sender=Verifier.role, to=Retrieval.role, message=TakeIn().model_dump(mode="json")), None)
