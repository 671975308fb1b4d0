"""Checking what `add` or `update` asks for, and keeping the results that it will replace."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter
from yarl import URL

from ...config import Settings
from ..errors import BadInput
from ..files import replacing
from ..runs.folder import RunFolder
from ..runs.stored import Stored
from ..screening.ledger import Ledger
from ..sources.identifiers import arxiv_id_in, bare_doi
from ..stages.starting import MOST_SEEDS, checked_seeds
from ..steering.additions import hand_in, new_intake
from ..steering.models import Intake
from ..text import one_line
from .models import Before, Growth, growth_log

EARLIER = "earlier"

_RESULTS = (
    *("final.pptx", "final.pdf", "report.md", "report.html", "report.docx", "prisma.png", "comparison.csv"),
    *("references.bib", "references.ris", "claims.json", "research.json", "outline.json", "screening.csv"),
    "searches.json",
)
_WEB_ADDRESS = re.compile(r"https?://|www\.", re.IGNORECASE)
_LONGEST_ADDRESS = 2000


def ledger_before(folder: RunFolder) -> Stored[Ledger]:
    """What an addition that brings nothing goes back to."""
    return Stored(folder.work / "candidates_before.json", TypeAdapter(Ledger))


def addition(folder: RunFolder, settings: Settings, papers: Sequence[Path], named: Sequence[str]) -> Intake:
    intake, named = new_intake(folder, "growth"), [text.strip() for text in named if text.strip()]
    if not papers and not named:
        raise BadInput("There is nothing to add. Name a file, a DOI, an arXiv id or a web page's address.")
    if len(named) > MOST_SEEDS:
        raise BadInput(f"Add at most {MOST_SEEDS} ids and addresses at a time.")
    pages = [text for text in named if _WEB_ADDRESS.match(text) and not (arxiv_id_in(text) or bare_doi(text))]
    intake.pages = list(dict.fromkeys(map(_address, pages)))
    intake.identifiers = checked_seeds([text for text in named if text not in pages])
    intake.files = hand_in(folder, papers, settings) if papers else []
    return intake


def _address(text: str) -> str:
    """With no password, as it will be stored and cited."""
    try:
        link = URL(text if "://" in text else f"https://{text}")
        if link.host and link.port and len(text) <= _LONGEST_ADDRESS:
            return str(link.with_user(None).with_fragment(None))
    except ValueError:
        pass
    raise BadInput(f"“{one_line(text)[:80]}” is no web address. Copy it whole from the browser.")


def update(folder: RunFolder) -> Intake:
    searched = any(search.kind in ("database", "web") for search in folder.searches.load())
    if not searched or not folder.manifest.load().settings.sources:
        raise BadInput(
            f"{folder.path.name} has no searches to repeat: it was made from what you supplied. "
            "Give it newer papers with `litdeck add`."
        )
    return new_intake(folder, "growth").model_copy(update={"repeat": True})


def record_start(folder: RunFolder, intake: Intake) -> None:
    manifest = folder.manifest.load()
    before = Before(
        finished=manifest.state == "done",
        warnings=manifest.warnings,
        warnings_before_writing=folder.steering.load().warnings_before_writing,
    )
    growth = Growth(
        kind="update" if intake.repeat else "add",
        round=intake.round,
        before=before,
        names_papers=bool(intake.identifiers or intake.pages),
    )
    try:
        if before.finished:
            before.papers, before.claims = folder.research.load().papers, folder.review.load().claims
            growth.earlier = f"{EARLIER}/{growth.time:%Y%m%d_%H%M%S}_round{intake.round}"
            for name in (name for name in _RESULTS if (folder.path / name).exists()):
                with replacing(folder.path / growth.earlier / name) as copy:
                    shutil.copyfile(folder.path / name, copy)
        if not intake.repeat:
            ledger_before(folder).save(folder.ledger.load())
        log = growth_log(folder)
        log.save([*log.load(), growth])
    except OSError as error:
        raise BadInput(f"The present results could not be kept ({error.strerror}), so nothing was changed.") from error
