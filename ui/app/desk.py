"""One user's view of the studio. Every run name and path that comes from a browser is checked here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from pydantic import BaseModel, SecretStr, ValidationError

from ...config import Settings, Strictness
from ...services.answering import requests
from ...services.demo.catalogue import DEMO_QUESTION, sample_papers
from ...services.errors import BadInput, LitdeckError
from ...services.language.gateway import ModelGateway
from ...services.language.provider import Provider
from ...services.runs.folder import MANIFEST, RunFolder
from ...services.runs.library import Listing, find_run
from ...services.runs.models import Decision, Gate
from ...services.stages.starting import Request, start_run
from ...services.writing.styles import is_style_file
from .model_access import typed_key, with_model
from .outputs import output_path, outputs_of
from .pictures import Quoted, count_slides, draw_quote, draw_slide, pdf_of, quotes_of
from .status import StageStatus, Status

if TYPE_CHECKING:
    from .studio import Studio

__all__ = ["Choices", "Desk", "StageStatus", "Status"]

_FIELD_NAMES = {"max_papers": "number of papers", "slides": "number of slides"}
_LONGEST_MARKED = 1000  # characters of a quote, which travels in the picture's address


class Choices(BaseModel):
    """What the form sets in place of the server's settings. None keeps the setting, but no `model` means none."""

    max_papers: int | None = None
    slides: int | None = None
    citation_style: str | None = None
    strictness: Strictness | None = None
    model: str | None = None
    model_key: SecretStr | None = None


