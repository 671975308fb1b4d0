"""What a resumed run tries again, and the warnings that it takes back. Nothing that the user has approved changes."""

from collections.abc import Callable

from ..evidence.indexing import is_indexed
from ..runs.folder import RunFolder
from ..runs.models import OwnFile
from ..sources.models import Search
from .run import Run

CLOSED_ROUTE = " was not asked for again in this run: "
INCOMPLETE_SEARCH = "The search is incomplete. "
UNFOLLOWED = "Not all citations could be followed. "
UNCONFIRMED = "Not all of your papers could be confirmed, or checked for retraction. "

_KEYWORDS_ALONE = "Going on with keywords (BM25) alone."
_SCREENED_BY_KEYWORDS = "The papers were screened by keywords (BM25) alone, as the embedding model was not at hand."
_UNRELATED = "What the papers say of each other could not be looked for"
_DRAFT_FAILURES = (
    "No claims could be drawn from “{}”: ",
    "The claims of “{}” were extracted, not worded by the model: ",
)
_UNNAMED_FAILURES = "The claims of further papers were extracted, not worded by the model: "
_TALLY_OF_FAILURES = "In all, the claims of "
_JUDGED = "passed the check."  # the end of a warning about the model's work, and not about its absence
_OF_RENDERING = (
    "There is no final.pdf",
    "report.html shows the quotes",
    "References are set in APA style",
    "The vision model ",
    "Check slide ",
)


def withdraw(run: Run, is_stale: Callable[[str], bool]) -> None:
    warnings, steering = run.manifest.warnings, run.folder.steering.load()
    if not any(map(is_stale, warnings)):
        return
    if before := steering.warnings_before_writing:
        steering.warnings_before_writing = before - sum(map(is_stale, warnings[:before]))
        run.folder.steering.save(steering)
    warnings[:] = [warning for warning in warnings if not is_stale(warning)]
    run.save()


def withdraw_mended_searches(run: Run) -> None:
    errors = [search.error for search in run.folder.searches.load() if search.error]
    kinds = (INCOMPLETE_SEARCH, UNFOLLOWED)
    standing = {kind + error for kind in kinds for error in errors}
    withdraw(run, lambda warning: warning.startswith(kinds) and warning not in standing)


def withdraw_of_rendering(run: Run) -> None:
    """The report and the deck are made anew, and what is still wrong is said again."""
    withdraw(run, lambda warning: warning.startswith(_OF_RENDERING))


def withdraw_of_writing(run: Run) -> None:
    """Likewise for the review, which has not been handed on."""
    steering = run.folder.steering.load()
    if (before := steering.warnings_before_writing) is not None:
        del run.manifest.warnings[before:]
        run.save()
        run.folder.steering.save(steering.model_copy(update={"warnings_before_writing": None}))


def papers_stand(folder: RunFolder) -> bool:
    """Whether the choice of papers has been answered for, or built on."""
    return bool(folder.decisions.load() or folder.steering.load().intake or folder.research.exists())


def findings_stand(folder: RunFolder) -> bool:
    return any(made.gate != "papers" and made.by == "user" for made in folder.decisions.load())


def forget_claims(folder: RunFolder, paper: str) -> None:
    folder.draft(paper).discard()
    folder.checked(paper).discard()


def forget_refusals(folder: RunFolder) -> None:
    """With nothing to show for the run, every link is worth another try: the user may have moved to a campus."""
    for candidate in folder.ledger.load().chosen():
        if (attempts := folder.attempts(candidate.paper.id).load()).refused:
            folder.attempts(candidate.paper.id).save(attempts.model_copy(update={"refused": {}}))


def failed_searches(folder: RunFolder) -> list[Search]:
    return [search for search in folder.searches.load() if search.error and not search.retrieved]


def unread_own_papers(run: Run) -> list[OwnFile]:
    """Those that the ledger calls unreadable, although only a worker was lost."""
    names = {skipped.name for skipped in run.folder.ledger.load().unreadable}
    readings = [(own, run.folder.reading(own.id).load()) for own in run.manifest.inputs if own.name in names]
    known = {paper.id for paper in run.folder.ledger.load().duplicates}
    known |= {candidate.paper.id for candidate in run.folder.ledger.load().candidates}
    return [own for own, it in readings if own.id not in known and (it.may_pass or it.outcome == "full_text")]


def unfetched_papers(folder: RunFolder) -> list[str]:
    chosen = [candidate.paper.id for candidate in folder.ledger.load().chosen()]
    return [paper for paper in chosen if folder.reading(paper).load().may_pass]


async def embedding_is_back(run: Run) -> bool:
    """Whether the run had to do without the embedding model, and now need not."""
    return any(text.endswith(_KEYWORDS_ALONE) for text in run.manifest.warnings) and bool(await run.embedding())


async def forget_keyword_work(run: Run) -> None:
    """What was done without the embedding model is done again; screening only if nothing rests on it."""
    folder, ledger, embedding = run.folder, run.folder.ledger.load(), await run.embedding()
    if papers_stand(folder):
        run.warn(_SCREENED_BY_KEYWORDS)
        for paper in (candidate.paper.id for candidate in ledger.chosen()):
            if not is_indexed(paper, folder.index, embedding):
                forget_claims(folder, paper)
    else:
        for candidate in ledger.candidates:
            candidate.assessment = None
        folder.ledger.save(ledger)
    withdraw(run, lambda warning: warning.endswith(_KEYWORDS_ALONE))


def _failed_drafts(run: Run) -> dict[str, set[str]]:
    """The papers whose claims a lost worker or an absent model has spoilt, with the warnings that say so."""
    failed, warnings = {}, run.manifest.warnings
    unnamed = {text for text in warnings if text.startswith(_UNNAMED_FAILURES) and not text.endswith(_JUDGED)}
    tallies = {text for text in warnings if text.startswith(_TALLY_OF_FAILURES)}
    for paper in run.folder.research.load().papers:
        starts = (_UNRELATED, *(failure.format(paper.title) for failure in _DRAFT_FAILURES))
        named, draft = {text for text in warnings if text.startswith(starts)}, run.folder.draft(paper.id)
        if said := {text for text in named if not text.endswith(_JUDGED)}:
            failed[paper.id] = said
        elif unnamed and not named and draft.exists() and draft.load().written_by == "extraction":
            failed[paper.id] = unnamed | tallies
    return failed


def has_failed_drafts(run: Run) -> bool:
    return bool(_failed_drafts(run))


def forget_failed_drafts(run: Run) -> None:
    failed = _failed_drafts(run)
    for paper in failed:
        forget_claims(run.folder, paper)
    withdraw(run, set[str]().union(*failed.values()).__contains__)
