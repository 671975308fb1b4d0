"""Workers that leave the caller's script alone.

A spawned process imports its parent's main module, so a script with no `if __name__ == "__main__"` would run again in
every worker. Our tasks all live in litdeck, and need nothing from that module.
"""

import os
from functools import cache
from multiprocessing import spawn
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from pebble import ProcessPool

from ..services.workers import _MOST_WORKERS, Workers, _prepare_worker

_NAME = "litdeck-worker"


class _LoneProcess(SpawnProcess):
    def start(self) -> None:
        _hide_main_module()
        self.name = _NAME
        super().start()


class _LoneContext(SpawnContext):
    Process = _LoneProcess


@cache
def _hide_main_module() -> None:
    """multiprocessing has no option for this. Processes of any other name start as before."""
    usual = spawn.get_preparation_data

    def preparation(name: str) -> dict[str, Any]:
        return {key: value for key, value in usual(name).items() if name != _NAME or not key.startswith("init_main")}

    spawn.get_preparation_data = preparation


class LoneWorkers(Workers):
    def __init__(self, count: int | None = None) -> None:
        count = count or min(os.cpu_count() or 1, _MOST_WORKERS)
        self._pool = ProcessPool(max_workers=count, initializer=_prepare_worker, context=_LoneContext())