class Desk:
    def __init__(self, studio: "Studio", user: str | None, home: Path) -> None:
        self.user = user
        self.settings = studio.settings.model_copy(update={"out": home})
        self._studio, self._engine, self._home = studio, studio.engine, home
        self._quotes: dict[str, dict[str, Quoted]] = {}

    def start(self, request: Request, choices: Choices, ticket: str) -> str:
        """The run's name. A ticket that has started a run gives that run again."""

        def create() -> RunFolder:
            given = [*request.papers, *request.records, *filter(None, [request.template])]
            if self.user:
                self._studio.uploads.require(self.user, given)
            key = typed_key(choices.model_key)
            settings = self._with_model(self._chosen(choices), choices.model, key)
            if settings.model:
                Provider(settings, settings.model)  # an unknown model or a missing key is refused at the form
            folder = start_run(request, settings)
            self._remember(folder, key)
            return folder

        return self._start_once(ticket, create)

    def start_demo(self, ticket: str, unasked: Sequence[Gate] = ()) -> str:
        request = Request(question=DEMO_QUESTION, papers=sample_papers(), offline=True, unasked=list(unasked))
        return self._start_once(ticket, partial(start_run, request, self._with_model(self.settings, None, None)))

    def _start_once(self, ticket: str, create: Callable[[], RunFolder]) -> str:
        tickets = self._studio.tickets
        with self._studio.starting[self._home]:
            if ticket and (self._home, ticket) in tickets:
                return tickets[self._home, ticket]
            self._engine.require_room(self._home)
            with self.plainly():
                folder = create()
            self._engine.begin(folder, partial(self._settings_for, folder))
            tickets[self._home, ticket] = folder.path.name
            return folder.path.name

    def _chosen(self, choices: Choices) -> Settings:
        style = (choices.citation_style or "").strip() or None
        if self.user and style and style != self.settings.citation_style and is_style_file(style):
            self._studio.uploads.require(self.user, [Path(style)])
        given = choices.model_dump(include={"max_papers", "slides", "strictness"}) | {"citation_style": style}
        changes = {name: value for name, value in given.items() if value is not None}
        try:
            Settings.model_validate(self.settings.model_dump() | changes)
        except ValidationError as error:
            fault = error.errors()[0]
            name = _FIELD_NAMES.get(str(fault["loc"][0]), fault["loc"][0])
            raise BadInput(f"The {name} {fault['msg'].removeprefix('Input ')}.") from None
        return self.settings.model_copy(update=changes)

    def _with_model(self, settings: Settings, model: str | None, key: SecretStr | None) -> Settings:
        return with_model(settings, model, key, guest=self.user is not None)

    def _remember(self, folder: RunFolder, key: SecretStr | None) -> None:
        if key:
            self._studio.keys[folder.path] = key

    def _settings_for(self, folder: RunFolder) -> Settings:
        model = folder.manifest.load().settings.model
        return self._with_model(self.settings, model, self._studio.keys.get(folder.path))

    def try_model(self, name: str, key: str | SecretStr | None = None) -> str:
        """A sentence that says the model answers, or an error that says why not."""
        settings = self._with_model(self.settings, name, typed_key(key))
        if not settings.model:
            raise BadInput("Choose a model first.")
        with self.plainly():
            self._engine.call(ModelGateway(settings, settings.model, lambda call: None).verify())
        return f"{settings.model} answers."

    def resume(self, name: str, model_key: str | SecretStr | None = None) -> None:
        folder = self.folder(name)
        self._remember(folder, typed_key(model_key))
        if self._engine.status(folder).state not in ("done", "running"):
            self._engine.require_room(self._home)
            self._engine.begin(folder, partial(self._settings_for, folder))

    def consult(self, name: str, request: requests.Request | None, key: str | None = None) -> requests.Reply | None:
        """With no request, the agents only get ready for one."""
        with self.plainly():
            folder = self._finished(name, key)
            return self._engine.call(self._engine.consultations.put(folder, self._settings_for(folder), request))

    def add(self, name: str, papers: list[Path], ids_or_urls: list[str], key: str | None = None) -> None:
        from ...agents.growing import prepare_addition

        if self.user:
            self._studio.uploads.require(self.user, papers)
        self._grow(name, key, lambda folder, settings: prepare_addition(folder, settings, papers, ids_or_urls))

    def update(self, name: str, key: str | None = None) -> None:
        from ...agents.growing import prepare_update

        self._grow(name, key, prepare_update)

    def _grow(self, name: str, key: str | None, prepare: Callable[[RunFolder, Settings], object]) -> None:
        with self._studio.starting[self._home], self.plainly():
            folder = self._finished(name, key)
            self._engine.require_room(self._home)
            settings = self._settings_for(folder)
            if settings.model:
                Provider(settings, settings.model)  # a missing key is refused while the review is still whole
            prepare(folder, settings)
            self._engine.begin(folder, partial(self._settings_for, folder))

    def _finished(self, name: str, key: str | None) -> RunFolder:
        folder = self.folder(name)
        if self._engine.status(folder).state != "done":
            raise BadInput(
                "This review is being worked on. Reload the page to watch it, and try again once it is done."
            )
        self._remember(folder, typed_key(key))
        return folder

    def cancel(self, name: str) -> None:
        self._engine.cancel(self.folder(name))

    def decide(self, name: str, decision: Decision, turn: int) -> bool:
        """False, and nothing happens, if that turn has been answered already."""
        folder = self.folder(name)
        return self._engine.decide(folder, decision, turn, partial(self._settings_for, folder))

    def status(self, name: str) -> Status:
        status = self._engine.status(self.folder(name))
        return status.model_copy(update={"error": status.error and self._plain(status.error)})

    @contextmanager
    def plainly(self) -> Iterator[None]:
        try:
            yield
        except LitdeckError as error:
            raise type(error)(self._plain(str(error))) from None
        except OSError as error:
            raise LitdeckError(f"The review's folder cannot be used: {error.strerror or 'unknown cause'}.") from None

    def _plain(self, message: str) -> str:
        """Without the server's folders."""
        return self._studio.uploads.without_folders(message).replace(f"{self._home}/", "")

    def folder(self, name: str) -> RunFolder:
        """Read afresh at each call."""
        path = self._home / name
        try:
            is_own = path.name == name and path.resolve().parent == self._home and (path / MANIFEST).is_file()
        except (OSError, ValueError, RuntimeError):
            is_own = False
        if not is_own:
            raise BadInput("There is no such review. The library lists yours.")
        return find_run(str(path), self._home)

    def runs(self) -> list[Listing]:
        """Newest first."""
        paths = [manifest.parent for manifest in self._home.glob(f"*/{MANIFEST}") if not manifest.parent.is_symlink()]
        return [self._listing(path) for path in sorted(paths, key=lambda p: p.name.partition("_")[2], reverse=True)]

    def _listing(self, path: Path) -> Listing:
        try:
            status = self.status(path.name)
        except (LitdeckError, OSError) as error:
            return Listing(run=path, question=self._plain(str(error)), state="unreadable")
        words = {"waiting": f"waiting at the {status.gate} gate", "elsewhere": "running", "no_evidence": "no evidence"}
        return Listing(run=path, question=status.question, state=words.get(status.state, status.state))

    def files(self, name: str) -> list[str]:
        """Relative to the run folder."""
        return outputs_of(self.folder(name))

    def url(self, name: str, relative_path: str, download: bool = False) -> str:
        return f"{_base(name)}/files/{quote(relative_path)}" + ("?download=1" if download else "")

    def zip_url(self, name: str) -> str:
        return f"{_base(name)}/zip"

    def slide_urls(self, name: str) -> list[str]:
        folder = self.folder(name)
        if not folder.pdf.is_file():
            return []
        count = self._studio.drawn(count_slides, output_path(folder, folder.pdf.name))
        return [f"{_base(name)}/slides/{number}.png" for number in range(1, count + 1)]

    def slide_picture(self, name: str, number: int) -> bytes:
        folder = self.folder(name)
        return self._studio.drawn(draw_slide, output_path(folder, folder.pdf.name), number)

    def quote_url(self, name: str, claim_id: str, close_up: bool = False) -> str | None:
        """None for a claim that stands on no page. `close_up` shows only the lines around the quote."""
        if claim_id not in self._quotes_of(name):
            return None
        return f"{_base(name)}/quotes/{quote(claim_id, safe='')}.png" + ("?close_up=1" if close_up else "")

    def quote_picture(self, name: str, claim_id: str, close_up: bool) -> bytes:
        if not (quoted := self._quotes_of(name).get(claim_id)):
            raise BadInput("This review has no such quote.")
        return self._studio.drawn(draw_quote, quoted, close_up)

    def cited_url(self, name: str, paper: str, page: int, words: str) -> str:
        """Of a page with any words marked on it, for a paper that has a PDF."""
        return f"{_base(name)}/cited/{quote(paper, safe='')}/{page}.png?{urlencode({'quote': words[:_LONGEST_MARKED]})}"

    def cited_picture(self, name: str, paper: str, page: int, words: str, close_up: bool) -> bytes:
        if not (pdf := pdf_of(self.folder(name), paper)):
            raise BadInput("This review has no PDF of that paper.")
        return self._studio.drawn(draw_quote, Quoted(pdf, page, words[:_LONGEST_MARKED]), close_up)

    def _quotes_of(self, name: str) -> dict[str, Quoted]:
        if name not in self._quotes:
            self._quotes[name] = quotes_of(self.folder(name))
        return self._quotes[name]


def _base(name: str) -> str:
    return f"/runs/{quote(name, safe='')}"
