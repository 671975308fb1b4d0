"""The findings gate: the claims by theme, each beside the page that it rests on."""

from functools import partial

from ....services.steering.views import findings_at_gate
from ..desk import Desk
from .drawing import draw

_KINDS = {"limit": "Limitation", "future_work": "Future work"}


def findings_panel(desk: Desk, name: str) -> str:
    view = findings_at_gate(desk.folder(name))
    return draw(
        "findings.html",
        view=view,
        replies=[("note", reply) for reply in view.replies],
        page_of=partial(desk.quote_url, name),
        kind_of=lambda claim: _KINDS.get(claim.kind, claim.kind.capitalize()),
    )
