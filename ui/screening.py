"""`litdeck screen`: a score, a decision and a reason for each record of an export."""

import asyncio
import json
import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from ..config import Settings
from ..services.caching.upkeep import keep_within_limit
from ..services.cluster import workers_for
from ..services.errors import BadInput, BudgetSpent, LitdeckError
from ..services.language.gateway import ModelGateway, cached_account
from ..services.questions.models import Understanding
from ..services.questions.understanding import checked_question, understand
from ..services.records.reader import read_records
from ..services.screening.batch import Row, screen_batch
from ..services.screening.criteria import checked_criteria
from ..services.screening.decisions import placed, read_marks
from ..services.screening.pool import without_genre
from ..services.screening.sheets import YOUR_DECISION, write_csv, write_ris
from ..services.sources.models import Paper
from ..services.text import counted, one_line
from ..services.workers import Workers
from .console import open_console

_SHOWN = {"include": 20, "unsure": 10, "exclude": 10, "duplicate": 5}
_COLOURS = {"include": "green", "unsure": "yellow", "exclude": "red", "duplicate": "dim"}
_PROBLEMS_SHOWN = 20
_SECONDS_BETWEEN_LINES = 5
_BAR_WIDTH = 20


class _Watcher:
    """A live bar on a terminal; in a log, a line every few seconds."""

    def __init__(self) -> None:
        self._console = open_console(stderr=True)
        columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self.bars = Progress(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)

    def say(self, text: str) -> None:
        self._console.print(one_line(text))

    def step(self, name: str) -> Callable[[int, int], None]:
        task, printed = self.bars.add_task(name, visible=False), float("-inf")

        def advance(done: int, total: int) -> None:
            nonlocal printed
            self.bars.update(task, completed=done, total=total, visible=True)
            if self.bars.disable and (done == total or time.monotonic() - printed >= _SECONDS_BETWEEN_LINES):
                printed = time.monotonic()
                self._console.print(f"{name} [{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {done / total:.0%}")

        return advance


def screen_records(
    question: str,
    records: Sequence[Path],
    settings: Settings,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    decisions: Path | None = None,
    csv: Path | None = None,
    ris: Path | None = None,
    as_json: bool = False,
) -> None:
    understanding = understand(without_genre(checked_question(question)), date.today().year)
    understanding.include, understanding.exclude = checked_criteria(include), checked_criteria(exclude)
    if not records:
        raise BadInput("There is nothing to screen. Name an export with --records FILE.")
    _check_outputs(records, decisions, csv, ris)
    watcher = _Watcher()
    papers = [paper for path in records for paper in _read(path, watcher)]
    kept = _decided(decisions, papers, watcher) if decisions else {}
    watcher.say(f"Screening {counted(len(papers), 'record')} for: {understanding.describe(searching=False)}")
    with workers_for(settings) as workers, watcher.bars:
        rows = asyncio.run(_screen(papers, understanding, kept, settings, workers, watcher))
    keep_within_limit(settings)

    if as_json:
        out = [{"title": r.paper.title, "score": r.score, "decision": r.decision, "reason": r.reason} for r in rows]
        print(json.dumps({"records": out}))
    else:
        _show(rows)
    counts: Counter[str] = Counter(row.decision for row in rows)
    watcher.say(", ".join(f"{counts[decision]:,} {decision}" for decision in _SHOWN) + ".")
    if ris:
        write_ris(rows, ris)
        watcher.say(f"The included and unsure records are in {ris}.")
    if csv:
        write_csv(rows, csv)
        watcher.say(f"All are in {csv}. Write keep or drop under {YOUR_DECISION}, and add --decisions {csv}.")


async def _screen(
    papers: list[Paper],
    understanding: Understanding,
    kept: dict[int, bool],
    settings: Settings,
    workers: Workers,
    watcher: _Watcher,
) -> list[Row]:
    model = (
        ModelGateway(settings, settings.model, lambda call: None, cached_account(settings)) if settings.model else None
    )
    if model:
        try:
            await model.verify()
        except (BadInput, BudgetSpent):
            raise
        except LitdeckError as error:  # a server in trouble may recover, and a failed call excludes nothing
            watcher.say(str(error))
    return await screen_batch(papers, understanding, kept, settings, workers, model, watcher)


def _check_outputs(records: Sequence[Path], decisions: Path | None, csv: Path | None, ris: Path | None) -> None:
    taken = {path.resolve() for path in records}
    for path in filter(None, [csv, ris]):
        if path.resolve() in taken or (path is ris and decisions and path.resolve() == decisions.resolve()):
            raise BadInput(f"{path} is named twice, and would be overwritten. Give the output another name.")
        folder = next(folder for folder in path.resolve().parents if folder.exists()) if not path.is_dir() else None
        if folder is None or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise BadInput(f"Cannot write {path}. Name a file in a folder that you may write to.")
        taken.add(path.resolve())
    if csv and not (decisions and decisions.resolve() == csv.resolve()) and _holds_decisions(csv):
        raise BadInput(f"{csv} holds decisions of yours. Add --decisions {csv}, or give the output another name.")


def _holds_decisions(path: Path) -> bool:
    try:
        return bool(read_marks(path))
    except BadInput:
        return False


def _read(path: Path, watcher: _Watcher) -> list[Paper]:
    file = read_records(path)
    for problem in file.problems[:_PROBLEMS_SHOWN]:
        watcher.say(f"{path.name}, {problem}")
    if len(file.problems) > _PROBLEMS_SHOWN:
        watcher.say(f"{path.name} has {counted(len(file.problems) - _PROBLEMS_SHOWN, 'more broken record')}.")
    return file.papers


def _decided(path: Path, papers: list[Paper], watcher: _Watcher) -> dict[int, bool]:
    kept, strays = placed(read_marks(path), papers)
    if strays:
        watcher.say(f"{counted(len(strays), 'decision')} in {path} fit no record; the first is in row {strays[0].row}.")
    if not kept:
        raise BadInput(f"{path} holds no decision on these records. Write keep or drop under {YOUR_DECISION}.")
    watcher.say(
        f"Learning from your decisions: {sum(kept.values()):,} kept, {len(kept) - sum(kept.values()):,} dropped."
    )
    return kept


def _show(rows: Sequence[Row]) -> None:
    console, table = open_console(), Table("Record", "Decision", "Score", "Title and reason", box=None)
    ranked = sorted(enumerate(rows, 1), key=lambda item: (item[1].kept is not None, -item[1].score))
    whole = len(rows) <= sum(_SHOWN.values())
    for decision, most in _SHOWN.items():
        alike = [(number, row) for number, row in ranked if row.decision == decision]
        for number, row in alike if whole else alike[:most]:
            about = Text.assemble(one_line(row.paper.title) or "(no title)", "\n", (one_line(row.reason), "dim"))
            table.add_row(str(number), Text(decision, _COLOURS[decision]), f"{row.score:.2f}", about)
        if not whole and len(alike) > most:
            table.add_row("", decision, "", f"and {len(alike) - most:,} more; --csv FILE lists them all")
    console.print(table, soft_wrap=False)
