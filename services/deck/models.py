"""The deck's outline, and the faults that its inspection can find."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..writing.flow import Stage

SlideKind = Literal[
    "title",
    "section",
    "problem",
    "answer",
    "overview",
    "method",
    "timeline",
    "finding",
    "comparison",
    "remarks",
    "agreements",
    "conflict",
    "gaps",
    "recap",
    "limits",
    "future_work",
    "closing",
    "references",
]
FaultKind = Literal["too_long", "missing", "overlap"]
Remedy = Literal["shorten", "redraw", "adjust"]


class Point(BaseModel):
    """A piece of text that is only ever shown whole: a claim, a fact, a reference, a table's cell."""

    text: str = ""
    lead: str = ""  # a few words that head it
    source: str = ""  # its citation
    stress: str = ""  # words of the text to set in bold
    quoted: bool = False  # these are the paper's own words
    claim: str | None = None
    by_user: bool = False  # the user's own words, which the papers were not found to support


class Picture(BaseModel):
    type: Literal["picture"] = "picture"
    description: str  # the alt text
    caption: str = ""
    image: str  # relative to the run folder


class Table(BaseModel):
    type: Literal["table"] = "table"
    description: str
    caption: str = ""
    header: list[str]
    rows: list[list[Point]]
    borrowed: bool = False  # a paper's own table, which holds data and not prose
    large: bool = False  # a few statements, which are set to fill the slide


class Step(BaseModel):
    count: int
    label: str
    losses: list[str] = []  # what left the flow after this step


class Flow(BaseModel):
    type: Literal["flow"] = "flow"
    description: str
    caption: str = ""
    steps: list[Step]


class Prisma(BaseModel):
    type: Literal["prisma"] = "prisma"
    description: str
    caption: str = ""
    stages: list[Stage]
    warnings: list[str] = []  # set beside the last box


class Moment(BaseModel):
    year: int
    entries: list[Point]


class Timeline(BaseModel):
    type: Literal["timeline"] = "timeline"
    description: str
    caption: str = ""
    moments: list[Moment]


class Node(BaseModel):
    column: int
    row: int
    point: Point
    marked: bool = False  # the slide's title is about it


class Lineage(BaseModel):
    """A timeline on which arrows lead from papers to those that cite them."""

    type: Literal["lineage"] = "lineage"
    description: str
    caption: str = ""
    periods: list[str]  # the columns' heads
    nodes: list[Node]
    links: list[tuple[int, int]] = []  # places in `nodes`: the cited, then the citing


class Branch(BaseModel):
    name: str
    members: list[Point]


class ThemeMap(BaseModel):
    type: Literal["map"] = "map"
    description: str
    caption: str = ""
    root: str
    branches: list[Branch]


Diagram = Flow | Prisma | Timeline | Lineage | ThemeMap
Visual = Annotated[Picture | Table | Diagram, Field(discriminator="type")]


class Headline(BaseModel):
    text: str
    claims: list[str] = []  # those that it states; none for a plain label
    source: str = ""  # the line at the foot that goes with it


class Choices(BaseModel):
    """The short lists from which a user may swap at the outline gate."""

    titles: list[Headline] = []
    points: list[Point] = []
    visuals: list[Visual] = []


class Slide(BaseModel):
    """What a slide says. Where it goes, and at what size, is worked out from the design when it is drawn."""

    kind: SlideKind
    title: str
    key: str = ""  # the same slide has the same key whenever the deck is planned
    claims: list[str] = []  # ids
    papers: list[str] = []  # ids of the papers that it cites
    kicker: str = ""  # the line above the title
    points: list[Point] = []
    visual: Visual | None = None
    source: str = ""  # the line at the foot
    notes: str = ""
    title_by_user: bool = False
    choices: Choices = Choices()
    doubts: list[str] = []  # why a presenter should check it, the gravest first
    reserve: int = 0  # steps of spare room to leave, for a renderer that sets text wider than it was measured


class Outline(BaseModel):
    slides: list[Slide]


class Fault(BaseModel):
    slide: int  # from 1
    kind: FaultKind
    detail: str
