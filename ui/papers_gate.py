"""The papers gate in a terminal."""

import contextlib
import os
import shlex
from pathlib import Path

from ..services.errors import BadInput
from ..services.runs.folder import RunFolder
from ..services.runs.models import OwnFile
from ..services.settings import load_settings
from ..services.stages.starting import checked_seeds
from ..services.steering.additions import hand_in
from ..services.steering.views import PaperRow, papers_at_gate
from .gates import GateView, Item


def _item(row: PaperRow) -> Item:
    return Item(
        id=row.paper.id,
        headline=f"{row.paper.title} ({row.paper.year or 'n.d.'})",
        detail=f"{'new · ' * row.new}score {row.score:.2f} · {row.availability} · {row.reason}",
        flag=row.flag,
        proposed=row.chosen,
    )


def papers_view(folder: RunFolder) -> GateView:
    view = papers_at_gate(folder)
    items = list(map(_item, view.papers))
    return GateView("papers", "Which papers should be read?", items, view.replies, view.can_search)


def addition(text: str, folder: RunFolder) -> tuple[list[str], list[OwnFile]]:
    """The DOIs or the files that `add` names. A path may be quoted or escaped, as when dragged into a terminal."""
    readings = [[text.strip("\"'")]]
    with contextlib.suppress(ValueError):
        readings.append(shlex.split(text))
    for names in readings:
        paths = [os.path.expanduser(name) for name in names]
        if paths and all(map(os.path.exists, paths)):
            return [], hand_in(folder, list(map(Path, paths)), load_settings())
    for names in readings[::-1]:
        with contextlib.suppress(BadInput):
            if identifiers := checked_seeds([name.strip(",") for name in names]):
                return identifiers, []
    raise BadInput("There is no such file, and it is no DOI or arXiv id. Nothing was changed.")
