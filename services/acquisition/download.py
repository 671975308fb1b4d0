"""Fetching one file from one link that a third party supplied."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import aiohttp
from yarl import URL

from ...config import Settings
from ..errors import LitdeckError
from ..files import replacing, write_atomically
from ..sources.addresses import GuardedResolver, PrivateAddress, is_private_number, public_only
from ..sources.http import ARXIV_HOST, CONNECT_SECONDS, SILENCE_SECONDS, proxy_for, site_of, wait_turn
from ..sources.values import json_object
from .cache import DownloadCache

Result = TypeVar("Result")
Receiver = Callable[[aiohttp.ClientResponse], Awaitable[Result]]

MAX_DOWNLOADS = 6  # at a time, and one for each site
MAX_REDIRECTS = 10
SITE_INTERVAL = 1.0
SERVICE_INTERVAL = 0.11  # for the hosts in the settings, which are made for programs
MAX_MARKUP_MB = 50
MAX_JSON_MB = 4
HEAD_BYTES = 1024  # a PDF's signature lies within these
TAIL_BYTES = 65_536  # and its end mark within these, allowing for padding

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=CONNECT_SECONDS, sock_read=SILENCE_SECONDS)


class DownloadFailed(LitdeckError):
    """The message is a short reason, worded to follow the paper's name."""

    def __init__(self, reason: str, *, status: int | None = None, code: str = "", silent: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.code = code  # the `reason` in a JSON refusal
        self.silent = silent  # the site gave no answer at all


class Downloader:
    """The session must come from `open_session`, whose resolver refuses private addresses."""

    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._session = session
        self._settings = settings
        self._max_bytes = settings.max_file_mb * 2**20
        self._cache = DownloadCache(settings.cache_dir / "downloads")
        self._service_hosts: set[str | None] = set()
        for service in filter(None, (settings.openalex_url, settings.arxiv_url, settings.europepmc_url)):
            with suppress(ValueError):
                self._service_hosts.add(URL(service.strip()).raw_host)
        self._slots = asyncio.Semaphore(MAX_DOWNLOADS)
        self._site_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def fetch_pdf(self, url: str, destination: Path, key: str = "") -> None:
        """Put the whole PDF at `destination`, or raise DownloadFailed and leave it untouched.

        A key is sent to the origin of `url`, and no longer once a redirect has left it.
        """
        await self._fetch(url, destination, "application/pdf", lambda reply: self._save_pdf(reply, destination), key)

    async def fetch_markup(self, url: str, destination: Path, media_type: str) -> None:
        """The same for HTML or XML, whose reader must judge the bytes."""

        async def save(response: aiohttp.ClientResponse) -> None:
            write_atomically(destination, await _content(response, min(self._settings.max_file_mb, MAX_MARKUP_MB)))

        await self._fetch(url, destination, media_type, save)

    async def fetch_json(self, url: str) -> dict[str, Any]:
        """Never cached. Empty if the reply is no JSON object."""
        return await self._request(self._link(url), "application/json", _json_object)

    def forget(self, url: str) -> None:
        """Drop a cached download that turned out to be unreadable."""
        with suppress(DownloadFailed):
            self._cache.forget(str(self._link(url)))

    def _link(self, text: str, base: URL | None = None) -> URL:
        link, mirror = _web_link(text, base), self._settings.arxiv_url
        if mirror and site_of(link) == ARXIV_HOST and site_of(_web_link(mirror)) != ARXIV_HOST:
            return _web_link(mirror.rstrip("/") + link.raw_path_qs)
        return link

    async def _fetch(self, url: str, destination: Path, media_type: str, save: Receiver[None], key: str = "") -> None:
        link = self._link(url)
        if not await asyncio.to_thread(self._cache.copy_to, str(link), destination, self._max_bytes):
            await self._request(link, media_type, save, key)
            await asyncio.to_thread(self._cache.keep, str(link), destination)

    async def _request(self, link: URL, media_type: str, receive: Receiver[Result], key: str = "") -> Result:
        try:
            return await self._follow(link, media_type, receive, key)
        except (PrivateAddress, aiohttp.ClientError, OSError, ValueError) as error:
            silent = isinstance(error, aiohttp.ServerTimeoutError | aiohttp.ClientConnectorError)
            raise DownloadFailed(_reason(error), silent=silent) from None

    async def _follow(self, link: URL, media_type: str, receive: Receiver[Result], key: str) -> Result:
        clock = asyncio.get_running_loop().time
        seconds_left, origin = self._settings.download_timeout, link.origin()
        headers = {"Accept": f"{media_type}, */*;q=0.5"} | ({"Authorization": f"Bearer {key}"} if key else {})
        for _ in range(MAX_REDIRECTS + 1):
            if link.origin() != origin:
                headers.pop("Authorization", None)
            async with self._turn(link):
                started = clock()
                async with asyncio.timeout(seconds_left), await self._get(link, headers) as response:
                    if response.status == 200:
                        return await receive(response)
                    if response.status not in _REDIRECTS or "Location" not in response.headers:
                        raise await _refusal(response)
                    link = self._link(response.headers["Location"], base=link)
                seconds_left -= clock() - started
        raise DownloadFailed("the link redirects without end")

    @asynccontextmanager
    async def _turn(self, link: URL) -> AsyncIterator[None]:
        # The site's lock comes first, so that a queue for one site holds one slot only.
        async with self._site_locks[site_of(link)], self._slots:
            await wait_turn(link, SERVICE_INTERVAL if link.raw_host in self._service_hosts else SITE_INTERVAL)
            yield

    async def _get(self, link: URL, headers: dict[str, str]) -> aiohttp.ClientResponse:
        host = link.raw_host or ""
        guarded = host not in self._service_hosts
        if guarded and is_private_number(host):
            raise PrivateAddress(host)
        proxied = proxy_for(link) is not None
        if guarded and proxied:
            # The proxy makes the connection, so the name can only be checked ahead, and may be unknown here.
            with public_only(), suppress(OSError):
                await GuardedResolver().resolve(host)
        with public_only(guarded and not proxied):
            return await self._session.get(link, headers=headers, allow_redirects=False, timeout=_TIMEOUT)

    async def _save_pdf(self, response: aiohttp.ClientResponse, destination: Path) -> None:
        too_large = DownloadFailed(f"the file is over {self._settings.max_file_mb} MB (raise LITDECK_MAX_FILE_MB)")
        if (response.content_length or 0) > self._max_bytes:
            raise too_large
        try:
            head = await response.content.readexactly(HEAD_BYTES)
        except asyncio.IncompleteReadError as short:
            head = short.partial
        _require_pdf(head)
        size, tail = len(head), head
        with replacing(destination) as scratch, scratch.open("wb") as file:
            file.write(head)
            async for chunk in response.content.iter_any():
                size += len(chunk)
                if size > self._max_bytes:
                    raise too_large
                file.write(chunk)
                tail = (tail + chunk)[-TAIL_BYTES:]
            if b"%%EOF" not in tail:
                raise DownloadFailed("the PDF is cut off before its end")


async def _content(response: aiohttp.ClientResponse, megabytes: int) -> bytes:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > megabytes * 2**20:
            raise DownloadFailed(f"the reply is over {megabytes} MB")
    if not content.strip():
        raise DownloadFailed("the site sent an empty file")
    return bytes(content)


async def _json_object(response: aiohttp.ClientResponse) -> dict[str, Any]:
    return json_object(await _content(response, MAX_JSON_MB))


async def _refusal(response: aiohttp.ClientResponse) -> DownloadFailed:
    code = ""
    if response.status == 429:
        with suppress(DownloadFailed, aiohttp.ClientError):
            code = str((await _json_object(response)).get("reason", ""))
    return DownloadFailed(_status_reason(response.status), status=response.status, code=code)


def _web_link(text: str, base: URL | None = None) -> URL:
    try:
        # A redirect's escapes stay as sent, since signed links break when they are normalised.
        exact = base is not None and text.isascii() and text.isprintable() and " " not in text
        link = URL(text.strip(), encoded=exact)
        link = base.join(link) if base else link
        if link.scheme in ("http", "https") and link.raw_host and link.port:
            return link.with_user(None).with_host(link.raw_host.lower())
    except ValueError:
        pass
    raise DownloadFailed("the link is not a valid http or https address")


def _require_pdf(head: bytes) -> None:
    if not head:
        raise DownloadFailed("the site sent an empty file")
    before, signature, _ = head.partition(b"%PDF-")
    if any(tag in before.lower() for tag in (b"<!doctype html", b"<html", b"<head", b"<body", b"<script")):
        raise DownloadFailed("the site sent a web page, not a PDF (a paywall or a bot check)")
    if not signature:
        raise DownloadFailed("the site sent a file that is not a PDF")


def _status_reason(status: int) -> str:
    if status in (401, 402, 403):
        return f"the site refused the download (HTTP {status}: a paywall or a bot check)"
    if status in (404, 410):
        return f"the file is no longer there (HTTP {status})"
    if status == 429 or status >= 500:
        return f"the site is busy or down (HTTP {status})"
    return f"the site sent no file (HTTP {status})"


def _reason(error: Exception) -> str:
    if isinstance(error, PrivateAddress):
        return "the link leads to a private address, which is never fetched"
    if isinstance(error, aiohttp.ServerTimeoutError):
        return "the site does not answer"
    if isinstance(error, TimeoutError):
        return "the download took too long (raise LITDECK_DOWNLOAD_TIMEOUT)"
    if isinstance(error, aiohttp.ClientSSLError):
        return "no trusted secure connection to the site could be made"
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ClientHttpProxyError):
        return "the site could not be reached"
    if isinstance(error, ValueError):
        return "the link is not a valid http or https address"
    if isinstance(error, aiohttp.ClientError | ConnectionError):
        return "the connection broke before the file was complete"
    return f"the file could not be saved ({getattr(error, 'strerror', None) or 'disk error'})"
