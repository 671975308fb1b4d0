"""What the user asks to have taken in: files, DOIs, and other words to search in."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ...config import Settings
from ..errors import BadInput
from ..files import replacing
from ..questions.models import Query
from ..questions.understanding import MAX_QUESTION_LENGTH, understand
from ..runs.folder import RunFolder
from ..runs.models import Decision, Gate, OwnFile
from ..sources.own_papers import find_papers, safe_id
from ..stages.starting import MOST_SEEDS, checked_seeds
from ..text import one_line
from .models import Intake

_OFFLINE = "This review is offline and asks no source, so it cannot {}. You can add papers as files."


def hand_in(folder: RunFolder, paths: Sequence[Path], settings: Settings) -> list[OwnFile]:
    """Copy files into the run. They become part of it through a decision that names them in `files`."""
    try:
        papers = find_papers(paths).papers
        for file in (file for paper in papers for file in (paper.path, paper.companion) if file):
            if file.stat().st_size > settings.max_file_mb * 2**20:
                raise BadInput(f"{file.name} is larger than {settings.max_file_mb} MB. Raise LITDECK_MAX_FILE_MB.")
        taken = {candidate.paper.id.casefold() for candidate in folder.ledger.load().candidates}
        taken |= {own.id.casefold() for own in folder.manifest.load().inputs}
        taken |= {file.stem.casefold() for file in folder.path.glob("papers/*")}
        files = [OwnFile(id=safe_id(paper.path.stem, taken), name=one_line(paper.path.name)) for paper in papers]
        for own, paper in zip(files, papers, strict=True):
            own.file = _copied(paper.path, folder, own.id)
            own.companion = _copied(paper.companion, folder, own.id) if paper.companion else None
    except BadInput as error:
        message = str(error).removeprefix("--papers ")
        for path in paths:  # an upload's folder means nothing to its user
            message = message.replace(str(path), path.name)
        raise BadInput(message) from error
    except OSError as error:
        raise BadInput(f"The file could not be copied into the run: {error.strerror}. Check it.") from error
    return files


def _copied(source: Path, folder: RunFolder, paper: str) -> str:
    name = f"papers/{paper}{source.suffix.lower()}"
    with replacing(folder.path / name) as copy:
        shutil.copyfile(source, copy)
    return name


def can_search(folder: RunFolder) -> bool:
    return bool(folder.manifest.load().settings.sources)


def queries_for(folder: RunFolder, words: str, round: int) -> list[Query]:
    understood = understand(words, folder.manifest.load().created.year)
    return [query.model_copy(update={"round": round}) for query in understood.queries if understood.keywords]


def new_intake(folder: RunFolder, asked_at: Gate | Literal["growth"]) -> Intake:
    ledger = folder.ledger.load()
    rounds = [candidate.round for candidate in ledger.candidates] + [search.round for search in folder.searches.load()]
    rounds += [query.round for query in folder.understanding.load().queries]
    last = folder.steering.load().intake
    return Intake(
        asked_at=asked_at,
        round=max([*rounds, last.round if last else 1]) + 1,
        duplicates_before=len(ledger.duplicates),
        chosen_before=[candidate.paper.id for candidate in ledger.chosen()],
    )


def intake_of(folder: RunFolder, decision: Decision) -> tuple[Intake | None, list[str]]:
    """What can be done of the decision's `search`, `add` and `files`, and the reason for each part that cannot."""
    intake, refused = new_intake(folder, decision.gate), []
    intake.files = decision.files
    if words := one_line(decision.search):
        if fault := _fault_of(folder, words):
            refused.append(fault)
        else:
            intake.search = words
    if decision.add and not can_search(folder):
        refused.append(_OFFLINE.format("look up a DOI"))
    elif len(decision.add) > MOST_SEEDS:
        refused.append(f"Add at most {MOST_SEEDS} papers at a time.")
    else:
        for given in decision.add:
            try:
                intake.identifiers += [it for it in checked_seeds([given]) if it not in intake.identifiers]
            except BadInput as error:
                refused.append(str(error))
    return intake if intake.search or intake.identifiers or intake.files else None, refused


def _fault_of(folder: RunFolder, words: str) -> str | None:
    if not can_search(folder):
        return _OFFLINE.format("search")
    if len(words) > MAX_QUESTION_LENGTH:
        return f"The search is longer than {MAX_QUESTION_LENGTH:,} characters. Shorten it."
    if not queries_for(folder, words, round=1):
        return f"“{words[:80]}” has no word to search for. Name the subject."
    return None
