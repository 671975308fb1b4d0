"""A paper's index, from the cache or else from the workers. Reviews and questions share the entries."""

from functools import partial
from pathlib import Path

from ..caching.store import Cache
from ..reading.models import Document
from ..workers import Workers
from .embedding import EmbeddingModel
from .indexing import build_index

_INDEX_SECONDS = 900  # far above need, so that only a hang meets it


async def cached_index(document: Document, model: EmbeddingModel | None, workers: Workers, cache_dir: Path) -> bytes:
    """The content of an index file. Raises WorkerLost."""
    build = partial(workers.offload, _INDEX_SECONDS, build_index, document, model)
    return await Cache(cache_dir, "indexes").remembered(build, document, model.name if model else None)
