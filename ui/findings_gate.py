"""The findings gate in a terminal."""

from ..services.claims.models import Claim
from ..services.runs.folder import RunFolder
from ..services.steering.views import findings_at_gate
from ..services.writing.citations import Citations
from .gates import GateView, Item


def findings_view(folder: RunFolder) -> GateView:
    view, citations = findings_at_gate(folder), Citations(folder.research.load().papers)

    def item(claim: Claim) -> Item:
        kind = f"on {citations.name(claim.about)}" if claim.about else claim.kind.replace("_", " ")
        quote = f" · “{claim.quote}”" * (claim.written_by != "extraction")
        return Item(id=claim.id, headline=claim.text, detail=f"{kind} · {citations.cite(claim)}{quote}")

    items = [
        item(row.claim).model_copy(
            update={"flag": "edited" * row.edited, "proposed": row.kept, "alternatives": [*map(item, row.alternatives)]}
        )
        for theme in view.themes
        for row in theme.claims
    ]
    heading = "These claims passed their check. Which should the review use?"
    return GateView("findings", heading, items, view.replies, view.can_search)
