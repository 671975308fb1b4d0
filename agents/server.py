"""The XMPP server: one embedded in this process, or the address of another."""

import asyncio
import hashlib
import ipaddress
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import attrs
import loguru
import pyjabber.server
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel
from pyjabber import AppConfig, Parameters, Server
from pyjabber.features.SASL.SASL import SASL
from pyjabber.queues.QueueManager import QueueManager
from pyjabber.utils import Singleton

from ..services.errors import BadInput, LitdeckError

_STANDARD_PORT = 5222
_NEVER_IDLE = 7 * 86400  # seconds; pyjabber drops silent clients, and 0 breaks it
_START_SECONDS = 30


class Address(BaseModel):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        try:
            parts = urlsplit(f"//{text.strip()}")
            if not parts.hostname or parts.path or parts.username:
                raise ValueError(text)
            return cls(host=parts.hostname, port=parts.port or _STANDARD_PORT)
        except ValueError:
            raise BadInput(f"--xmpp {text} is not an address. Write HOST:PORT, such as localhost:5222.") from None

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def domain(self) -> str:
        return "localhost" if self.is_loopback else self.host

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def write_certificate(folder: Path) -> None:
    """A throw-away one for localhost. Without it, pyjabber writes keys into site-packages."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    today = datetime.now(UTC)
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), today - timedelta(1), today + timedelta(365)
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "localhost_key.pem").write_bytes(private)
    (folder / "localhost_cert.pem").write_bytes(certificate.public_bytes(pem))


async def _hash_once(_: SASL, password: str, salt: bytes, iterations: int) -> str:
    """The passwords are 24 random bytes and die with the server, so 100,000 rounds would protect nothing."""
    return f"sha256$1${salt.hex()}${hashlib.pbkdf2_hmac('sha256', password.encode(), salt, 1).hex()}"


def _loopback_server(folder: Path) -> Server:
    write_certificate(folder)
    loguru.logger.disable("pyjabber")
    pyjabber.server.setup_query_local_ip = lambda: None  # or it listens on the LAN address too
    SASL._hash_scram_async = _hash_once
    Singleton._instances.clear()  # pyjabber's state is global, and an earlier server may have left some
    QueueManager._queues.clear()
    server = Server(
        Parameters(
            host="localhost",
            client_port=0,
            server_port=0,
            cert_path=str(folder),
            database_path=str(folder / "xmpp.db"),  # the in-memory one can lose its tables
            connection_timeout=_NEVER_IDLE,
            message_persistence=False,
        )
    )
    AppConfig.app_config.process_pool_exe.shutdown()  # it would fork, and only hashes passwords
    AppConfig.app_config = attrs.evolve(AppConfig.app_config, process_pool_exe=None)
    return server


@asynccontextmanager
async def embedded_server() -> AsyncIterator[Address]:
    """pyjabber on a free loopback port. A process can hold only one at a time."""
    with tempfile.TemporaryDirectory(prefix="litdeck-xmpp-", ignore_cleanup_errors=True) as scratch:
        server = _loopback_server(Path(scratch))
        # `start` would also take over the signals, open an admin page and dial other servers.
        serving = asyncio.create_task(server.run_server())
        ready = asyncio.create_task(server.ready.wait())
        try:
            await asyncio.wait([serving, ready], timeout=_START_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if not ready.done():
                cause = serving.exception() if serving.done() else "it timed out"
                raise LitdeckError(f"The embedded XMPP server did not start: {cause}. Try --xmpp with one of your own.")
            server._server_listener.close()  # the server-to-server port
            host, port = server._client_listener.sockets[0].getsockname()[:2]
            yield Address(host=host, port=port)
        finally:
            ready.cancel()
            serving.cancel()
            await asyncio.wait([serving], timeout=5)


@asynccontextmanager
async def xmpp_server(external: str | None) -> AsyncIterator[Address]:
    if external:
        yield Address.parse(external)
    else:
        async with embedded_server() as address:
            yield address
