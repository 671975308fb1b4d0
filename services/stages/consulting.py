"""A run while it is being consulted, and the one request that its agents are working on."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...config import Settings
from ..answering.catalogue import Names
from ..answering.conversation import Turn
from ..answering.fetching import fetched_folder, fetched_papers
from ..answering.holdings import holdings_of
from ..answering.lookup import Holdings, shelf_in
from ..answering.models import Step, Tool
from ..answering.requests import Reply, Request
from ..answering.routing import Route
from ..answering.splitting import Part
from ..errors import LitdeckError
from ..evidence.embedding import EmbeddingModel
from ..language.gateway import Account
from ..language.spending import Purse
from ..reading.models import Document
from ..runs.folder import RunFolder
from ..workers import Workers
from .run import Run

if TYPE_CHECKING:
    from ..answering.wording import Wording


@dataclass
class Case:
    request: Request
    names: Names
    route: Route = field(default_factory=lambda: Route(use="ask"))
    about: list[str] = field(default_factory=list)  # the papers that the request is known to be about
    parts: list[Part] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # said in the answer
    wording: "Wording | None" = None
    reply: Reply | None = None
    turn: Turn | None = None

    def did(self, tool: Tool, text: str) -> None:
        self.steps.append(Step(tool=tool, text=text))


class Consulted(Run):
    """It holds no lock, so it never writes the manifest. `searcher` is one process, in which the index stays open."""

    case: Case
    holdings: Holdings

    def __init__(self, folder: RunFolder, settings: Settings, workers: Workers, searcher: Workers) -> None:
        super().__init__(RunFolder(folder.path), settings, workers, lambda _: None)
        self.searcher = searcher
        self.can_write = os.access(folder.path, os.W_OK)
        if settings.model:
            self.model = self._gateway(settings, settings.model)
        self._open_folder()

    def open_case(self, request: Request) -> None:
        self._open_folder()
        self._account.purse.reopen()
        self.holdings = holdings_of(self.folder, self.settings)
        self.case = Case(request, self.names())

    def names(self) -> Names:
        papers, methods = self.folder.research.load().papers, self.folder.relations.load().names
        reviewed = {paper.arxiv_id for paper in papers}
        return Names(
            papers, methods, [paper for paper in fetched_papers(self.folder) if paper.arxiv_id not in reviewed]
        )

    def fetched_holdings(self, papers: list[str]) -> Holdings:
        place = fetched_folder(self.folder)
        model = EmbeddingModel(name=self.options.embedding_model, folder=self.settings.model_dir)
        return Holdings(shelf=shelf_in(place / "documents", place / "index", model), papers=tuple(papers))

    def holdings_for(self, papers: list[str]) -> Holdings:
        apart = [paper for paper in papers if paper in self.case.names.fetched]
        return self.fetched_holdings(apart) if apart else self.holdings

    def document(self, paper: str) -> Document:
        if paper in self.case.names.fetched:
            return self.fetched_holdings([paper]).shelf.document(paper)
        return self.folder.document(paper).load()

    def warn(self, text: str) -> None:
        if text not in self.case.notices:
            self.case.notices.append(text)

    def save(self) -> None:
        pass

    def _open_account(self) -> Account:
        """A consultation has a budget of its own, and a question that is put again is answered anew."""
        way_out = "Raise LITDECK_BUDGET, as to {budget}, and ask again."
        return Account(Purse(self.settings.budget, way_out=way_out), halt=self._halt)

    def _open_folder(self) -> None:
        """Anew for each request, as a folder remembers what it has read."""
        self.folder = RunFolder(self.folder.path)
        if not self.can_write:
            self.folder.trace = Path(os.devnull)


def consulted(run: Run) -> Consulted:
    if not isinstance(run, Consulted):
        raise LitdeckError("A plan took a step of a consultation while a review was being made. Check the plans.")
    return run
