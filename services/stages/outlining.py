"""Proposing the deck's outline, and handing on the one that the user approved."""

from ..editing.drafting import first_draft
from ..editing.models import Wishes
from ..editing.store import GateFiles
from ..editing.themes import edited_review
from ..editing.topics import all_claims
from ..text import counted
from .reviewing import save_review
from .run import WORK_SECONDS, Run


async def propose_outline(run: Run) -> None:
    """In a run that was reopened, the earlier edits were made to other slides."""
    files = GateFiles(run.folder)
    if files.draft.exists() and files.draft.load().can_undo:
        run.warn("The outline was planned anew, so your earlier edits to it no longer apply.")
    files.unedited_review.save(run.folder.review.load())
    await start_draft(run, answered=len(files.decisions()))
    run.progress(counted(len(run.folder.outline.load().slides), "slide"))


async def start_draft(run: Run, answered: int = 0) -> None:
    files, options = GateFiles(run.folder), run.options
    if not files.unedited_review.exists():  # a folder from before the outline could be edited
        files.unedited_review.save(run.folder.review.load())
    wishes = Wishes(slides=options.slides, slides_per_paper=options.slides_per_paper)
    draft = await run.workers.run(WORK_SECONDS, first_draft, files.unedited_review.load(), wishes)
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
