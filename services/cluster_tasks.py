"""A task's way to a Dask worker, and the child process in which it runs there."""

import io
import os
import pickle
import queue
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, Literal

from .caching.keys import key_of
from .cluster_client import cause_of
from .cluster_worker import serve
from .evidence.embedding import EmbeddingModel
from .reading.models import UnreadablePaper
from .settings import load_settings

Outcome = tuple[Literal["done", "unreadable", "lost", "other version", "failed"], bytes]


class _Packer(pickle.Pickler):
    """Leaves this machine's paths behind."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, EmbeddingModel):
            return _own_model, (value.name,)
        if isinstance(value, PurePath):
            return Path, (f"unsent{value.suffix}",)  # the suffix tells the kind of file
        return NotImplemented


def _own_model(name: str) -> EmbeddingModel:
    return EmbeddingModel(name=name, folder=load_settings().model_dir)


class _Call:
    def __init__(self, *arguments: object) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return serve, self._arguments


def parcel_of(seconds: float, task: Callable[..., object], args: tuple[object, ...]) -> bytes:
    """Unpickling it runs the task. So the scheduler sees bytes alone, and needs no litdeck."""
    work = io.BytesIO()
    _Packer(work, protocol=5).dump((task, args))
    return pickle.dumps(_Call(key_of(), seconds, work.getvalue()), protocol=5)


def _outcome_of(work: bytes) -> Outcome:
    try:
        task, args = pickle.loads(work)
        return "done", pickle.dumps(task(*args), protocol=5)
    except UnreadablePaper as error:
        return "unreadable", pickle.dumps(error, protocol=5)
    except Exception as error:  # a full disk, or no embedding model
        return "failed", f"on {socket.gethostname()}: {cause_of(error)}".encode(errors="replace")


def _listen(tasks: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes when the Dask worker dies, and then we go too, even in the middle of a task."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def work_as_child() -> None:
    """Say which code this is; then answer each task on standard input with its outcome."""
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what a library prints goes to the worker's log
        reply: object = key_of()
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            reply = _outcome_of(tasks.get())
