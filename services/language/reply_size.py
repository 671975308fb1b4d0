"""A bound on what is read from a model's server. LiteLLM has none, and builds HTTP clients of its own per provider."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

MOST_REPLY_MB = 16  # of the body, unpacked; the longest text that is parsed fits, however it is escaped


@dataclass
class Meter:
    exceeded: bool = False


_meter: ContextVar[Meter | None] = ContextVar("reply_meter", default=None)


@contextmanager
def metered() -> Iterator[Meter]:
    """Within the block, and in this thread alone, reading a longer body fails."""
    _install()
    token = _meter.set(meter := Meter())
    try:
        yield meter
    finally:
        _meter.reset(token)


@cache
def _install() -> None:
    import httpx

    unbounded = httpx.Response.iter_bytes

    def iter_bytes(response: httpx.Response, *arguments: Any, **options: Any) -> Iterator[bytes]:
        meter, size = _meter.get(), 0
        for chunk in unbounded(response, *arguments, **options):
            size += len(chunk)
            if meter and size > MOST_REPLY_MB * 1_000_000:
                meter.exceeded = True
                response.close()
                raise OverflowError("the reply is too large")
            yield chunk

    httpx.Response.iter_bytes = iter_bytes  # type: ignore[method-assign,assignment]
