"""Where everything in a run folder is."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from ..checking.verification import CheckedClaims
from ..claims.models import Claim, Extras, PaperClaims, Relations
from ..deck.models import Fault, Outline
from ..errors import BadInput
from ..files import scratch_files
from ..questions.models import Understanding
from ..reading.models import Document
from ..screening.ledger import Ledger
from ..sources.models import Search
from ..steering.models import Steering
from ..writing.models import Review, Theme
from .models import Attempts, Decision, Manifest, Reading, Research
from .stored import Stored
from .trace import mend_trace

MANIFEST = "run.json"
LOCK_PATIENCE = 0.5  # seconds; a listing takes the lock for a moment, to see whether a run is at work

_DOCUMENT = TypeAdapter(Document)
_READING = TypeAdapter(Reading)
_ATTEMPTS = TypeAdapter(Attempts)
_DRAFT = TypeAdapter(PaperClaims)
_EXTRAS = TypeAdapter(Extras)
_CHECKED = TypeAdapter(CheckedClaims)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.report = path / "report.md"
        self.pptx = path / "final.pptx"
        self.pdf = path / "final.pdf"
        self.trace = path / "trace.jsonl"
        self.screening = path / "screening.csv"
        self.index = path / "index"
        self.work = path / "work"

    @cached_property
    def manifest(self) -> Stored[Manifest]:
        return Stored(self.path / MANIFEST, TypeAdapter(Manifest))

    @cached_property
    def searches(self) -> Stored[list[Search]]:
        return Stored(self.path / "searches.json", TypeAdapter(list[Search]), [])

    @cached_property
    def decisions(self) -> Stored[list[Decision]]:
        return Stored(self.path / "decisions.json", TypeAdapter(list[Decision]), [])

    @cached_property
    def research(self) -> Stored[Research]:
        return Stored(self.path / "research.json", TypeAdapter(Research))

    @cached_property
    def claims(self) -> Stored[list[Claim]]:
        return Stored(self.path / "claims.json", TypeAdapter(list[Claim]))

    @cached_property
    def outline(self) -> Stored[Outline]:
        return Stored(self.path / "outline.json", TypeAdapter(Outline))

    @cached_property
    def understanding(self) -> Stored[Understanding]:
        return Stored(self.work / "question.json", TypeAdapter(Understanding))

    @cached_property
    def ledger(self) -> Stored[Ledger]:
        return Stored(self.work / "candidates.json", TypeAdapter(Ledger), Ledger())

    @cached_property
    def relations(self) -> Stored[Relations]:
        return Stored(self.work / "relations.json", TypeAdapter(Relations), Relations())

    @cached_property
    def steering(self) -> Stored[Steering]:
        return Stored(self.work / "steering.json", TypeAdapter(Steering), Steering())

    @cached_property
    def gate_themes(self) -> Stored[list[Theme]]:
        """The groups in which the findings gate shows the claims."""
        return Stored(self.work / "gate_themes.json", TypeAdapter(list[Theme]), [])

    @cached_property
    def review(self) -> Stored[Review]:
        return Stored(self.work / "review.json", TypeAdapter(Review))

    @cached_property
    def proposed_outline(self) -> Stored[Outline]:
        return Stored(self.work / "proposed_outline.json", TypeAdapter(Outline))

    @cached_property
    def faults(self) -> Stored[list[Fault]]:
        return Stored(self.work / "deck_faults.json", TypeAdapter(list[Fault]), [])

    def document(self, paper: str) -> Stored[Document]:
        return Stored(self.work / "documents" / f"{paper}.json", _DOCUMENT)

    def reading(self, paper: str) -> Stored[Reading]:
        return Stored(self.work / "readings" / f"{paper}.json", _READING, Reading())

    def attempts(self, paper: str) -> Stored[Attempts]:
        return Stored(self.work / "attempts" / f"{paper}.json", _ATTEMPTS, Attempts())

    def draft(self, paper: str) -> Stored[PaperClaims]:
        return Stored(self.work / "drafts" / f"{paper}.json", _DRAFT)

    def checked(self, paper: str) -> Stored[CheckedClaims]:
        return Stored(self.work / "checked" / f"{paper}.json", _CHECKED)

    def drafted_extras(self, paper: str) -> Stored[Extras]:
        return Stored(self.work / "drafted_extras" / f"{paper}.json", _EXTRAS, Extras())

    def extras(self, paper: str) -> Stored[Extras]:
        """The runners-up, remarks and profile that passed their check."""
        return Stored(self.work / "extras" / f"{paper}.json", _EXTRAS, Extras())

    def figures(self, paper: str) -> Path:
        return self.path / "figures" / paper

    def text(self, paper: str) -> Path:
        return self.path / f"{paper}.md"

    def tidy(self) -> None:
        """Remove what a killed process left half written. Hold the lock."""
        mend_trace(self.trace)
        asking = (self.work / "fetched", self.path / "plans")  # written with no lock
        for file in list(scratch_files(self.path)):
            if not any(map(file.is_relative_to, asking)):
                file.unlink(missing_ok=True)

    @contextmanager
    def locked(self, patience: float = 0) -> Iterator[None]:
        """Hold the run under a lock that the system releases if the process dies."""
        try:
            held = FileLock(self.path / ".lock").acquire(timeout=patience)
        except Timeout:
            raise BadInput(f"Another litdeck is working on {self.path.name}. Wait for it, or stop it.") from None
        with held:
            for name in [name for name, value in vars(self).items() if isinstance(value, Stored)]:
                delattr(self, name)  # the lock's last holder may have changed it
            yield
