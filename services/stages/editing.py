"""Following the user's edits at the outline gate, and checking the text that they wrote there."""

import asyncio

from ..checking.context import context_of
from ..checking.models import Context
from ..editing.checking import support_for
from ..editing.interpreting import interpret
from ..editing.models import Draft, Wording
from ..editing.replaying import feedback_key, replay, unclear_feedback, with_verdicts
from ..editing.store import GateFiles
from ..editing.topics import all_claims
from ..writing.citations import Citations
from ..writing.models import Review
from .judging import judge_for
from .outlining import start_draft
from .run import WORK_SECONDS, Run


async def _files(run: Run) -> GateFiles:
    if not GateFiles(run.folder).draft.exists():  # every decision is then replayed from the start
        await start_draft(run)
    return GateFiles(run.folder)


def _open_feedback(files: GateFiles) -> dict[str, str]:
    """By key. Only the next decision's counts: its numbers are those of the draft."""
    draft, review, known = files.draft.load(), files.unedited_review.load(), files.interpretations.load()
    texts = [text for it in files.decisions()[draft.answered :][:1] for text in unclear_feedback(it, draft, review)]
    return {key: text for text in texts if (key := feedback_key(draft.answered, text)) not in known}


async def count_unclear_feedback(run: Run) -> int:
    return len(_open_feedback(await _files(run)))


async def interpret_feedback(run: Run) -> None:
    files = await _files(run)
    citations = Citations(files.unedited_review.load().papers)
    for key, text in _open_feedback(files).items():
        if run.model:
            interpretation = await interpret(text, files.draft.load(), citations, run.model)
            files.interpretations.save(files.interpretations.load() | {key: interpretation})


def _keep(run: Run, files: GateFiles, draft: Draft) -> Draft:
    run.folder.outline.save(draft.outline)
    files.draft.save(draft)
    return draft


def _unchecked(files: GateFiles) -> list[Wording]:
    return [wording for wording in files.draft.load().wishes.wordings() if wording.key not in files.supports.load()]


async def apply_edits(run: Run) -> int:
    """Returns how many of the user's texts await their check."""
    files = await _files(run)
    if not files.is_current():
        known = files.decisions(), files.supports.load(), files.interpretations.load()
        _keep(
            run,
            files,
            await run.workers.run(WORK_SECONDS, replay, files.unedited_review.load(), files.draft.load(), *known),
        )
    return len(_unchecked(files))


def _context(run: Run, review: Review, paper: str) -> Context:
    record = next(it for it in review.papers if it.id == paper)
    method = next((profile.method_name for profile in review.profiles if profile.paper == paper), None)
    return context_of(record, run.folder.document(paper).load(), method)


async def check_edits(run: Run) -> int:
    """Returns how many of the user's texts the papers were not found to support."""
    files = GateFiles(run.folder)
    review = files.unedited_review.load()
    claims, judge = all_claims(review), judge_for(run)
    for wording in _unchecked(files):
        against = [claims[claim] for claim in wording.against]
        papers = {claim.paper for claim in against}
        contexts = {paper: await asyncio.to_thread(_context, run, review, paper) for paper in papers}
        support = await support_for(wording.text, against, contexts, judge)
        files.supports.save(files.supports.load() | {wording.key: support})
    return sum(not files.supports.load()[wording.key].claims for wording in files.draft.load().wishes.wordings())


async def mark_edits(run: Run) -> bool:
    """Cite or mark what the user has just written. Returns whether they must see the draft again."""
    files = GateFiles(run.folder)
    draft = files.draft.load()
    if draft.to_report:
        known = files.unedited_review.load(), draft, files.supports.load()
        draft = _keep(run, files, await run.workers.run(WORK_SECONDS, with_verdicts, *known))
    return draft.needs_look
