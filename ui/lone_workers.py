"""Workers that leave the caller's script alone.

A spawned process imports its parent's main module, so a script with no `if __name__ == "__main__"` would run again in
every worker. Our tasks all live in litdeck, and need nothing from that module.
"""

from functools import cache
from multiprocessing import spawn
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from ..config import Settings
from ..services.cluster import workers_for
from ..services.workers import Workers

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
        super().__init__(count, _LoneContext())


def lone_workers_for(settings: Settings) -> Workers:
    return workers_for(settings, context=_LoneContext())
