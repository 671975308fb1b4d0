"""`litdeck add` and `litdeck update`."""

from collections.abc import Sequence
from pathlib import Path

from ..agents.growing import prepare_addition, prepare_update
from ..config import Settings
from ..services.runs.folder import RunFolder
from ..services.runs.library import find_run
from .finished import sorted_items
from .reviews import carry_on


def add_to(run: str, items: Sequence[str | Path], settings: Settings, *, yes: bool, as_json: bool) -> None:
    folder = find_run(run, settings.out)
    prepare_addition(folder, settings, *sorted_items(items))
    carry_on(RunFolder(folder.path), settings, yes=yes, as_json=as_json)


def bring_up_to_date(run: str, settings: Settings, *, yes: bool, as_json: bool) -> None:
    folder = find_run(run, settings.out)
    prepare_update(folder, settings)
    carry_on(RunFolder(folder.path), settings, yes=yes, as_json=as_json)
