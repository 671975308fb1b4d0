"""litdeck from a script or a notebook. The package's root exports these names."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import ValidationError

from ..agents.growing import prepare_addition, prepare_update
from ..config import Settings
from ..services.answering import requests
from ..services.answering.conversation import History, history
from ..services.answering.models import Answer, FoundPassage
from ..services.claims.models import Claim
from ..services.errors import BadInput
from ..services.growth.changes import Changes, latest_changes
from ..services.knowledge.models import ConceptTrace, Gaps, ReadingPlan
from ..services.questions.models import Limits
from ..services.runs.folder import RunFolder
from ..services.settings import load_settings
from ..services.sources.models import Paper
from ..services.stages.events import RunEvent
from ..services.stages.starting import Request, start_run
from .backstage import backstage
from .finished import finished_run, require, sorted_items
from .replies import as_answer, described, save_picture
from .reviews import accounted_for

Place = str | Path
OnProgress = Callable[[RunEvent], object] | None


class FinishedRun:
    """A finished review. It reads its folder afresh at each use, so it sees what other programs have added."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self.report = RunFolder(path).report
        self.deck = RunFolder(path).pptx
        self._settings = settings

    def __repr__(self) -> str:
        return f"FinishedRun({str(self.path)!r})"

    @property
    def question(self) -> str:
        return self._folder().manifest.load().question

    @property
    def papers(self) -> list[Paper]:
        return self._folder().research.load().papers

    @property
    def claims(self) -> list[Claim]:
        return self._folder().claims.load()

    @property
    def warnings(self) -> list[str]:
        return self._folder().manifest.load().warnings

    def ask(self, question: str, *, paper: str | None = None, offline: bool = False) -> Answer:
        """Answer a question or a follow-up. `citations` is empty if the papers do not answer."""
        return as_answer(self._put(requests.Request(text=question, paper=paper, offline=offline)), self._folder())

    def search(self, text: str, *, paper: str | None = None) -> list[FoundPassage]:
        """The passages of this review's papers that match, best first."""
        return require(self._put(requests.Request(text=text, use="search", paper=paper)).answer).passages

    def plan(self, target: str, known: str = "") -> ReadingPlan:
        """What to read on the way to a paper or topic. Its picture is written into the run."""
        plan = require(self._put(requests.Request(text=target, use="plan", known=known)).plan)
        save_picture(plan, self._folder())
        return plan

    def trace(self, concept: str) -> ConceptTrace:
        """How the papers use a concept, by date."""
        return require(self._put(requests.Request(text=concept, use="trace")).trace)

    def gaps(self) -> Gaps:
        """The open problems that the papers state."""
        return require(self._put(requests.Request(use="gaps")).gaps)

    def describe(self, result: Answer | ReadingPlan | ConceptTrace | Gaps) -> str:
        """A result as the command line prints it."""
        return described(result, self._folder())

    def note(self, text: str) -> None:
        self._put(requests.Request(text=text, use="note"))

    def history(self) -> History:
        return history(self._folder())

    def add(self, *items: Place | Sequence[Place], progress: OnProgress = None) -> Changes | None:
        """Add files, folders, DOIs, arXiv ids or web pages, and write the report and the deck again."""
        prepare_addition(self._folder(), self._settings, *sorted_items([one for item in items for one in _many(item)]))
        return self._grown(progress)

    def update(self, *, progress: OnProgress = None) -> Changes | None:
        """Repeat the logged searches, and read what is new."""
        prepare_update(self._folder(), self._settings)
        return self._grown(progress)

    def _folder(self) -> RunFolder:
        return finished_run(self.path, self._settings)

    def _put(self, request: requests.Request) -> requests.Reply:
        return backstage().consult(self._folder(), self._settings, request)

    def _grown(self, progress: OnProgress) -> Changes | None:
        with accounted_for(folder := RunFolder(self.path)):
            backstage().conduct(folder, self._settings, progress)
        return latest_changes(self._folder())


def open_run(
    run: Place,
    *,
    model: str | None = None,
    out: Place | None = None,
    xmpp: str | None = None,
    cluster: str | None = None,
) -> FinishedRun:
    """A finished review, by its folder or by the start of its name under `out`."""
    settings = load_settings(model=model, out=out, xmpp=xmpp, cluster=cluster)
    return FinishedRun(finished_run(run, settings).path, settings)


def review(
    question: str,
    *,
    papers: Place | Sequence[Place] = (),
    records: Place | Sequence[Place] = (),
    sources: str | Sequence[str] = (),
    seeds: str | Sequence[str] = (),
    include: str | Sequence[str] = (),
    exclude: str | Sequence[str] = (),
    from_year: int | None = None,
    to_year: int | None = None,
    offline: bool = False,
    max_papers: int | None = None,
    slides: int | None = None,
    template: Place | None = None,
    citation_style: str | None = None,
    model: str | None = None,
    out: Place | None = None,
    xmpp: str | None = None,
    progress: OnProgress = None,
    cluster: str | None = None,
) -> FinishedRun:
    """Find, screen and read the papers on a question, and write the review and the deck. Passes every gate."""
    settings = load_settings(
        max_papers=max_papers,
        slides=slides,
        citation_style=citation_style,
        model=model,
        out=out,
        xmpp=xmpp,
        cluster=cluster,
    )
    try:
        request = Request(
            question=question,
            papers=_many(papers),
            records=_many(records),
            sources=_many(sources),
            seeds=_many(seeds),
            include=_many(include),
            exclude=_many(exclude),
            limits=Limits(from_year=from_year, to_year=to_year),
            offline=offline,
            template=template,
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f"`{fault['loc'][0]}` is not valid: {fault['msg']}.") from None
    with accounted_for(folder := start_run(request, settings), new=True):
        backstage().conduct(folder, settings, progress)
    return FinishedRun(folder.path, settings)


def _many(given: Place | Sequence[Place]) -> list[Place]:
    return [given] if isinstance(given, str | Path) else list(given)
