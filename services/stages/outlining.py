"""Proposing the deck's outline, and handing on the one that the user approved."""

from ..editing.carrying import carry_over
from ..editing.drafting import first_draft
from ..editing.models import Wishes
from ..editing.store import GateFiles
from ..editing.themes import edited_review
from ..editing.topics import all_claims
from ..text import counted
from .reviewing import save_review
from .run import WORK_SECONDS, Run


async def propose_outline(run: Run) -> None:
    """In a run that was reopened, the earlier edits stand."""
    files = GateFiles(run.folder)
    if files.carried.exists() or (files.draft.exists() and files.draft.load().can_undo):
        await _carry_edits(run, files)
    else:
        files.unedited_review.save(run.folder.review.load())
        files.supports.discard()  # they name claims by ids that may now be others'
        await start_draft(run, answered=len(files.decisions()))
    run.progress(counted(len(run.folder.outline.load().slides), "slide"))


def _plain_wishes(run: Run) -> Wishes:
    return Wishes(slides=run.options.slides, slides_per_paper=run.options.slides_per_paper)


async def _carry_edits(run: Run, files: GateFiles) -> None:
    review = run.folder.review.load()
    if not files.carried.exists():
        earlier = files.unedited_review.load(), files.draft.load(), files.supports.load()
        files.carried.save(await run.workers.run(WORK_SECONDS, carry_over, *earlier, review, _plain_wishes(run)))
    carried = files.carried.load()
    for loss in carried.lost:
        run.warn(loss)
    files.unedited_review.save(review)
    files.supports.save(carried.supports)
    run.folder.proposed_outline.save(carried.proposed)
    run.folder.outline.save(carried.draft.outline)
    files.draft.save(carried.draft.model_copy(update={"answered": len(files.decisions())}))
    files.carried.discard()


async def start_draft(run: Run, answered: int = 0) -> None:
    files = GateFiles(run.folder)
    if not files.unedited_review.exists():  # a folder from before the outline could be edited
        files.unedited_review.save(run.folder.review.load())
    draft = await run.workers.run(WORK_SECONDS, first_draft, files.unedited_review.load(), _plain_wishes(run))
    draft.answered = answered
    run.folder.proposed_outline.save(draft.outline)
    run.folder.outline.save(draft.outline)
    files.draft.save(draft)


def settle_outline(run: Run) -> None:
    """Put the user's changes into the outline and the review. Doing it twice does no harm."""
    folder, files = run.folder, GateFiles(run.folder)
    if not files.draft.exists():  # an older folder, whose outline is settled already
        return
    draft = files.draft.load()
    review = edited_review(files.unedited_review.load(), draft.wishes, files.supports.load())
    folder.outline.save(draft.outline)
    save_review(folder, review)
    # A runner-up that was swapped in is now cited, so it belongs among the claims.
    listed, claims = {claim.id: claim for claim in folder.claims.load()}, all_claims(review)
    cited = {name: claims[name] for slide in draft.outline.slides for name in slide.claims if name in claims}
    folder.claims.save(list((listed | cited).values()))
    for reply in draft.replies:
        if reply.kind == "own_words":  # written with the approval, so the gate could not say so
            run.warn(reply.text)
