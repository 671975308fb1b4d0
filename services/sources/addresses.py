"""Keeping links that came from third parties away from this machine and its network."""

import asyncio
import ipaddress
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar

from aiohttp.abc import AbstractResolver, ResolveResult

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_public_only: ContextVar[bool] = ContextVar("public_only", default=False)


class PrivateAddress(Exception):
    """A name or number that leads off the public internet."""


def is_public(address: str) -> bool:
    """Raises ValueError for anything but an IP address."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in _NAT64:
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        elif carried := ip.ipv4_mapped or ip.sixtofour:
            ip = carried
        elif ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def is_private_number(host: str) -> bool:
    """Whether a host is a non-public address in any spelling, such as 127.1. These never reach a resolver."""
    try:
        return not is_public(host if ":" in host else socket.inet_ntoa(socket.inet_aton(host.rstrip("."))))
    except (OSError, ValueError):
        return ":" in host


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def public_only(enabled: bool = True) -> Iterator[None]:
    """Within the block, and for this task alone, GuardedResolver refuses names that have a non-public address."""
    token = _public_only.set(enabled)
    try:
        yield
    finally:
        _public_only.reset(token)


class GuardedResolver(AbstractResolver):
    """Checks the very addresses that will be connected to, so a name cannot change its answer after the check."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        answer: Future[list[ResolveResult]] = Future()
        # A daemon thread, not the loop's executor: a silent name server must not keep the command from ending.
        threading.Thread(target=_look_up, args=(host, port, family, answer), daemon=True).start()
        found = await asyncio.wrap_future(answer)
        if _public_only.get() and not all(is_public(entry["host"]) for entry in found):
            raise PrivateAddress(host)
        return found

    async def close(self) -> None:
        """There is nothing to release."""


def _look_up(host: str, port: int, family: socket.AddressFamily, answer: Future[list[ResolveResult]]) -> None:
    if not answer.set_running_or_notify_cancel():
        return
    try:
        entries = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)
    except OSError as error:
        answer.set_exception(error)
    except ValueError:
        answer.set_exception(socket.gaierror(socket.EAI_NONAME, "not a host name"))
    else:
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        answer.set_result(
            [
                ResolveResult(hostname=host, host=str(address[0]), port=port, family=kind, proto=proto, flags=flags)
                for kind, _, proto, _, address in entries
            ]
        )
