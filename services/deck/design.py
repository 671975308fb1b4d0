"""A design: one layout for each purpose, and the slots that it offers. litdeck's own is defined here."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .fonts import ARIAL
from .measuring import Align, Anchor, Box

Purpose = Literal[
    "cover",
    "section",
    "quote",
    "pair",
    "trio",
    "two_rows",
    "three_rows",
    "list",
    "visual",
    "beside",
    "below",
    "explained",
]
Role = Literal["title", "kicker", "body", "second", "third", "visual", "caption", "source", "footer", "number"]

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


GAP = 22


class Paint(NamedTuple):
    base: str  # a theme colour, or "#RRGGBB"
    changes: tuple[tuple[str, int], ...] = ()  # as in the file: ("lumMod", 75000)


@dataclass(frozen=True)
class Slot:
    """A layout's placeholder or, if it has no type, a text box."""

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
    font: str = ARIAL
    roomier: Box | None = None  # for a text that fits `box` at no size
    stated: bool = False  # the layout does not say all this, so the slide must


@dataclass(frozen=True)
class Layout:
    name: str
    slots: dict[Role, Slot]
    dark: bool = False
    ornaments: list[tuple[Box, str]] = field(default_factory=list)  # rectangles and their colours
    room: Box | None = None  # what text and visual share out between them
    origin: tuple[int, int] | None = None  # in a template: the place of its master, and its own under that
    colours: dict[str, Paint] = field(default_factory=dict)  # in a template: what stands for each of ours
    typeface: str = "+mn-lt"


@dataclass(frozen=True)
class Design:
    canvas: Box
    layouts: dict[Purpose, Layout]
    scale: float = 1  # points on the slide to each point here
    adopted: bool = False  # from a user's template


def arrangements(frame: dict[Role, Slot], room: Box) -> dict[Purpose, Layout]:
    """The content layouts, for any design: `frame` holds what they all have, around the `room` for content."""

    def layout(name: str, slots: dict[Role, Slot]) -> Layout:
        heading: dict[Role, Slot] = {"title": frame["title"], "kicker": frame["kicker"]}
        return Layout(name, heading | slots | frame, room=room)

    def cards(boxes: list[Box], sizes: tuple[int, ...], inset: float, anchor: Anchor = "ctr") -> dict[Role, Slot]:
        roles: list[tuple[Role, int]] = [("body", 1), ("second", 11), ("third", 12)]
        return {
            role: Slot(index, "body", box, sizes, anchor=anchor, fill=TINT, inset=inset)
            for (role, index), box in zip(roles, boxes, strict=False)
        }

    def rows(count: int) -> list[Box]:
        step = room.height / count
        return [room._replace(top=room.top + place * step, height=step - 12) for place in range(count)]

    def figure(box: Box) -> dict[Role, Slot]:
        return {
            "visual": Slot(13, "obj", box._replace(height=box.height - 50), (18,)),
            "caption": Slot(14, "body", box.after(top=box.bottom - 44), (12,), MUTED),
        }

    side, strip = room._replace(width=room.width * 0.34), room._replace(height=room.height * 0.25)
    upper = room._replace(height=room.height * 0.6)
    return {
        "quote": layout("Quote", cards([room], (34, 32, 30, 28, 26, 24, 22, 20, 18), 34)),
        "pair": layout("Two cards", cards(room.columns(2, GAP), (26, 24, 22, 20, 18), 20, "t")),
        "trio": layout("Three cards", cards(room.columns(3, GAP), (24, 22, 20, 18), 20, "t")),
        "two_rows": layout("Two rows", cards(rows(2), (26, 24, 22, 20, 18), 16)),
        "three_rows": layout("Three rows", cards(rows(3), (24, 22, 20, 18), 16)),
        "list": layout("Text", {"body": Slot(1, "body", room, (22, 20, 18, 16, 14))}),
        "visual": layout("Figure or table", figure(room)),
        "beside": layout(
            "Quote beside figure", cards([side], (22, 20, 18), 16) | figure(room.after(left=side.right + GAP))
        ),
        "below": layout("Quote above figure", cards([strip], (20, 18), 12) | figure(room.after(top=strip.bottom + 12))),
        "explained": layout(
            "Diagram and text",
            {
                "visual": Slot(13, "obj", upper, (18,)),
                "body": Slot(1, "body", room.after(top=upper.bottom + 12), (18, 16, 14)),
            },
        ),
    }


_LEFT, _WIDTH = 48, 864
_CONTENT = Box(_LEFT, 120, _WIDTH, 356)

MASTER = Layout(
    "litdeck",
    {
        "title": Slot(0, "title", Box(_LEFT, 43, _WIDTH, 69), (28, 26, 24, 22), DEEP, bold=True),
        "body": Slot(1, "body", _CONTENT, (20,)),
        "footer": Slot(20, "ftr", Box(_LEFT, 517, 790, 23), (11,), RULE, anchor="ctr"),
        "number": Slot(21, "sldNum", Box(852, 517, 60, 23), (11,), GOLD, True, "ctr", "r"),
    },
    ornaments=[(Box(0, 23, 12, 52), ACCENT), (Box(0, 517, 960, 23), DEEP), (Box(0, 517, 12, 23), GOLD)],
)
_FRAME: dict[Role, Slot] = {
    "title": MASTER.slots["title"],
    "kicker": Slot(10, "body", Box(_LEFT, 22, _WIDTH, 19), (14, 12), ACCENT, bold=True),
    "source": Slot(15, "body", Box(_LEFT, 480, _WIDTH, 30), (12,), MUTED, anchor="b"),
    "footer": MASTER.slots["footer"],
    "number": MASTER.slots["number"],
}


def _marked_page() -> list[tuple[Box, str]]:
    """The cover's emblem: a page of a paper, with one sentence marked."""
    lengths = (150, 150, 118, 0, 150, 150, 150, 84, 0, 150, 150, 132)
    lines = [(Box(786, 178 + 19 * row, length, 6), RULE) for row, length in enumerate(lengths) if length]
    marked = [(Box(780, 267 + 19 * row, length + 12, 18), GOLD) for row, length in enumerate(lengths[5:8])]
    inked = [(box, DEEP if 267 < box.top < 324 else colour) for box, colour in lines]
    return [(Box(760, 108, 200, 324), WHITE), (Box(786, 138, 112, 14), DEEP), *marked, *inked]


def _dark(name: str, title_type: str, body_type: str, width: float, emblem: list[tuple[Box, str]]) -> Layout:
    return Layout(
        name,
        {
            "title": Slot(0, title_type, Box(64, 56, width, 264), (44, 40, 34, 28, 24, 20), WHITE, True, "b"),
            "body": Slot(1, body_type, Box(64, 362, width, 126), (22, 20, 18), RULE),
            "footer": Slot(20, "ftr", Box(64, 494, width, 34), (14, 12), GOLD, anchor="ctr"),
        },
        dark=True,
        ornaments=[*emblem, (Box(64, 338, 96, 5), GOLD)],
    )


LITDECK = Design(
    Box(0, 0, 960, 540),
    {
        "cover": _dark("Title", "ctrTitle", "subTitle", 664, [(Box(830, 0, 130, 540), ACCENT), *_marked_page()]),
        "section": _dark("Section", "title", "body", 800, [(Box(900, 0, 60, 540), ACCENT)]),
        **arrangements(_FRAME, _CONTENT),
    },
)
