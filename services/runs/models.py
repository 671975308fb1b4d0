"""What run.json, research.json and decisions.json hold."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from ...config import Strictness
from ..editing.edits import Edit
from ..questions.models import Limits
from ..sources.models import Confirmation, Paper

FORMAT = 1

Gate = Literal["papers", "findings", "outline"]
Stage = Literal["understand", "search", "screen", "read", "claims", "outline", "deck"]
Route = Literal["arxiv_pdf", "arxiv_html", "open_access", "europepmc", "openalex_copy"]
State = Literal["running", "waiting", "failed", "no_evidence", "done"]


def now() -> datetime:
    return datetime.now(UTC).astimezone()


class RunOptions(BaseModel):
    """The choices that belong to one review, and that `resume` therefore keeps. Never a secret."""

    sources: list[str] = []  # none when offline
    limits: Limits = Limits()  # from flags, which go before the question's
    include: list[str] = []
    exclude: list[str] = []
    seeds: list[str] = []  # DOIs and arXiv ids
    records: list[str] = []  # the user's exports, relative to the run folder
    strictness: Strictness = "normal"
    max_papers: int
    slides: int
    slides_per_paper: int | None = None
    template: str | None = None  # relative to the run folder
    citation_style: str | None = None  # a CSL style's name, or its file relative to the run folder
    model: str | None = None
    embedding_model: str
    unasked: list[Gate] = []  # gates that are switched off
    budget: float | None = None  # US dollars, for all of the run's model calls


class OwnFile(BaseModel):
    """One of the user's papers, as copied into the run."""

    id: str
    name: str  # the file's name as the user knows it
    file: str | None = None
    companion: str | None = None  # JATS of the same paper
    problem: str | None = None  # why it could not even be copied


class Handoff(BaseModel):
    """The last message that passed the run from one step to the next. Resuming sends it again."""

    sender: str
    to: str
    message: JsonValue


class StageCost(BaseModel):
    seconds: float = 0.0
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float = 0.0  # of the calls whose price is known


class Manifest(BaseModel):
    format: int = FORMAT
    question: str
    created: datetime = Field(default_factory=now)
    settings: RunOptions
    versions: dict[str, str] = {}
    inputs: list[OwnFile] = []
    state: State = "running"
    gate: Gate | None = None  # the gate that the run has reached and not yet left
    handoff: Handoff | None = None
    error: str | None = None
    stages: dict[Stage, StageCost] = {}
    warnings: list[str] = []


class Research(BaseModel):
    research_question: str
    papers: list[Paper]
    timestamp: datetime = Field(default_factory=now)
    notice: str | None = None


class Reading(BaseModel):
    """How the attempt to get one paper's text went."""

    outcome: Literal["full_text", "abstract", "lost"] | None = None
    file: str | None = None  # relative to the run folder
    route: Route | None = None  # by which the full text came
    failures: list[str] = []  # one per link that was tried
    confirmation: Confirmation | None = None  # of one of the user's own papers, once OpenAlex has been asked
    may_pass: bool = False  # a failure was of a kind that a later try may not meet


class Attempts(BaseModel):
    """How far the fetching of one paper has come, so that a resumed run asks no link twice."""

    intake: int = 0  # its round; each request for more papers gives every link a new chance
    refused: dict[str, str] = {}  # the leads that failed for good, with the reason
    passing: dict[str, str] = {}  # likewise, those that may work later
    begun: str | None = None  # the lead from which the paper's file is, if there is one
    unindexed: Reading | None = None  # as it was before its indexing failed


class Decision(BaseModel):
    """The answer at a gate, with the changes made there: ids of papers or claims, or numbers of slides."""

    gate: Gate
    by: Literal["user", "--yes"] = "user"
    drop: list[str] = []
    keep: list[str] = []
    edits: list[Edit] = []  # at the outline gate
    search: str = ""  # at the papers and findings gates: search again in these words
    add: list[str] = []  # there too: DOIs and arXiv ids
    files: list[OwnFile] = []  # there too: as `hand_in` returns them
    wordings: dict[str, str] = {}  # at the findings gate: the user's text by claim; an empty one undoes it
    again: bool = False  # show the result, where otherwise this approves it
    time: datetime = Field(default_factory=now)
