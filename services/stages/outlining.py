"""Proposing the deck's outline, and applying what the user decided about it."""

from ..deck.outlining import drop_slides, plan_outline
from ..text import counted
from .run import WORK_SECONDS, Run


async def propose_outline(run: Run) -> None:
    review, options = run.folder.review.load(), run.options
    outline = await run.workers.run(WORK_SECONDS, plan_outline, review, options.slides, options.slides_per_paper)
    run.folder.proposed_outline.save(outline)
    run.folder.outline.save(outline)
    run.progress(counted(len(outline.slides), "slide"))


def settle_outline(run: Run) -> None:
    """Apply the user's changes. It starts from the proposal, so doing it twice does no harm."""
    outline, dropped = run.folder.proposed_outline.load(), run.folder.decision("outline").drop
    run.folder.outline.save(drop_slides(outline, [int(number) for number in dropped]) if dropped else outline)
