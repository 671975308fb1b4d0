"""One run in progress: its folder, its tools, and the bookkeeping that every stage shares."""

import asyncio
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property

from ...config import Settings
from ..errors import LitdeckError
from ..evidence.embedding import EmbeddingModel, is_downloaded, prepare
from ..language.gateway import ModelGateway
from ..language.models import ModelCall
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
        self.model = ModelGateway(settings, self.options.model, self._record_call) if self.options.model else None
        self._notify = notify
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
            if not await self.workers.run(WORK_SECONDS, is_downloaded, model):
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
        return ModelGateway(settings, name, self._record_call)

    def _cost(self) -> StageCost:
        return self.manifest.stages.setdefault(self._stage or "understand", StageCost())

    def _record_call(self, call: ModelCall) -> None:
        append_trace(self.folder.trace, "model_call", acting_agent.get(), "Model", call)
        cost = self._cost()
        cost.model_calls += 1
        cost.prompt_tokens += call.prompt_tokens
        cost.completion_tokens += call.completion_tokens
        cost.cost_usd += call.cost_usd or 0
