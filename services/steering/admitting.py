"""Screening what an intake brought, choosing from it, and saying what came of it."""

from ..growth.concluding import conclude_growth
from ..questions.understanding import understand
from ..screening.ledger import Candidate, Ledger
from ..stages.run import Run
from ..stages.screening import assess_new, rerank_reserve, save_ledger
from ..text import counted
from .models import Intake
from .taking_in import candidates_for, intake_in_hand

_FEWEST_MORE = 3


async def admit(run: Run) -> int:
    """Returns how many papers are new to the list or to the choice, or have a new text."""
    folder, intake, ledger = run.folder, intake_in_hand(run), run.folder.ledger.load()
    new = [candidate for candidate in ledger.candidates if candidate.round == intake.round]
    if (mark := f"intake {intake.round} admitted") not in ledger.sent:
        await assess_new(run, ledger)
        _choose(run, ledger, intake, new)
        ledger.sent.append(mark)
    save_ledger(run, ledger)
    steering, chosen = folder.steering.load(), {candidate.paper.id for candidate in ledger.chosen()}
    if intake.search:
        intake.replies["search"] = _account_of_search(run, intake, new, chosen)
    replies = [reply for step in (*intake.failures.values(), *intake.replies.values()) for reply in step]
    steering.replies = list(dict.fromkeys(steering.replies + replies))
    folder.steering.save(steering)
    run.progress(f"{counted(len(new), 'new paper')} screened")
    if intake.asked_at == "growth":
        return max(len(new), 1) * conclude_growth(run, intake)
    changed = (chosen ^ set(intake.chosen_before)) | {candidate.paper.id for candidate in new}
    return max(len(changed), len(intake.files))


def _choose(run: Run, ledger: Ledger, intake: Intake, new: list[Candidate]) -> None:
    """Before any reading the best are chosen afresh. After it they stay, and the search adds its best to them."""
    for candidate in new:
        candidate.chosen = candidate.chosen or candidate.paper.own
    afresh = bool(intake.search) and not run.folder.research.exists()
    if afresh:
        ledger.choose(0)
    rerank_reserve(run, ledger)
    if afresh:
        ledger.choose(run.options.max_papers)
    elif intake.search or intake.repeat:
        met_again = filter(None, candidates_for(ledger, ledger.duplicates[intake.duplicates_before :]))
        hits = {candidate.paper.id: candidate for candidate in (*new, *met_again)}
        ledger.choose_more(max(_FEWEST_MORE, run.options.max_papers // 2), among=hits.values())


def _account_of_search(run: Run, intake: Intake, new: list[Candidate], chosen: set[str]) -> list[str]:
    searches = [it for it in run.folder.searches.load() if it.round == intake.round and it.kind != "seeds"]
    if not searches:
        return [f"“{intake.search}” has been searched for already. Try other words."]
    failures = list(dict.fromkeys(search.error for search in searches if search.error))
    if all(search.error and not search.retrieved for search in searches):
        return [f"The search for “{intake.search}” failed.", *failures]
    found = [candidate for candidate in new if not candidate.paper.own and not candidate.by_user]
    relevant = f", {sum(candidate.relevant for candidate in found):,} relevant to the question" * bool(found)
    replies = [f"The search for “{intake.search}” brought {counted(len(found), 'new paper')}{relevant}."]
    if joined := chosen - set(intake.chosen_before):
        replies.append(f"{counted(len(joined), 'paper')} joined those to be read.")
    if left := set(intake.chosen_before) - chosen:
        replies.append(f"{counted(len(left), 'paper')} gave way to better ones. Keep one to have it read all the same.")
    if limits := understand(intake.search, run.manifest.created.year).limits.describe():
        replies.append(f"The review's limits stay as they are, so “{limits}” was not applied.")
    return replies + failures
