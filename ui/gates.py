"""The three gates in a terminal: a numbered list, from which the user drops or keeps items."""

import re
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..services.errors import BadInput
from ..services.runs.folder import RunFolder
from ..services.runs.models import Decision, Gate
from ..services.screening.ledger import Candidate
from ..services.writing.citations import Citations

_OTHERS_SHOWN = 5  # items left out that are listed before the user asks for all
_WORDS: dict[str, Literal["approve", "quit", "all"]] = {
    **dict.fromkeys(("", "y", "yes", "ok", "approve"), "approve"),
    **dict.fromkeys(("q", "quit", "n", "no", "stop"), "quit"),
    "all": "all",
}


class Command(BaseModel):
    verb: Literal["approve", "quit", "all", "drop", "keep"]
    spans: list[tuple[int, int]] = []


def parse_command(answer: str) -> Command:
    text = answer.strip().casefold()
    if text in _WORDS:
        return Command(verb=_WORDS[text])
    span = r"(\d{1,6})(?:[-–](\d{1,6}))?"
    verb, *parts = re.split(r"[\s,]+", text.strip(","))
    spans = [re.fullmatch(span, part) for part in parts if part not in ("and", "slide", "slides", "paper", "claim")]
    if verb not in ("drop", "d", "keep", "k") or not spans or not all(spans):
        raise BadInput("That was not understood, and nothing was changed.")
    return Command(
        verb="drop" if verb[0] == "d" else "keep",
        spans=[(int(found[1]), int(found[2] or found[1])) for found in spans if found],
    )


class Item(BaseModel):
    id: str
    headline: str
    detail: str = ""
    flag: str = ""
    proposed: bool = True


class GateView:
    def __init__(self, gate: Gate, heading: str, items: list[Item]) -> None:
        self._gate = gate
        self._heading = heading
        self._items = items
        self._kept = {item.id for item in items if item.proposed}
        self._insisted: set[str] = set()
        self._shown = min(len(self._kept) + _OTHERS_SHOWN, len(items))

    @property
    def help(self) -> str:
        more = f" · all (list all {len(self._items)})" if self._shown < len(self._items) else ""
        return f"Enter approves · drop 2 5-7 · keep 3{more} · quit (resume later)"

    def show(self, console: Console) -> None:
        table = Table.grid("#", "state", "item", padding=(0, 1))
        table.columns[0].justify = "right"
        for number, item in enumerate(self._items[: self._shown], 1):
            kept = item.id in self._kept
            text = Text.assemble((f"{item.flag}: " * bool(item.flag), "bold yellow"), item.headline)
            text.append(f"\n{item.detail}" * bool(item.detail), "dim")
            table.add_row(str(number), Text("keep", "green") if kept else Text("drop", "red"), text)
        console.print(f"\n{self._heading}", style="bold")
        console.print(table, soft_wrap=False)

    def change(self, command: Command) -> None:
        if command.verb == "all":
            self._shown = len(self._items)
            return
        if any(not 1 <= first <= last <= len(self._items) for first, last in command.spans):
            raise BadInput(f"The numbers run from 1 to {len(self._items)}. Nothing was changed.")
        named = {item.id for first, last in command.spans for item in self._items[first - 1 : last]}
        if command.verb == "keep":
            self._kept |= named
            self._insisted |= named
            self._shown = max(self._shown, *(last for _, last in command.spans))
        elif self._kept <= named:
            raise BadInput("That would leave nothing. Keep at least one, or quit.")
        else:
            self._kept -= named

    def decision(self) -> Decision:
        return Decision(
            gate=self._gate,
            drop=[item.id for item in self._items if item.proposed and item.id not in self._kept],
            keep=[item.id for item in self._items if item.id in self._insisted & self._kept],
        )


def _paper_item(candidate: Candidate) -> Item:
    paper = candidate.paper
    copy = "your file" if paper.own else "PDF link" if paper.pdf_urls else "no open PDF"
    reason = candidate.assessment.reason if candidate.assessment else ""
    return Item(
        id=paper.id,
        headline=f"{paper.title} ({paper.year or 'n.d.'})",
        detail=f"score {paper.relevance_score:.2f} · {copy} · {reason}",
        flag="retracted" if paper.retracted else "looks off-topic" if paper.off_topic else "",
        proposed=candidate.chosen,
    )


def _papers(folder: RunFolder) -> GateView:
    return GateView("papers", "Which papers should be read?", list(map(_paper_item, folder.ledger.load().ranked())))


def _findings(folder: RunFolder) -> GateView:
    citations = Citations(folder.research.load().papers)
    items = [
        Item(
            id=claim.id,
            headline=claim.text,
            detail=f"{claim.kind.replace('_', ' ')} · {citations.cite(claim)}"
            + (f" · “{claim.quote}”" if claim.written_by == "model" else ""),
        )
        for claim in folder.claims.load()
    ]
    return GateView("findings", "These claims passed their check. Which should the review use?", items)


def _outline(folder: RunFolder) -> GateView:
    slides = enumerate(folder.proposed_outline.load().slides, 1)
    items = [Item(id=str(number), headline=f"[{slide.kind}] {slide.title}") for number, slide in slides]
    return GateView("outline", "Which slides should the deck have?", items)


VIEWS: dict[Gate, Callable[[RunFolder], GateView]] = {"papers": _papers, "findings": _findings, "outline": _outline}
