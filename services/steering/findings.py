"""Following a decision at the findings gate, and checking the words that the user wrote there."""

from itertools import groupby

from ..checking.models import CheckedClaims
from ..checking.verification import check_claims
from ..claims.choosing import Selection
from ..claims.models import Claim
from ..runs.models import Decision
from ..stages.across import themes_for
from ..stages.judging import judge_for
from ..stages.run import Run
from ..text import counted, one_line
from .additions import intake_of
from .models import Choice, Outcome
from .pending import conclude, pending_decision
from .standing import choices_of, follow, selection_of

LONGEST_WORDING = 1000  # characters
_SHOWN = 120  # characters of a wording that a reply repeats
_NO_JUDGE = " Use whole sentences of the quote, or install litdeck[judge] and set LITDECK_JUDGE=local."


async def group_for_gate(run: Run) -> None:
    folder = run.folder
    papers = [it for it in folder.research.load().papers if not it.off_topic and folder.checked(it.id).load().passed]
    folder.gate_themes.save(await themes_for(run, papers))


def _rewritten(selection: Selection, decision: Decision) -> tuple[list[Claim], list[Claim]]:
    """The claims in the user's words, and those that go back to their own: by an empty text, or by that very one."""
    worded, unworded = [], []
    for claim in selection.named(decision.wordings):
        text = one_line(decision.wordings[claim.id])
        if text in ("", one_line(claim.text)):
            unworded.append(claim)
        else:
            worded.append(claim.model_copy(update={"text": text if text[-1] in '.?!”"' else f"{text}."}))
    return worded, unworded


def wordings_to_check(run: Run) -> list[Claim]:
    decision = pending_decision(run.folder, "findings")
    worded = _rewritten(selection_of(run.folder), decision)[0] if decision and decision.wordings else []
    return [claim for claim in worded if len(claim.text) <= LONGEST_WORDING]


async def check_wordings(run: Run) -> int:
    """By the same check as any claim's. Returns how many fail it."""
    folder, verdicts, judge = run.folder, CheckedClaims(), judge_for(run)
    records, names = {paper.id: paper for paper in folder.research.load().papers}, folder.relations.load().names
    for paper, claims in groupby(wordings_to_check(run), lambda claim: claim.paper):
        document = folder.document(paper).load()
        checked = await check_claims(list(claims), records[paper], document, judge, names.get(paper))
        verdicts.passed += checked.passed
        verdicts.dropped += checked.dropped
    folder.steering.save(folder.steering.load().model_copy(update={"verdicts": verdicts}))
    return len(verdicts.dropped)


def _short(claim: Claim) -> str:
    return f"“{claim.text[:_SHOWN]}{'…' * (len(claim.text) > _SHOWN)}”"


def _why_refused(claim: Claim, verdicts: CheckedClaims) -> str:
    reason = next((fault.reason for fault in verdicts.dropped if fault.claim == claim), "it has not been checked")
    if len(claim.text) > LONGEST_WORDING:
        reason = f"it is longer than {LONGEST_WORDING:,} characters"
    way_out = _NO_JUDGE * ("no model to judge" in reason)
    return f"Your wording {_short(claim)} was not taken: {reason.rstrip('.')}. The claim stays as it was.{way_out}"


def _account_of(choice: Choice) -> list[str]:
    changes = (("Dropped", choice.drop), ("Kept", choice.keep), ("Restored the wording of", choice.unworded))
    done = [f"{verb} {counted(len(claims), 'claim')}." for verb, claims in changes if claims]
    return done + [f"Your wording {_short(claim)} passed the check against its quote." for claim in choice.worded]


def steer_findings(run: Run) -> Outcome:
    folder, steering = run.folder, run.folder.steering.load()
    if decision := pending_decision(folder, "findings"):
        selection = selection_of(folder)
        worded, unworded = _rewritten(selection, decision)
        choice = Choice(
            drop=selection.named(decision.drop),
            keep=selection.named(name for name in decision.keep if name not in decision.drop),
            worded=[claim for claim in worded if claim in steering.verdicts.passed],
            unworded=unworded,
        )
        refused = [_why_refused(claim, steering.verdicts) for claim in worded if claim not in choice.worded]
        named = {*decision.drop, *decision.keep, *decision.wordings}
        if unknown := len(named) - len(selection.named(named)):
            refused.append(f"{counted(unknown, 'claim')} that you named could not be found in the list.")
        earlier = choices_of(folder, selection)
        follow(selection, choice)
        if not selection.claims() and decision.by == "user":
            refused.append("That would leave no claim, so none was dropped. Keep at least one.")
            choice.drop = []
        steering.choices, steering.verdicts = [*earlier, choice], CheckedClaims()
        intake, impossible = intake_of(folder, decision)
        conclude(folder, decision, _account_of(choice), refused + impossible, intake)
    selection = selection_of(folder)
    folder.claims.save(selection.claims() + selection.remarks())
    return steering.outcome
