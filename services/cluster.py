"""Choosing between this machine's workers and a Dask cluster."""

from multiprocessing.context import SpawnContext

from ..config import Settings
from .workers import Workers


def workers_for(settings: Settings, count: int | None = None, context: SpawnContext | None = None) -> Workers:
    """To be used in a `with`. It needs no event loop."""
    return Workers(count, context)
