"""Following a decision at the papers gate."""

from ..stages.run import Run
from ..stages.screening import rerank_reserve, save_ledger
from ..text import counted
from .additions import intake_of
from .models import Outcome
from .pending import conclude, pending_decision


def steer_papers(run: Run) -> Outcome:
    folder, ledger = run.folder, run.folder.ledger.load()
    if decision := pending_decision(folder, "papers"):
        known = {candidate.paper.id for candidate in ledger.candidates}
        drop = set(decision.drop) & known
        keep = (set(decision.keep) & known) - drop
        done, refused = [], []
        if unknown := {*decision.drop, *decision.keep} - known:
            refused.append(f"{counted(len(unknown), 'paper')} that you named could not be found in the list.")
        if drop and not keep and {candidate.paper.id for candidate in ledger.chosen()} <= drop:
            refused.append("That would leave no paper to read, so none was dropped. Keep or add one first.")
        elif keep or drop:
            ledger.apply(keep, drop)
            rerank_reserve(run, ledger)
            save_ledger(run, ledger)
            changes = (("Kept", keep), ("Dropped", drop))
            done = [f"{verb} {counted(len(papers), 'paper')}." for verb, papers in changes if papers]
        intake, impossible = intake_of(folder, decision)
        conclude(folder, decision, done, refused + impossible, intake)
    return folder.steering.load().outcome
