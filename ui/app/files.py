"""A run's files, each with its download link."""

from collections import defaultdict
from html import escape
from pathlib import PurePosixPath

from ...services.text import counted
from .desk import Desk
from .markup import download, table

_MAIN = {
    "final.pptx": "The deck, to edit in PowerPoint, Keynote or LibreOffice",
    "final.pdf": "The deck as a PDF",
    "report.html": "The report, with citations that open their page; it works with no connection",
    "report.docx": "The report, for Word",
    "report.md": "The report, as Markdown",
    "references.ris": "The references, for Zotero, EndNote or Mendeley",
    "references.bib": "The references, for LaTeX",
    "comparison.csv": "The comparison table, for a spreadsheet",
    "screening.csv": "Every candidate, with its decision and the reason",
    "prisma.png": "The flow diagram",
    "fetch_by_hand.txt": "The papers whose full text could not be fetched",
}


def file_list(desk: Desk, name: str) -> str:
    def linked(file: str, text: str) -> str:
        return download(text, desk.url(name, file, download=True), "")

    files = desk.files(name)
    main = [[linked(file, file), escape(use)] for file, use in _MAIN.items() if file in files]
    folders = defaultdict(list)
    for path in (PurePosixPath(file) for file in files if file not in _MAIN):
        folder, *within = path.parts if path.parent.name else ("Data and texts", path.name)
        folders[folder.capitalize()].append(f"<li>{linked(str(path), '/'.join(within))}</li>")
    folded = "".join(
        f'<details class="folder card"><summary>{escape(folder)} <span class="muted">{counted(len(items), "file")}'
        f"</span></summary><ul>{''.join(items)}</ul></details>"
        for folder, items in folders.items()
    )
    return f'<div class="stack">{table(["File", "What it is"], main) if main else ""}{folded}</div>'
