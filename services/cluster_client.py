"""Reaching a Dask scheduler quietly, with an error that says what is wrong."""

import asyncio
import logging
import os
import re
import socket
import warnings
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from .errors import BadInput, LitdeckError
from .text import one_line

CONNECT_SECONDS = 10
_ADDRESS = re.compile(
    r"(?:(tcp|tls)://)?((?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[[0-9a-f:.]+\]):([0-9]{1,5})/?", re.I | re.A
)
_LONGEST_CAUSE = 200


class ClusterFailed(LitdeckError):
    """No fault of any paper, so the work stops where it can be taken up again."""

    @classmethod
    def at(cls, address: str, fault: str, remedy: str) -> "ClusterFailed":
        return cls(f"The Dask cluster at {address} {fault}. {remedy}, or do without --cluster and LITDECK_CLUSTER.")


def checked_address(given: str) -> str:
    """The message does not repeat it, as it may hold a password."""
    parts = _ADDRESS.fullmatch(given.strip())
    if not parts or not 0 < int(parts[3]) < 2**16:
        raise BadInput("--cluster (LITDECK_CLUSTER) must be a Dask scheduler's tcp://HOST:PORT or tls://HOST:PORT.")
    if find_spec("distributed") is None:
        raise BadInput('--cluster (LITDECK_CLUSTER) needs Dask. Install it with: pip install "litdeck[cluster]"')
    return f"{(parts[1] or 'tcp').lower()}://{parts[2]}:{parts[3]}"


def cause_of(error: BaseException) -> str:
    return one_line(str(error))[:_LONGEST_CAUSE].rstrip(". ") or type(error).__name__


async def open_client(address: str) -> Any:
    """An asynchronous Dask client. It opens no port, and is not the default client of a script that uses Dask too."""
    await _knock(address)
    from distributed import Client, Security

    _silence_dask()
    client = None
    try:
        if address.startswith("tls") and Security().get_connection_args("client")["ssl_context"] is None:
            raise ValueError("Dask's configuration names no certificate under distributed.comm.tls")
        client = Client(address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS, name="litdeck")
        async with asyncio.timeout(CONNECT_SECONDS):
            return await client
    except Exception as error:  # Dask, Tornado and ssl each have errors of their own
        await close_client(client)
        cause = "no answer" if isinstance(error, TimeoutError) else cause_of(error)
        raise BadInput(
            f"{address} did not answer as a Dask scheduler ({cause}). "
            "Check the port (8786 as a rule, not the dashboard's), tcp:// or tls://, and the certificates."
        ) from error


async def close_client(client: Any) -> None:
    """The scheduler drops the tasks of a client that has left."""
    if client is not None:
        with suppress(Exception):
            async with asyncio.timeout(1):
                await client.close()
        client.status = "closed"  # or it tries again, with a warning, when it is collected


async def _knock(address: str) -> None:
    """Dask would try a closed port again and again until its time is up."""
    try:
        parts = urlsplit(address)
        async with asyncio.timeout(CONNECT_SECONDS):
            _, door = await asyncio.open_connection(parts.hostname, parts.port)
    except (OSError, ValueError) as error:
        if isinstance(error, ValueError) or (isinstance(error, socket.gaierror) and error.errno != socket.EAI_AGAIN):
            raise BadInput(f"The host in {address} is not known. Check --cluster or LITDECK_CLUSTER.") from error
        raise ClusterFailed.at(address, "cannot be reached", "Check the address and start its scheduler") from error
    door.close()


def _silence_dask() -> None:
    if os.environ.get("LITDECK_DEBUG"):
        return
    for name in ("distributed", "distributed.client", "tornado"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    # We compare the versions that matter ourselves. A paper goes in its task, so that it outlives the worker.
    warnings.filterwarnings("ignore", message="Mismatched versions found|Sending large graph")
