"""The outline gate's files in a run folder."""

from weakref import WeakKeyDictionary

from pydantic import TypeAdapter

from ..runs.folder import RunFolder
from ..runs.models import Decision
from ..runs.stored import Stored
from ..writing.models import Review
from .models import Carried, Draft, Interpretation, Support

_DRAFT = TypeAdapter(Draft)
_CARRIED = TypeAdapter(Carried)
_REVIEW = TypeAdapter(Review)
_SUPPORTS = TypeAdapter(dict[str, Support])
_INTERPRETATIONS = TypeAdapter(dict[str, Interpretation])
# Remembered with the folder, as its review is: read anew, that of 1,000 papers would take another 120 MB.
_UNEDITED: WeakKeyDictionary[RunFolder, Stored[Review]] = WeakKeyDictionary()


class GateFiles:
    """The draft follows from the others and decisions.json; the last two keep a model from being asked twice."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self.draft = Stored(folder.work / "outline_draft.json", _DRAFT)
        self.unedited_review = _UNEDITED.setdefault(folder, Stored(folder.work / "unedited_review.json", _REVIEW))
        self.supports = Stored(folder.work / "edit_checks.json", _SUPPORTS, {})
        self.interpretations = Stored(folder.work / "feedback.json", _INTERPRETATIONS, {})
        self.carried = Stored(folder.work / "carried_edits.json", _CARRIED)  # only until the others are up to date

    def decisions(self) -> list[Decision]:
        return [decision for decision in self._folder.decisions.load() if decision.gate == "outline"]

    def is_current(self) -> bool:
        return self.draft.exists() and self.draft.load().answered == len(self.decisions())


def current_draft(folder: RunFolder) -> Draft:
    """What to show when `User.decide` is asked about the outline."""
    return GateFiles(folder).draft.load()
