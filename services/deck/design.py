"""A design: one layout for each purpose, and the slots that it offers. litdeck's own is defined here."""

from dataclasses import dataclass, field
from typing import Literal

from .measuring import Align, Anchor, Box

Purpose = Literal["cover", "section", "quote", "pair", "trio", "list", "visual", "beside", "below", "explained"]
Role = Literal["title", "kicker", "body", "second", "third", "visual", "caption", "source", "footer", "number"]

FONT = "Arial"
PALETTE = {
    "dk1": "17242B",
    "lt1": "FFFFFF",
    "dk2": "0E3A43",
    "lt2": "EEF4F4",
    "accent1": "0A6B73",
    "accent2": "B0430E",
    "accent3": "55646C",
    "accent4": "F4BC55",
    "accent5": "3D5A98",
    "accent6": "C5D5D7",
    "hlink": "0A6B73",
    "folHlink": "55646C",
}
INK, WHITE, DEEP, TINT = "tx1", "bg1", "tx2", "bg2"
ACCENT, HIGHLIGHT, MUTED, GOLD, RULE = "accent1", "accent2", "accent3", "accent4", "accent6"


@dataclass(frozen=True)
class Slot:
    """A layout's placeholder."""

    index: int
    type: str  # as in the file: "title", "body", "obj", "ftr", ...
    box: Box
    sizes: tuple[int, ...]  # the usual size, then those that longer text may take; the last is the floor
    colour: str = INK
    bold: bool = False
    anchor: Anchor = "t"
    align: Align = "l"
    fill: str | None = None
    inset: float = 0


@dataclass(frozen=True)
class Layout:
    name: str
    slots: dict[Role, Slot]
    dark: bool = False
    ornaments: list[tuple[Box, str]] = field(default_factory=list)  # rectangles and their colours


@dataclass(frozen=True)
class Design:
    canvas: Box
    layouts: dict[Purpose, Layout]


_LEFT, _WIDTH, _TOP, _HEIGHT, _GAP = 48, 864, 122, 352, 24
_CONTENT = Box(_LEFT, _TOP, _WIDTH, _HEIGHT)

MASTER = Layout(
    "litdeck",
    {
        "title": Slot(0, "title", Box(_LEFT, 45, _WIDTH, 66), (26, 24, 22), DEEP, bold=True),
        "body": Slot(1, "body", _CONTENT, (20,)),
        "footer": Slot(20, "ftr", Box(_LEFT, 514, 790, 16), (11,), MUTED, anchor="ctr"),
        "number": Slot(21, "sldNum", Box(852, 514, 60, 16), (11,), MUTED, anchor="ctr", align="r"),
    },
    ornaments=[(Box(0, 24, 12, 53), ACCENT), (Box(_LEFT, 510, _WIDTH, 0.75), RULE)],
)


def _content(name: str, slots: dict[Role, Slot], ornaments: list[tuple[Box, str]] | None = None) -> Layout:
    every: dict[Role, Slot] = {
        "title": MASTER.slots["title"],
        "kicker": Slot(10, "body", Box(_LEFT, 23, _WIDTH, 19), (14, 12), ACCENT, bold=True),
        **slots,
        "source": Slot(15, "body", Box(_LEFT, 477, _WIDTH, 30), (12,), MUTED, anchor="b"),
        "footer": MASTER.slots["footer"],
        "number": MASTER.slots["number"],
    }
    return Layout(name, every, ornaments=ornaments or [])


def _cards(name: str, count: int, top: float, height: float, sizes: tuple[int, ...]) -> Layout:
    width = (_WIDTH - _GAP * (count - 1)) / count
    boxes = [Box(_LEFT + place * (width + _GAP), top, width, height) for place in range(count)]
    roles: list[tuple[Role, int]] = [("body", 1), ("second", 11), ("third", 12)]
    slots = {
        role: Slot(index, "body", box, sizes, fill=TINT, inset=22)
        for (role, index), box in zip(roles, boxes, strict=False)
    }
    return _content(name, slots, [(Box(box.left, box.top - 4, width, 4), ACCENT) for box in boxes])


def _panel(box: Box, sizes: tuple[int, ...], inset: float) -> Slot:
    return Slot(1, "body", box, sizes, anchor="ctr", fill=TINT, inset=inset)


def _bar_beside(box: Box) -> list[tuple[Box, str]]:
    return [(Box(box.left - 4, box.top, 4, box.height), ACCENT)]


def _figure(box: Box) -> dict[Role, Slot]:
    return {
        "visual": Slot(13, "obj", box._replace(height=box.height - 50), (18,)),
        "caption": Slot(14, "body", Box(box.left, box.bottom - 44, box.width, 44), (12,), MUTED),
    }


def _dark(name: str, title_type: str, body_type: str) -> Layout:
    return Layout(
        name,
        {
            "title": Slot(0, title_type, Box(84, 96, 792, 224), (44, 40, 34, 28, 24, 20), WHITE, True, "b"),
            "body": Slot(1, body_type, Box(84, 364, 792, 120), (22, 20, 18), RULE),
            "footer": Slot(20, "ftr", Box(84, 494, 792, 22), (14,), GOLD, anchor="ctr"),
        },
        dark=True,
        ornaments=[(Box(0, 0, 28, 540), ACCENT), (Box(84, 339, 96, 5), GOLD)],
    )


_LARGE, _SIDE, _STRIP = Box(52, 126, 860, 336), Box(52, _TOP, 292, _HEIGHT - 4), Box(52, _TOP - 2, 860, 92)

LITDECK = Design(
    Box(0, 0, 960, 540),
    {
        "cover": _dark("Title", "ctrTitle", "subTitle"),
        "section": _dark("Section", "title", "body"),
        "quote": _content("Quote", {"body": _panel(_LARGE, (30, 28, 26, 24, 22, 20, 18), 40)}, _bar_beside(_LARGE)),
        "pair": _cards("Two cards", 2, 130, 332, (24, 22, 20, 18)),
        "trio": _cards("Three cards", 3, 156, 244, (22, 20, 18)),
        "list": _content("Text", {"body": Slot(1, "body", _CONTENT, (20, 18, 16, 14))}),
        "visual": _content("Figure or table", _figure(_CONTENT)),
        "beside": _content(
            "Quote beside figure",
            {"body": _panel(_SIDE, (22, 20, 18), 18), **_figure(Box(368, _TOP, 544, _HEIGHT - 4))},
            _bar_beside(_SIDE),
        ),
        "below": _content(
            "Quote above figure",
            {"body": _panel(_STRIP, (20, 18), 12), **_figure(Box(_LEFT, 222, _WIDTH, 256))},
            _bar_beside(_STRIP),
        ),
        "explained": _content(
            "Diagram and text",
            {
                "visual": Slot(13, "obj", Box(_LEFT, _TOP - 2, _WIDTH, 212), (18,)),
                "body": Slot(1, "body", Box(_LEFT, 342, _WIDTH, 134), (18, 16, 14)),
            },
        ),
    },
)
