"""The outline gate in a terminal. It shows the draft; every change goes to the agents as the user typed it."""

import re
from collections.abc import Awaitable, Callable, Iterable
from string import ascii_lowercase

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..services.deck.models import Point, Slide, Visual
from ..services.editing.edits import Feedback
from ..services.editing.models import Draft
from ..services.editing.requests import WHAT_WORKS
from ..services.editing.store import current_draft
from ..services.runs.folder import RunFolder
from ..services.runs.models import Decision, Gate
from ..services.text import one_line
from ..services.writing.citations import Citations
from .gates import APPROVING

_HINT = "Enter approves · show 4 · drop 4 · shorter · more on X · themes · undo · help"
_LOOKING = (
    ("show 4", "a slide in full, with its short lists"),
    ("themes · list", "the themes and their papers; the outline"),
    ("Enter · quit", "approve; stop for now, losing nothing"),
)
_SHOW = re.compile(r"(?:(?:show|s|see|view|alt|edit|title|notes|figure)(?: me)? ?)?(?:slide ?)?(\d{1,6})")
_STYLES = {"done": "green", "supported": "green", "own_words": "yellow", "refused": "yellow"}
_YOURS = ("  your words", "yellow")

Row = tuple[str, str | Text]


def _marked(text: str, by_user: bool, source: str = "") -> Text:
    return Text.assemble(text, _YOURS if by_user else (f"  {source}", "dim"))


def _sentence(point: Point) -> Text:
    return _marked(f"{point.lead}: {point.text}" if point.lead else point.text, point.by_user, point.source)


def _figure(visual: Visual) -> str:
    return visual.caption or visual.description


def _lettered(options: Iterable[str | Text]) -> list[Row]:
    return list(zip(ascii_lowercase, options, strict=False))


class OutlineGate:
    def __init__(self, console: Console, ask: Callable[[Gate, str], Awaitable[str]]) -> None:
        self._console = console
        self._ask = ask
        self._last: Draft | None = None

    async def decide(self, folder: RunFolder) -> Decision:
        draft, citations = current_draft(folder), Citations(folder.research.load().papers)
        self._show_what_changed(draft, citations)
        self._last = draft
        while True:
            answer = one_line(await self._ask("outline", _HINT))
            word = answer.casefold().rstrip(".!") or answer
            if word in APPROVING:
                return Decision(gate="outline")
            if found := _SHOW.fullmatch(word):
                self._show_slide(draft, int(found[1]))
            elif word in ("help", "h", "?"):
                self._grid("What you can type", [*WHAT_WORKS, *_LOOKING], labels="left")
                self._console.print("With a language model, feedback in any words works too.", style="dim")
            elif word in ("themes", "theme", "show themes"):
                self._show_themes(draft, citations)
            elif word in ("list", "l", "ls", "show", "outline", "all"):
                self._show_outline(draft)
            else:
                return Decision(gate="outline", edits=[Feedback(text=answer)], again=True)

    def _show_what_changed(self, draft: Draft, citations: Citations) -> None:
        last, slides = self._last, draft.outline.slides
        if last and last.themes != draft.themes:
            self._show_themes(draft, citations)
        elif last and last.takeaway == draft.takeaway and _keys(last) == _keys(draft):
            for number, (old, new) in enumerate(zip(last.outline.slides, slides, strict=True), 1):
                if old != new and new.kind != "references":
                    self._show_slide(draft, number, choices=False)
        if not last or last.takeaway != draft.takeaway or _keys(last) != _keys(draft):
            self._show_outline(draft)
        for reply in draft.replies:
            self._console.print(reply.text, style=_STYLES[reply.kind])

    def _grid(self, heading: str, rows: Iterable[Row], labels: str = "right") -> None:
        table = Table.grid("label", "text", padding=(0, 2))
        table.columns[0].justify = "left" if labels == "left" else "right"
        table.columns[1].overflow = "fold"
        for label, text in rows:
            table.add_row(Text(label, "cyan"), Text(text) if isinstance(text, str) else text)
        self._console.print(f"\n{heading}", style="bold")
        self._console.print(table, soft_wrap=False)

    def _show_outline(self, draft: Draft) -> None:
        def line(slide: Slide) -> Text:
            yours = slide.title_by_user or any(point.by_user for point in slide.points)
            about = "" if slide.kind in ("finding", "references") else slide.kind.replace("_", " ")
            return _marked(slide.title, yours, about)

        rows: list[Row] = [(str(number), line(slide)) for number, slide in enumerate(draft.outline.slides, 1)]
        self._grid("The outline. What should change?", rows)
        if draft.takeaway:
            self._console.print(f"Your takeaway: {draft.takeaway.text}")

    def _show_slide(self, draft: Draft, number: int, choices: bool = True) -> None:
        if not 1 <= number <= len(draft.outline.slides):
            self._console.print(f"The slides run from 1 to {len(draft.outline.slides)}.", style="yellow")
            return
        slide = draft.outline.slides[number - 1]
        rows: list[Row] = [("title", _marked(slide.title, slide.title_by_user, slide.source))]
        rows += [(f"{number}.{place}", _sentence(point)) for place, point in enumerate(slide.points, 1)]
        rows += [("figure", _figure(slide.visual))] if slide.visual else []
        rows += [("notes", Text(slide.notes.partition("\n\n")[0], "dim"))] if slide.notes else []
        rows += [("check", Text(doubt, "yellow")) for doubt in slide.doubts]
        self._grid(f"Slide {number}", rows)
        for heading, options in (
            (f"Other titles (title {number} a)", _lettered(title.text for title in slide.choices.titles)),
            (f"Other sentences (sentence {number}.1 a)", _lettered(map(_sentence, slide.choices.points))),
            (f"Other figures (figure {number} a)", _lettered(map(_figure, slide.choices.visuals))),
        ):
            if options and choices:
                self._grid(heading, options)

    def _show_themes(self, draft: Draft, citations: Citations) -> None:
        rows: list[Row] = []
        for number, theme in enumerate(draft.themes, 1):
            rows.append((str(number), theme.name or "(no name)"))
            rows.append(("", Text("; ".join(map(citations.label, theme.papers)) or "no papers", "dim")))
            if theme.other_names:
                rows.append(
                    ("", "or: " + "  ".join(f"({letter}) {name}" for letter, name in _lettered(theme.other_names)))
                )
        self._grid("Themes (theme 1 WORDS · theme 1 a · move AUTHOR to theme 2 · new theme WORDS)", rows)


def _keys(draft: Draft) -> list[str]:
    return [slide.key for slide in draft.outline.slides]
