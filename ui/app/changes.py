"""What the latest addition or update changed, and the decks from before."""

from html import escape

from ...services.growth.changes import ChangedClaim, ChangedPaper, latest_changes
from ...services.growth.models import growth_log
from ...services.text import counted
from .desk import Desk
from .markup import download, notice, table
from .quoting import Quoting, folded

_CLAIMS_UNFOLDED = 5
_KEPT = {"final.pptx": "Earlier deck", "final.pdf": "as PDF", "report.docx": "Earlier report"}


def _papers(what: str, papers: list[ChangedPaper]) -> str:
    items = "".join(
        f'<li>{escape(each.title)} <span class="muted">({escape(each.citation)}) {escape(each.remark)}</span></li>'
        for each in papers
    )
    heading = f"<h4>{counted(len(papers), 'paper')} {what}</h4>"
    return items and f'<section class="entry">{heading}<ul class="plain-list">{items}</ul></section>'


def _claims(what: str, claims: list[ChangedClaim], quoting: Quoting) -> str:
    shown = [quoting.quote(each.claim.paper, each.claim.page, each.claim.quote, each.citation) for each in claims]
    first, rest = "".join(shown[:_CLAIMS_UNFOLDED]), shown[_CLAIMS_UNFOLDED:]
    heading = f"<h4>{counted(len(claims), 'claim')} {what}</h4>"
    return first and f'<section class="entry">{heading}{first}{folded(f"{len(rest):,} more", "".join(rest))}</section>'


def _earlier(desk: Desk, name: str) -> str:
    files, rows = set(desk.files(name)), []
    for growth in reversed(growth_log(desk.folder(name)).load()):
        kept = {text: f"{growth.earlier}/{file}" for file, text in _KEPT.items()}
        links = [
            download(text, desk.url(name, path, download=True), "") for text, path in kept.items() if path in files
        ]
        if links:
            kind = "addition" if growth.kind == "add" else "update"
            rows.append([f"The {kind} of {growth.time:%Y-%m-%d, %H:%M %Z}", " · ".join(links)])
    return table(["As it was before", "Download"], rows) if rows else ""


def what_changed(desk: Desk, name: str) -> str:
    if not (changes := latest_changes(desk.folder(name))):
        return (
            '<p class="muted">Nothing has been added yet. What an addition or an update changes will appear here.</p>'
        )
    quoting, faults = Quoting(desk, name), [*changes.failures, *changes.edits_lost]
    parts = [
        f"<h3>{escape(changes.describe().splitlines()[0])}</h3>",
        notice("", "warning", "Not everything worked.", faults) if faults else "",
        "".join(map(notice, changes.notes)),
        _papers("added", changes.papers_added),
        _papers("since retracted", changes.papers_retracted),
        _papers("gone", changes.papers_removed),
        _claims("added", changes.claims_added, quoting),
        _claims("gone", changes.claims_removed, quoting),
    ]
    return f'<div class="stack"><div class="card">{"".join(parts)}</div>{_earlier(desk, name)}</div>'
