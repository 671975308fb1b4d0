"""The review, as the report and the deck both see it."""

from datetime import date

from pydantic import BaseModel

from ..claims.models import Cites, Claim, Profile
from ..questions.models import Understanding
from ..sources.models import Paper, Search
from .flow import PrismaFlow


class Skipped(BaseModel):
    """A paper or file that was meant to be read and was not."""

    name: str
    reason: str
    url: str | None = None  # where the user could fetch it by hand


class Account(BaseModel):
    """Where every record went: found + own = duplicates + excluded + not_chosen + unread + included."""

    searches: list[Search] = []
    found: int = 0  # records that the sources returned
    own: int = 0  # papers that the user gave, readable or not
    duplicates: int = 0
    excluded: int = 0  # by screening or by the user
    not_chosen: int = 0  # relevant, but beyond the number of papers asked for
    unread: int = 0
    included: int = 0
    skipped: list[Skipped] = []  # the unread ones
    flow: PrismaFlow | None = None  # the same in full; None in older run folders
    claims_dropped: int = 0  # by their check
    claims_removed: int = 0  # by the user
    claims_replaced: int = 0  # a model's wordings that failed, and gave way to the paper's own sentence


class PaperFigure(BaseModel):
    paper: str
    label: str
    caption: str
    page: int | None
    width: float | None = None  # of a figure as printed, in points
    height: float | None = None
    text_size: float | None = None  # of the text inside it, likewise
    image: str | None = None  # a figure's picture, relative to the run folder
    rows: list[list[str]] = []  # a table's cells


class Theme(BaseModel):
    name: str
    papers: list[str]
    other_names: list[str] = []  # on offer at the outline gate


class Statement(BaseModel):
    """One sentence of a synthesis. It holds no citation: code adds those, from its claims."""

    text: str
    claims: list[str]  # ids, of the review's claims or remarks
    papers: list[str]  # those that stand behind it, counted by code


class Argument(BaseModel):
    """What the papers say on one theme. A paper may speak to several."""

    name: str
    headline: Statement  # short enough for a slide's title
    points: list[Statement] = []


class Conflict(BaseModel):
    headline: Statement
    sides: list[Statement]  # two


class Synthesis(BaseModel):
    """Written by a model; every statement has passed the critic."""

    answer: Statement | None = None
    problem: Statement | None = None
    themes: list[Argument] = []
    agreements: list[Statement] = []
    conflicts: list[Conflict] = []
    limits: list[Statement] = []
    gaps: list[Statement] = []
    conclusions: list[Statement] = []
    removed: int = 0  # statements that still failed after the last round


class Takeaway(BaseModel):
    """The user's own words, and always shown as theirs."""

    text: str
    claims: list[str] = []  # those that support it, if any do


class Review(BaseModel):
    understanding: Understanding
    date: date
    model: str | None = None  # the language model that worded claims, if one did
    sample: bool = False  # made from the invented demo papers, which every output must say
    papers: list[Paper]  # those that were read, off-topic ones too
    claims: list[Claim]  # checked ones only; within a paper and kind, the best comes first
    alternatives: list[Claim] = []  # checked runners-up, in the same order
    remarks: list[Claim] = []  # checked too: what a paper says about another, which is never among `claims`
    cites: list[Cites] = []
    profiles: list[Profile] = []
    figures: list[PaperFigure] = []
    themes: list[Theme] = []  # every paper with a claim that is not off-topic is in exactly one
    synthesis: Synthesis | None = None  # None: the review is a briefing
    takeaway: Takeaway | None = None
    account: Account = Account()
    warnings: list[str] = []
