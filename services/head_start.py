"""The workers' slow imports, done once and on another core while this process starts its agents.

Workers are then forked from that process, and share its memory. Only on Linux: elsewhere forking is unsafe or missing.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.context import BaseContext
from typing import Any

_under_way = False


def worker_context() -> BaseContext:
    return multiprocessing.get_context("forkserver" if _under_way else "spawn")


@contextmanager
def ctrl_c_held_back() -> Iterator[None]:
    """Processes and threads started here never get Ctrl-C, which would end a starting Python with a traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would let Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def head_start() -> Iterator[None]:
    """For a command that does one review. Its workers see the environment as it is now."""
    global _under_way
    if sys.platform != "linux" or _under_way or not _start_server():
        yield
        return
    from multiprocessing import forkserver

    _under_way = True
    try:
        yield
    finally:
        _under_way = False
        server: Any = forkserver._forkserver
        os.kill(server._forkserver_pid, signal.SIGKILL)  # it may still be importing, and holds our output open
        server._stop()


def _start_server() -> bool:
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload([f"{__package__}.preloaded"])
    # The server would otherwise import from the working folder, and not from where this process does.
    paths = os.pathsep.join(sys.path)
    try:
        with _environment(PYTHONSAFEPATH="1", PYTHONPATH=paths, OPENBLAS_NUM_THREADS="1"), ctrl_c_held_back():
            forkserver.ensure_running()
    except OSError:  # the temporary folder may be full, or its path too long for a socket; spawning needs neither
        return False
    return True


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
