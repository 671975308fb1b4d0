"""What runs in a Dask worker's thread: handing a task to a child process that can be killed.

pdfium is not thread-safe, and a paper may hang or crash it. The children are plain subprocesses, because a worker
under a nanny is a daemon, to which multiprocessing allows none.
"""

import os
import pickle
import queue
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from .cluster_tasks import Outcome

_START_SECONDS = 120
_IDLE_SECONDS = 120  # then a child gives its memory back to the cluster's other users
_GLANCE_SECONDS = 0.5
_PROGRAM = f"from {__package__}.cluster_tasks import work_as_child; work_as_child()"


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C at the worker must not look like a paper's crash
        )
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._replies: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._retirement = threading.Timer(_IDLE_SECONDS, self._retire)
        self.version: str | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(Exception), cast(IO[bytes], self._process.stdout) as replies:
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(None)

    def send(self, work: bytes) -> None:
        self._retirement.cancel()
        with suppress(OSError):  # it has died, as its reply will show
            pickle.dump(work, self._tasks)
            self._tasks.flush()

    def reply(self, seconds: float) -> Any:
        """None if it has died. Raises TimeoutError at the deadline, or once nobody wants the result."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and not _is_cancelled():
            with suppress(queue.Empty):
                return self._replies.get(timeout=min(left, _GLANCE_SECONDS))
        raise TimeoutError

    def rest(self) -> None:
        self._retirement = threading.Timer(_IDLE_SECONDS, self._retire)
        self._retirement.daemon = True
        self._retirement.start()
        _idle.append(self)

    def _retire(self) -> None:
        with suppress(ValueError):  # it has just been taken
            _idle.remove(self)
            self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._tasks.close()


_idle: list[_Child] = []


def _is_cancelled() -> bool:
    from distributed import get_worker

    worker: Any = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or bool(task.state == "cancelled")


def _rested(version: str) -> _Child | None:
    with suppress(IndexError):
        while (child := _idle.pop()).version != version:
            child.kill()  # litdeck may have been upgraded since it started
        return child
    return None


def serve(version: str, seconds: float, work: bytes) -> "Outcome":
    """A crash gets a second try in a new process, since the first may have been killed from outside."""
    outcome = _try(_rested(version) or _Child(), version, seconds, work) or _try(_Child(), version, seconds, work)
    return outcome or ("lost", b"it crashed the process that worked on it")


def _try(child: _Child, version: str, seconds: float, work: bytes) -> "Outcome | None":
    outcome = None
    try:
        with suppress(TimeoutError):
            child.version = child.version or child.reply(_START_SECONDS)
        if child.version is None:
            return "failed", f"on {socket.gethostname()}: litdeck does not start; see the worker's log".encode()
        if child.version != version:
            return "other version", b""
        child.send(work)
        outcome = cast("Outcome | None", child.reply(seconds))
    except TimeoutError:
        return "lost", f"it took more than {seconds:g} s".encode()
    finally:
        if outcome:
            child.rest()
        else:
            child.kill()
    return outcome
