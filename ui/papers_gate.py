"""The papers gate in a terminal."""

from ..services.runs.folder import RunFolder
from ..services.screening.ledger import Candidate
from .gates import GateView, Item


def _item(candidate: Candidate) -> Item:
    paper = candidate.paper
    copy = "your file" if paper.own else "open access" if paper.may_have_full_text else "no open copy known"
    reason = candidate.assessment.reason if candidate.assessment else ""
    return Item(
        id=paper.id,
        headline=f"{paper.title} ({paper.year or 'n.d.'})",
        detail=f"score {paper.relevance_score:.2f} · {copy} · {reason}",
        flag="retracted" if paper.retracted else "looks off-topic" if paper.off_topic else "",
        proposed=candidate.chosen,
    )


def papers_view(folder: RunFolder) -> GateView:
    return GateView("papers", "Which papers should be read?", list(map(_item, folder.ledger.load().ranked())))
