"""Whether an `add` or `update` gives cause to write the review again, and putting the run back if it does not."""

import shutil
from contextlib import suppress

from ..stages.run import Run
from ..stages.screening import save_ledger
from ..steering.models import Intake
from ..text import counted
from ..writing.flow_paragraph import day
from .models import Growth, growth_log
from .preparing import EARLIER, ledger_before


def conclude_growth(run: Run, intake: Intake) -> bool:
    """Returns whether anything has changed. Doing it twice does no harm."""
    log = growth_log(run.folder)
    growth = log.load()[-1]
    if growth.outcome is None:
        _take_stock(run, intake, growth)
        log.save(log.load())
    if growth.outcome == "untouched":
        _put_back(run, intake, growth)
        growth.earlier = None
        log.save(log.load())
    elif growth.kind == "update":
        run.warn(
            f"The searches were repeated on {day(growth.time.date())}, as round {growth.round}. "
            "Records seen before are not counted again."
        )
    return growth.outcome == "changed"


def _take_stock(run: Run, intake: Intake, growth: Growth) -> None:
    folder, ledger = run.folder, run.folder.ledger.load()
    new = [candidate for candidate in ledger.candidates if candidate.round == intake.round]
    growth.screened, growth.relevant = len(new), sum(candidate.relevant for candidate in new)
    errors = [search.error for search in folder.searches.load() if search.round == intake.round and search.error]
    failures = [failure for step in intake.failures.values() for failure in step]
    growth.failures = list(dict.fromkeys(errors * intake.repeat + failures))
    growth.notes = [it for step in intake.replies.values() for it in step if not it.startswith("Added ")]
    if left := sum(candidate.in_reserve for candidate in new):
        growth.notes.append(f"{counted(left, 'further relevant paper')} in screening.csv went unread.")
    chosen = {candidate.paper.id: candidate.paper for candidate in ledger.chosen()}
    same = chosen.keys() == set(intake.chosen_before) and all(
        (today := chosen.get(paper.id))
        and (today.retracted, today.off_topic) == (paper.retracted, paper.off_topic)
        and ((reading := folder.reading(paper.id).load()).outcome, reading.file) == (paper.read_from, paper.file)
        for paper in growth.before.papers
    )
    read = {paper.id for paper in growth.before.papers}
    retried = any(folder.reading(paper).load().outcome != "lost" for paper in chosen.keys() - read)
    growth.outcome = "untouched" if growth.before.finished and same and not (new or retried) else "changed"


def _put_back(run: Run, intake: Intake, growth: Growth) -> None:
    """A repeated search that was answered stays in the log: it shows up to when the review is current."""
    folder, before = run.folder, growth.before
    searches = folder.searches.load()
    folder.searches.save([it for it in searches if it.round != intake.round or (intake.repeat and not it.error)])
    if not intake.repeat:
        save_ledger(run, ledger_before(folder).load())
        run.manifest.inputs = [own for own in run.manifest.inputs if own not in intake.files]
        for own in intake.files:
            for file in filter(None, (own.file, own.companion)):
                (folder.path / file).unlink(missing_ok=True)
            folder.reading(own.id).discard()
            folder.document(own.id).discard()
            shutil.rmtree(folder.figures(own.id), ignore_errors=True)
    if growth.earlier:
        shutil.rmtree(folder.path / growth.earlier, ignore_errors=True)
        with suppress(OSError):  # it holds other ones
            (folder.path / EARLIER).rmdir()
    steering = folder.steering.load()
    steering.warnings_before_writing = before.warnings_before_writing
    folder.steering.save(steering)
    run.manifest.warnings = list(before.warnings)
    run.save()
