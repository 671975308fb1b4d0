"""The findings gate in a terminal."""

from ..services.claims.models import Claim
from ..services.runs.folder import RunFolder
from ..services.writing.citations import Citations
from .gates import GateView, Item


def findings_view(folder: RunFolder) -> GateView:
    papers = folder.research.load().papers
    citations = Citations(papers)
    offered = {paper.id: folder.extras(paper.id).load().alternatives for paper in papers}

    def item(claim: Claim, others: list[Claim]) -> Item:
        kind = f"on {citations.name(claim.about)}" if claim.about else claim.kind.replace("_", " ")
        return Item(
            id=claim.id,
            headline=claim.text,
            detail=f"{kind} · {citations.cite(claim)}" + (f" · “{claim.quote}”" if claim.written_by == "model" else ""),
            alternatives=[item(other, []) for other in others if other.kind == claim.kind],
        )

    items = [item(claim, offered[claim.paper]) for claim in folder.claims.load()]
    return GateView("findings", "These claims passed their check. Which should the review use?", items)
