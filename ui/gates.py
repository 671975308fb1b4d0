"""A gate in a terminal as a numbered list, from which the user drops or keeps items."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Literal

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..services.errors import BadInput
from ..services.runs.models import Decision, Gate

_OTHERS_SHOWN = 5  # items left out that are listed before the user asks for all
APPROVING = ("", "y", "yes", "ok", "okay", "approve", "done", "go", "go ahead", "continue", "looks good", "lgtm")
QUITTING = ("q", "quit", "exit", "n", "no", "stop")
_WORDS: dict[str, Literal["approve", "all"]] = {
    **dict.fromkeys(APPROVING, "approve"),
    "all": "all",
}


class Command(BaseModel):
    verb: Literal["approve", "all", "drop", "keep", "alt", "swap", "add", "search", "edit"]
    spans: list[tuple[int, int]] = []
    number: int = 0  # the item whose alternatives are meant
    letter: str = ""
    text: str = ""  # what to add, what to search for, or a wording


def parse_command(answer: str) -> Command:
    text = answer.strip().casefold()
    if text in _WORDS:
        return Command(verb=_WORDS[text])
    if found := re.fullmatch(r"(add|search)(?: again)?(?: for)?:?\s+(.+)", answer.strip(), re.I | re.S):
        return Command(verb="add" if found[1].casefold() == "add" else "search", text=found[2])
    if found := re.fullmatch(r"edit +(\d{1,6}):?(?:\s+(.+))?", answer.strip(), re.I | re.S):
        return Command(verb="edit", number=int(found[1]), text=found[2] or "")
    if found := re.fullmatch(r"alt(?:ernatives)? +(\d{1,6})", text):
        return Command(verb="alt", number=int(found[1]))
    if found := re.fullmatch(r"swap +(\d{1,6}) *(?:for |with )?([a-z])", text):
        return Command(verb="swap", number=int(found[1]), letter=found[2])
    span = r"(\d{1,6})(?:[-–](\d{1,6}))?"
    verb, *parts = re.split(r"[\s,]+", text.strip(","))
    spans = [re.fullmatch(span, part) for part in parts if part not in ("and", "paper", "claim")]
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
    alternatives: list["Item"] = []


def _options(item: Item) -> dict[str, Item]:
    return dict(zip(ascii_lowercase, [item, *item.alternatives], strict=False))


def _text(item: Item) -> Text:
    flag, detail = f"{item.flag}: " * bool(item.flag), f"\n{item.detail}" * bool(item.detail)
    return Text.assemble((flag, "bold yellow"), item.headline, (detail, "dim"))


class GateView:
    def __init__(
        self, gate: Gate, heading: str, items: list[Item], replies: Sequence[str] = (), can_search: bool = False
    ) -> None:
        self._replies = replies
        self._can_search = can_search
        self._gate = gate
        self._heading = heading
        self._items = items
        self._kept = {item.id for item in items if item.proposed}
        self._insisted: set[str] = set()
        self._swapped: dict[str, Item] = {}
        self._opened: int | None = None  # the item whose alternatives are on show
        self._shown = min(len(self._kept) + _OTHERS_SHOWN, len(items)) if gate == "papers" else len(items)

    @property
    def help(self) -> str:
        more = f" · all (list all {len(self._items)})" if self._shown < len(self._items) else ""
        more += " · alt 4 (its alternatives) · swap 4 b" * any(item.alternatives for item in self._items)
        more += " · edit 4 TEXT" * (self._gate == "findings")
        more += " · add DOI|PATH · search WORDS" if self._can_search else " · add PATH"
        return f"Enter approves · drop 2 5-7 · keep 3{more} · quit (resume later)"

    def show(self, console: Console) -> None:
        table = Table.grid("#", "state", "item", padding=(0, 1))
        table.columns[0].justify = "right"
        if self._opened:
            item = self._items[self._opened - 1]
            for letter, option in _options(item).items():
                table.add_row(
                    letter, Text("now" * (option is self._swapped.get(item.id, item)), "green"), _text(option)
                )
        else:
            for number, item in enumerate(self._items[: self._shown], 1):
                kept = Text("swap" if item.id in self._swapped else "keep", "green")
                state = kept if item.id in self._kept else Text("drop", "red")
                table.add_row(str(number), state, _text(self._swapped.get(item.id, item)))
        console.print(f"\nAlternatives to {self._opened}" if self._opened else f"\n{self._heading}", style="bold")
        console.print(table, soft_wrap=False)
        for reply in self._replies:
            console.print(Text(reply, "cyan"))
        self._replies = ()

    def change(self, command: Command) -> None:
        self._opened = None
        if command.verb in ("alt", "swap"):
            self._choose(command)
            return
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

    def _item(self, number: int) -> Item:
        if not 1 <= number <= len(self._items):
            raise BadInput(f"The numbers run from 1 to {len(self._items)}. Nothing was changed.")
        return self._items[number - 1]

    def wording(self, command: Command) -> dict[str, str]:
        if self._gate != "findings":
            raise BadInput("Only a claim can be edited, at the findings gate. Nothing was changed.")
        item = self._item(command.number)
        return {self._swapped.get(item.id, item).id: command.text}

    def _choose(self, command: Command) -> None:
        item = self._item(command.number)
        option = _options(item).get(command.letter)
        if not item.alternatives:
            raise BadInput(f"Number {command.number} has no alternatives. Nothing was changed.")
        if command.verb == "alt":
            self._opened = command.number
        elif option is None:
            raise BadInput(f"The letters run from a to {list(_options(item))[-1]}. Nothing was changed.")
        elif any(other.id == option.id and name != item.id for name, other in self._swapped.items()):
            raise BadInput("That one already stands in for another claim. Nothing was changed.")
        else:
            self._kept.add(item.id)
            self._swapped[item.id] = option
            if option is item:
                del self._swapped[item.id]

    def decision(self) -> Decision:
        """Swaps come first in both lists, which is what pairs them."""
        swaps = {name: option.id for name, option in self._swapped.items() if name in self._kept}
        return Decision(
            gate=self._gate,
            drop=list(swaps) + [item.id for item in self._items if item.proposed and item.id not in self._kept],
            keep=list(swaps.values())
            + [item.id for item in self._items if item.id in (self._insisted & self._kept) - set(swaps)],
        )
