"""What the latest `add` or `update` changed in the findings."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ..claims.models import Claim
from ..editing.models import LOST_EDIT
from ..runs.folder import RunFolder
from ..screening.ledger import Candidate
from ..sources.models import Paper
from ..text import counted
from ..writing.citations import Citations
from .models import Growth, growth_log

_MOST_CLAIMS_SHOWN = 12


class ChangedPaper(BaseModel):
    paper: str
    citation: str
    title: str
    remark: str = ""


class ChangedClaim(BaseModel):
    claim: Claim
    citation: str


class Changes(BaseModel):
    kind: Literal["add", "update"]
    time: datetime
    untouched: bool  # the report and the deck were not written again
    screened: int = 0  # records that the run had not seen
    relevant: int = 0
    papers_added: list[ChangedPaper] = []
    papers_retracted: list[ChangedPaper] = []
    papers_removed: list[ChangedPaper] = []
    claims_added: list[ChangedClaim] = []
    claims_removed: list[ChangedClaim] = []
    notes: list[str] = []
    failures: list[str] = []  # what could not be searched, fetched or read
    edits_lost: list[str] = []
    earlier: str | None = None  # where the earlier deck and report are, relative to the run folder

    def describe(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield self._headline()
        papers = {"added": self.papers_added, "since retracted": self.papers_retracted, "gone": self.papers_removed}
        for what, listed in papers.items():
            yield from [f"{counted(len(listed), 'paper')} {what}:"] * bool(listed)
            yield from (f"  - {it.title} ({it.citation}){f': {it.remark}' * bool(it.remark)}" for it in listed)
        for what, claims in (("added", self.claims_added), ("gone", self.claims_removed)):
            yield from [f"{counted(len(claims), 'claim')} {what}:"] * bool(claims)
            yield from (f"  - {it.claim.text} ({it.citation})" for it in claims[:_MOST_CLAIMS_SHOWN])
            if rest := claims[_MOST_CLAIMS_SHOWN:]:
                yield f"  - and {len(rest):,} more"
        yield from (*self.failures, *self.notes, *self.edits_lost)
        if self.earlier:
            yield f"The earlier deck and report are in {self.earlier}."

    def _headline(self) -> str:
        if self.untouched:
            unknown = "The update is incomplete, so there may be new papers that it did not see"
            news = "Nothing was added" if self.kind == "add" else unknown if self.failures else "Nothing is new"
            return f"{news}. The report and the deck are untouched."
        screened = f"{counted(self.screened, 'new record')} screened, {self.relevant:,} relevant. "
        changed = self.claims_added or self.claims_removed or self.papers_retracted
        findings = "The findings have changed." if changed else "The findings are the same."
        return screened * (self.kind == "update") + findings


def latest_changes(folder: RunFolder) -> Changes | None:
    """None if the run has never been added to or updated, or is not finished."""
    folder = RunFolder(folder.path)  # the caller's may remember the run as it was
    growth = next((growth for growth in reversed(growth_log(folder).load()) if growth.outcome), None)
    if growth is None or folder.manifest.load().state != "done":
        return None
    about = growth.model_dump(include={"kind", "time", "screened", "relevant", "notes", "failures", "earlier"})
    changes = Changes(untouched=growth.outcome == "untouched", **about)
    if not changes.untouched:
        _compare(folder, growth, changes)
    return changes


def _doubt(candidate: Candidate) -> str:
    if candidate.paper.off_topic:
        return "it does not seem to address the question, and is set apart"
    if candidate.named and candidate.assessment and not (candidate.relevant and candidate.assessment.word_share):
        return "it is included because you named it; check that it addresses the question"
    return ""


def _compare(folder: RunFolder, growth: Growth, changes: Changes) -> None:
    review, before, ledger = folder.review.load(), growth.before, folder.ledger.load()
    then, today = ({paper.id: paper for paper in papers} for papers in (before.papers, review.papers))
    retracted = {it.paper.id for it in ledger.candidates if it.paper.retracted}
    gone = [paper for paper in before.papers if paper.id not in today]
    citations = Citations([*review.papers, *(it.model_copy(update={"retracted": it.id in retracted}) for it in gone)])

    def named(paper: Paper, remark: str = "") -> ChangedPaper:
        citation = citations.marked(paper.id, citations.label(paper.id))
        return ChangedPaper(paper=paper.id, citation=citation, title=paper.title, remark=remark)

    def lacking(claims: list[Claim], others: list[Claim]) -> list[ChangedClaim]:
        """By quote, as a paper that is read anew numbers its claims anew. Findings come first."""
        known = {(claim.paper, claim.quote) for claim in others}
        rest = [claim for claim in claims if (claim.paper, claim.quote) not in known]
        rest.sort(key=lambda claim: (claim.kind != "finding", not claim.on_question))
        return [ChangedClaim(claim=claim, citation=citations.cite(claim)) for claim in rest]

    doubts = {it.paper.id: _doubt(it) for it in ledger.chosen()}
    changes.papers_added = [named(paper, doubts.get(paper.id, "")) for paper in review.papers if paper.id not in then]
    changes.papers_retracted = [
        named(paper, "it stays, marked, as you supplied or kept it" if paper.id in today else "it has been taken out")
        for paper in before.papers
        if paper.id in retracted and not paper.retracted
    ]
    changes.papers_removed = [named(paper) for paper in gone if paper.retracted or paper.id not in retracted]
    changes.claims_added = lacking(review.claims, before.claims)
    changes.claims_removed = lacking(before.claims, review.claims)
    changes.edits_lost = [warning for warning in folder.manifest.load().warnings if warning.startswith(LOST_EDIT)]
    for paper in (it.paper for it in ledger.chosen() if it.round >= growth.round):
        if (reading := folder.reading(paper.id).load()).outcome == "lost":
            changes.failures.append(f"“{paper.title}” could not be read: {'; '.join(reading.failures)}.")
