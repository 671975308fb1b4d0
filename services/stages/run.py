"""One run in progress: its folder, its tools, and the bookkeeping that every stage shares."""

import asyncio
import shlex
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import cached_property

from ...config import Settings
from ..errors import LitdeckError, PriceUnknown
from ..evidence.embedding import EmbeddingModel, is_downloaded, prepare
from ..language.gateway import Account, ModelGateway
from ..language.memory import ReplyMemory
from ..language.models import ModelCall
from ..language.spending import Purse, dollars
from ..runs.folder import RunFolder
from ..runs.models import Manifest, Stage, StageCost, State
from ..runs.trace import append_trace
from ..workers import Workers
from .events import Notice, Progress, RunEvent

WORK_SECONDS = 900  # for one piece of embedding or rendering; far above need, so that only a hang meets it

acting_agent: ContextVar[str] = ContextVar("acting_agent", default="Gateway")


class Run:
    def __init__(
        self, folder: RunFolder, settings: Settings, workers: Workers, notify: Callable[[RunEvent], None]
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.workers = workers
        self.manifest: Manifest = folder.manifest.load()
        self.options = self.manifest.settings
        self.on_halt: Callable[[LitdeckError], Awaitable[None]] | None = None  # ends the agents' work
        self._notify = notify
        self._budget_before = self.options.budget
        self._account = self._open_account()
        self.model = self._gateway(settings, self.options.model) if self.options.model else None
        self._stage: Stage | None = None
        self._announced: Stage | None = None
        self._since = time.monotonic()

    def enter(self, stage: Stage | None) -> None:
        """Count the time from now on towards that stage; None while a person is being asked."""
        if self._stage:
            cost = self._cost()
            cost.seconds = round(cost.seconds + time.monotonic() - self._since, 2)
        self._stage, self._since = stage, time.monotonic()
        if stage and stage != self._announced:
            self._announced = stage
            self.progress()

    def progress(self, note: str = "", done: int = 0, total: int | None = None) -> None:
        if self._stage:
            self._notify(Progress(stage=self._stage, note=note, done=done, total=total))

    def warn(self, text: str) -> None:
        if text not in self.manifest.warnings:
            self.manifest.warnings.append(text)
            self.save()
            self._notify(Notice(text=text))

    def set_state(self, state: State, error: str | None = None) -> None:
        self.manifest.state, self.manifest.error = state, error
        self.save()

    def save(self) -> None:
        self.folder.manifest.save(self.manifest)

    async def embedding(self) -> EmbeddingModel | None:
        """The embedding model, downloaded if need be; None if it cannot be had, and keywords must do."""
        return await asyncio.shield(self._embedding)

    @cached_property
    def _embedding(self) -> asyncio.Task[EmbeddingModel | None]:
        return asyncio.create_task(self._prepare_embedding())

    async def _prepare_embedding(self) -> EmbeddingModel | None:
        model = EmbeddingModel(name=self.options.embedding_model, folder=self.settings.model_dir)
        try:
            if not is_downloaded(model):
                self.progress(f"downloading the embedding model {model.name}, once")
                await self.workers.run(WORK_SECONDS, prepare, model)
        except LitdeckError as error:
            self.warn(f"{str(error).rstrip('.')}. Going on with keywords (BM25) alone.")
            return None
        return model

    @cached_property
    def vision_model(self) -> ModelGateway | None:
        settings, name = self.settings, self.settings.vision_model
        if not name:
            return None
        if (self.options.model or name).partition("/")[0] != name.partition("/")[0]:  # they are another provider's
            settings = settings.model_copy(update={"model_url": None, "model_key": None})
        return self._gateway(settings, name)

    def _gateway(self, settings: Settings, model: str) -> ModelGateway:
        return ModelGateway(settings, model, self._record_call, self._account)

    def _open_account(self) -> Account:
        """The run keeps its budget until it is given another."""
        before, given, work = self.options.budget, self.settings.budget, self.folder.work
        if given is not None:
            self.options.budget = given
            if before is not None and given > before:
                raised = f"The run's budget goes from {dollars(before)} to {dollars(given)}"
                self._notify(Notice(text=f"{raised}, as --budget or LITDECK_BUDGET asks."))
        recorded = sum(stage.cost_usd for stage in self.manifest.stages.values())
        way_out = f"To allow more: litdeck resume {shlex.quote(str(self.folder.path))} --budget {{budget}}"
        purse = Purse(self.options.budget, work / "spending.jsonl", recorded, way_out)
        return Account(purse, ReplyMemory(work / "model_replies"), self._halt)

    async def _halt(self, error: LitdeckError) -> None:
        if isinstance(error, PriceUnknown):  # a budget that cannot be kept would bar the run for ever
            self.options.budget = self._budget_before
        if self.on_halt:
            await self.on_halt(error)

    def _cost(self) -> StageCost:
        return self.manifest.stages.setdefault(self._stage or "understand", StageCost())

    def _record_call(self, call: ModelCall) -> None:
        append_trace(self.folder.trace, "model_call", acting_agent.get(), "Model", call)
        cost = self._cost()
        cost.model_calls += 1
        cost.prompt_tokens += call.prompt_tokens
        cost.completion_tokens += call.completion_tokens
        cost.cost_usd += call.cost_usd or 0
        self.save()  # a reply that is recalled after a kill is not counted again
