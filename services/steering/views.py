"""All that the papers and findings gates show, read from the run folder."""

from collections import defaultdict

from pydantic import BaseModel

from ..claims.models import Claim
from ..runs.folder import RunFolder
from ..screening.ledger import Candidate
from ..sources.models import Paper
from ..writing.citations import Citations
from ..writing.themes import ALL_PAPERS, OTHER_PAPERS
from .additions import can_search
from .standing import selection_of

_OFF_TOPIC = "Papers that look off-topic"


class PaperRow(BaseModel):
    paper: Paper
    score: float
    reason: str
    availability: str
    chosen: bool
    by_user: str | None  # "keep" or "drop"
    flag: str  # a warning; empty if there is none
    new: bool = False  # it came with the user's latest search or addition


class PapersView(BaseModel):
    papers: list[PaperRow]  # the chosen ones first, then by rank
    replies: list[str]  # what came of the last decision
    can_search: bool


class ClaimRow(BaseModel):
    claim: Claim
    citation: str
    paper: Paper
    kept: bool
    edited: bool
    alternatives: list[Claim]  # to swap one in, drop this claim and keep that one in the same decision


class ThemeRows(BaseModel):
    name: str
    claims: list[ClaimRow]


class FindingsView(BaseModel):
    themes: list[ThemeRows]
    replies: list[str]
    can_search: bool


def _availability(folder: RunFolder, paper: Paper, read: dict[str, Paper]) -> str:
    if paper.own or paper.file:
        return "your file"
    if paper.id in read:
        return "read in full" if read[paper.id].read_from == "full_text" else "read by abstract alone"
    if read and folder.reading(paper.id).load().outcome == "lost":
        return "not to be had"
    return "open access" if paper.may_have_full_text else "no open copy known"


def papers_at_gate(folder: RunFolder) -> PapersView:
    steering = folder.steering.load()
    read = {paper.id: paper for paper in folder.research.load().papers} if folder.research.exists() else {}

    def row(candidate: Candidate) -> PaperRow:
        paper = candidate.paper
        return PaperRow(
            paper=paper,
            score=paper.relevance_score,
            reason=candidate.assessment.reason if candidate.assessment else "",
            availability=_availability(folder, paper, read),
            chosen=candidate.chosen,
            by_user=candidate.by_user,
            flag="retracted" if paper.retracted else "looks off-topic" if paper.off_topic else "",
            new=steering.intake is not None and candidate.round == steering.intake.round,
        )

    rows = list(map(row, folder.ledger.load().ranked()))
    return PapersView(papers=rows, replies=steering.replies, can_search=can_search(folder))


def findings_at_gate(folder: RunFolder) -> FindingsView:
    papers, selection = folder.research.load().papers, selection_of(folder)
    citations, records = Citations(papers), {paper.id: paper for paper in papers}
    others: defaultdict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in selection.unplaced():
        others[claim.paper, claim.kind].append(selection.worded(claim))
    rows: defaultdict[str, list[ClaimRow]] = defaultdict(list)
    for place in selection.places:
        claim = selection.worded(place.claim)
        row = ClaimRow(
            claim=claim,
            citation=citations.cite(claim),
            paper=records[claim.paper],
            kept=place.kept,
            edited=claim.id in selection.wordings,
            alternatives=others[claim.paper, claim.kind],
        )
        rows[claim.paper].append(row)
    groups = {theme.name: list(theme.papers) for theme in folder.gate_themes.load()}
    grouped, rest = {paper for group in groups.values() for paper in group}, OTHER_PAPERS if groups else ALL_PAPERS
    for paper in sorted(papers, key=lambda paper: paper.off_topic):
        if paper.id not in grouped:
            groups.setdefault(_OFF_TOPIC if paper.off_topic else rest, []).append(paper.id)
    themes = [ThemeRows(name=name, claims=[row for it in group for row in rows[it]]) for name, group in groups.items()]
    return FindingsView(
        themes=[theme for theme in themes if theme.claims],
        replies=folder.steering.load().replies,
        can_search=can_search(folder),
    )
