"""An export is parsed to refuse it early. The result waits in the run folder, so that it is parsed only once."""

from pathlib import Path

from pydantic import TypeAdapter

from ..records.models import RecordFile
from .folder import RunFolder
from .stored import Stored


def parsed_export(folder: RunFolder, copy: Path) -> Stored[RecordFile]:
    """`copy` is the export under inputs/records/<number>/."""
    return Stored(folder.work / "exports" / f"{copy.parent.name}.json", TypeAdapter(RecordFile))


def take_export(folder: RunFolder, copy: Path) -> RecordFile:
    """A run that stops before the records are in its ledger parses the copy."""
    from ..records.reader import read_records

    parsed = parsed_export(folder, copy)
    if not parsed.exists():
        return read_records(copy)
    records = parsed.load()
    parsed.discard()
    return records
