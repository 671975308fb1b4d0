"""Where Ollama listens, and what it has installed."""

import http.client
import ipaddress
import os
import re
from urllib.parse import urlsplit

from pydantic import BaseModel

DEFAULT_PORT = 11434
PROBE_SECONDS = 0.3
_LONGEST_LISTING = 1_000_000
_MODEL_NAME = re.compile(r"\w[\w./:-]{0,99}", re.ASCII)
_NOT_FOR_CHAT = re.compile(r"embed|minilm|bge-|rerank|cloud$", re.IGNORECASE)  # "-cloud" models are not local


class _Installed(BaseModel):
    name: str


class _Listing(BaseModel):
    models: list[_Installed]


def ollama_url() -> str:
    """OLLAMA_HOST as Ollama itself reads it: the scheme and the port are optional."""
    host = os.environ.get("OLLAMA_HOST", "").strip()
    try:
        parts = urlsplit(host if "://" in host else f"http://{host}")
        port = parts.port or ({"http": 80, "https": 443}.get(parts.scheme) if "://" in host else DEFAULT_PORT)
    except ValueError:
        return f"http://127.0.0.1:{DEFAULT_PORT}"
    name = "127.0.0.1" if parts.hostname in (None, "0.0.0.0", "::") else str(parts.hostname)
    return f"{parts.scheme}://{f'[{name}]' if ':' in name else name}:{port}{parts.path.rstrip('/')}"


def local_address() -> tuple[str, int]:
    """Always on this machine: a remote OLLAMA_HOST is not contacted unasked."""
    parts = urlsplit(ollama_url())
    host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname or ""
    return (host, parts.port or DEFAULT_PORT) if is_loopback(host) else ("127.0.0.1", DEFAULT_PORT)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def installed_models() -> list[str]:
    """The chat models of an Ollama on this machine; none if none answers at once."""
    connection = http.client.HTTPConnection(*local_address(), timeout=PROBE_SECONDS)  # no proxy, no redirect
    try:
        connection.request("GET", "/api/tags")
        listing = _Listing.model_validate_json(connection.getresponse().read(_LONGEST_LISTING))
    except (OSError, ValueError, http.client.HTTPException):
        return []
    finally:
        connection.close()
    names = [model.name for model in listing.models]
    return [name for name in names if _MODEL_NAME.fullmatch(name) and not _NOT_FOR_CHAT.search(name)]
