"""Why a run ends without a review, in words that name the way out."""

from typing import Literal

from ..errors import BadInput, LitdeckError, NoEvidence
from ..questions.intent import EXAMPLE_QUESTION
from ..runs.folder import RunFolder
from ..text import counted
from .retrying import failed_searches, papers_stand, unfetched_papers
from .reviewing import unread_papers

Ending = Literal["chatter", "sources_failed", "nothing_relevant", "all_dropped", "nothing_readable", "no_claims"]


def explain(ending: Ending, folder: RunFolder) -> LitdeckError:
    ledger, searches = folder.ledger.load(), folder.searches.load()
    if ending == "chatter":
        return BadInput(f'That does not read as a research question. Try one like: "{EXAMPLE_QUESTION}"')
    if ending == "sources_failed":
        latest = {search.source: search.error for search in searches if search.kind != "seeds"}
        causes = list(filter(None, latest.values()))
        way_out = "With no search, give your own files with --papers, or try `litdeck demo`."
        return LitdeckError("\n".join([*(causes or ["No source could be asked."]), way_out]))
    unread = [f"Not read: {paper.name}: {paper.reason}" for paper in unread_papers(folder)]
    if ledger.unreadable and not ledger.candidates and not searches:
        return BadInput("\n".join(["None of your files could be read.", *unread]))
    if ending == "all_dropped":
        return NoEvidence("No evidence: nothing is left after what you dropped.")
    if ending == "nothing_readable":
        cause = "the text of no relevant paper could be had. Fetch them by hand and give them with --papers."
    elif ending == "no_claims":
        cause = "no claim could be drawn from the papers and pass its check. Add papers, or try other words."
    elif not ledger.candidates:
        cause = "the search found nothing. Try other words or wider limits, or add your own files with --papers."
    else:
        cause = (
            f"nothing among the {counted(len(ledger.candidates), 'paper')} screened addresses the question. "
            f"The reasons are in {folder.screening}. Try the words that the field itself uses."
        )
    tried = [
        f"Tried in {search.source}: {search.query} ({search.error or counted(search.hits, 'hit')})"
        for search in searches
    ]
    passing = unfetched_papers(folder) or (failed_searches(folder) and not papers_stand(folder))
    again = ["Some of these failures may pass. `litdeck resume` tries them again."] * bool(passing)
    return NoEvidence("\n".join([f"No evidence: {cause}", *tried, *unread, *again]))
