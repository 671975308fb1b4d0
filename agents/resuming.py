"""The message from which a stopped run goes on: its last hand-off, or an earlier step whose failure may have passed."""

from ..services.runs.models import Handoff, State
from ..services.stages import retrying
from ..services.stages.run import Run
from ..services.steering.pending import pending_decision
from .messages import BODIES, Acquire, Approval, Approved, Body, CatchUp, Render, Screen, SearchOver, Summarize


async def prepare_resumption(run: Run, stopped: State, retry_at_gate: bool) -> None:
    if (handoff := run.manifest.handoff) is None:
        return
    body, folder = BODIES.validate_python(handoff.message), run.folder
    if isinstance(body, Render):
        retrying.withdraw_of_rendering(run)
    elif isinstance(body, Summarize) or body == Approved(gate="findings"):
        retrying.withdraw_of_writing(run)
    if isinstance(body, Approval) and pending_decision(folder, body.gate):
        return
    if retrying.findings_stand(folder) or (isinstance(body, Approval) and not retry_at_gate):
        return
    if stopped == "no_evidence":
        retrying.forget_refusals(folder)
    if isinstance(body, Summarize) or body == Approval(gate="findings"):
        await _retry_reading(run)
    elif isinstance(body, Acquire) or not retrying.papers_stand(folder):
        await _retry_search(run, body, _search_is_over(run, body, stopped))


def _search_is_over(run: Run, body: Body, stopped: State) -> bool:
    if isinstance(body, Screen):
        return stopped == "no_evidence" or not run.options.sources
    return isinstance(body, SearchOver) or body == Approval(gate="papers")


async def _retry_search(run: Run, body: Body, is_over: bool) -> None:
    back = await retrying.embedding_is_back(run)
    if is_over and (back or retrying.failed_searches(run.folder) or retrying.unread_own_papers(run)):
        _go_back(run, "verifier", "retrieval", CatchUp())
    if back and (is_over or isinstance(body, Screen | Acquire)):  # the steps that assess or index what lacks it
        await retrying.forget_keyword_work(run)


async def _retry_reading(run: Run) -> None:
    back = await retrying.embedding_is_back(run)
    if back or retrying.unfetched_papers(run.folder):
        _go_back(run, "verifier", "acquisition", Acquire())
    elif retrying.has_failed_drafts(run):
        _go_back(run, "acquisition", "summarizer", Summarize())
    if back:
        await retrying.forget_keyword_work(run)
    retrying.forget_failed_drafts(run)


def _go_back(run: Run, sender: str, to: str, body: Body) -> None:
    """Saved before any result is discarded, so that a stop in between leaves no gate with nothing to show."""
    run.manifest.handoff, run.manifest.gate = Handoff(sender=sender, to=to, message=body.model_dump(mode="json")), None
    run.save()
