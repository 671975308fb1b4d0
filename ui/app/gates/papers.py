"""The papers gate: every candidate with its score, and ways to find more."""

from ....services.sources.models import Paper
from ....services.steering.views import papers_at_gate
from ....services.writing.citations import cautions, short_authors
from ..desk import Desk
from ..studio import MAX_UPLOAD_MB
from .drawing import draw


def _link(paper: Paper) -> str:
    """A record's address comes from outside, and only a web address may become a link."""
    if paper.doi:
        return f"https://doi.org/{paper.doi}"
    return paper.url if paper.url and paper.url.startswith(("https://", "http://")) else ""


def papers_panel(desk: Desk, name: str) -> str:
    view = papers_at_gate(desk.folder(name))
    return draw(
        "papers.html",
        view=view,
        replies=[("note", reply) for reply in view.replies],
        short_authors=short_authors,
        cautions=cautions,
        link=_link,
        upload_mb=MAX_UPLOAD_MB,
    )
