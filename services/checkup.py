"""Trying each part that a review needs."""

import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..config import Settings
from .deck.office import find_office
from .demo.catalogue import sample_papers
from .errors import LitdeckError
from .evidence.embedding import EmbeddingModel, embed
from .evidence.qdrant import QdrantServer
from .language.gateway import ModelGateway
from .language.hint import model_hint
from .questions.models import Limits, Query
from .reading.reader import read_paper
from .sources.clients import open_client
from .sources.http import open_session
from .stages.run import WORK_SECONDS
from .workers import Workers


class Finding(BaseModel):
    part: str
    state: Literal["ok", "limited", "broken"]  # a review can be made as long as nothing is broken
    detail: str


async def tried(part: str, attempt: Callable[[], Awaitable[str]], *, needed: bool, loss: str = "") -> Finding:
    try:
        return Finding(part=part, state="ok", detail=await attempt())
    except (LitdeckError, OSError) as error:
        return Finding(part=part, state="broken" if needed else "limited", detail=f"{error} {loss}".strip())


class Checkup:
    def __init__(self, settings: Settings, workers: Workers) -> None:
        self._settings = settings
        self._workers = workers

    async def folders(self) -> str:
        settings = self._settings
        for folder, name in (
            (settings.out, "OUT"),
            (settings.cache_dir, "CACHE_DIR"),
            (settings.model_dir, "MODEL_DIR"),
        ):
            try:
                tempfile.TemporaryFile(dir=_nearest_existing(folder)).close()
            except OSError as error:
                raise LitdeckError(f"Cannot write to {folder}: {error.strerror}. Set LITDECK_{name}.") from error
        return f"runs go to {settings.out.resolve()}"

    async def reading(self) -> str:
        document = await self._workers.run(self._settings.parse_timeout, read_paper, sample_papers()[0])
        return f"a sample PDF gave {len(document.sections)} sections"

    async def embedding(self) -> str:
        model = EmbeddingModel(name=self._settings.embedding_model, folder=self._settings.model_dir)
        vectors = await self._workers.run(WORK_SECONDS, embed, model, ["A short test."])
        return f"{model.name}, {vectors.shape[1]} dimensions"

    async def qdrant(self) -> str:
        server = QdrantServer.of(self._settings)
        return await self._workers.run(WORK_SECONDS, server.check) if server else "in memory"

    async def office(self) -> str:
        if office := find_office():
            return str(office)
        raise LitdeckError("It is not installed; get it from libreoffice.org.")

    async def source(self, name: str) -> str:
        async with open_session() as session:
            await open_client(name, session, self._settings).search(Query(groups=[["photosynthesis"]]), Limits(), 1)
        if name != "openalex":
            return "answers"
        return "answers, with your key" if self._settings.openalex_key else "answers; with no key, 100 searches a day"

    async def language_model(self) -> str:
        if not self._settings.model:
            return model_hint(self._settings)
        await ModelGateway(self._settings, self._settings.model, lambda call: None).verify()
        return f"{self._settings.model} answers"


def _nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
