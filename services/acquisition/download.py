"""Fetching one PDF from one link that a third party supplied."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp
from yarl import URL

from ...config import Settings
from ..errors import LitdeckError
from ..files import replacing
from ..sources.addresses import GuardedResolver, PrivateAddress, is_private_number, public_only
from ..sources.http import CONNECT_SECONDS, SILENCE_SECONDS, proxy_for, site_of, wait_turn
from .cache import DownloadCache

MAX_DOWNLOADS = 6  # at a time, and one for each site
MAX_REDIRECTS = 10
SITE_INTERVAL = 1.0
HEAD_BYTES = 1024  # a PDF's signature lies within these
TAIL_BYTES = 65_536  # and its end mark within these, allowing for padding

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_ACCEPT = {"Accept": "application/pdf, */*;q=0.5"}
_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=CONNECT_SECONDS, sock_read=SILENCE_SECONDS)


class DownloadFailed(LitdeckError):
    """The message is a short reason, worded to follow the paper's name."""


class Downloader:
    """The session must come from `open_session`, whose resolver refuses private addresses."""

    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._session = session
        self._settings = settings
        self._max_bytes = settings.max_file_mb * 2**20
        self._cache = DownloadCache(settings.cache_dir / "downloads")
        self._service_hosts: set[str | None] = set()
        with suppress(ValueError):
            self._service_hosts.add(URL(settings.openalex_url.strip()).raw_host)
        self._slots = asyncio.Semaphore(MAX_DOWNLOADS)
        self._site_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def fetch_pdf(self, url: str, destination: Path) -> None:
        """Put the whole PDF at `destination`, or raise DownloadFailed and leave it untouched."""
        link = _web_link(url)
        if await asyncio.to_thread(self._cache.copy_to, url, destination, self._max_bytes):
            return
        try:
            await self._follow(link, destination)
        except (PrivateAddress, aiohttp.ClientError, OSError, ValueError) as error:
            raise DownloadFailed(_reason(error)) from None
        await asyncio.to_thread(self._cache.keep, url, destination)

    def forget(self, url: str) -> None:
        """Drop a cached download that turned out to be unreadable."""
        self._cache.forget(url)

    async def _follow(self, link: URL, destination: Path) -> None:
        clock = asyncio.get_running_loop().time
        seconds_left = self._settings.download_timeout
        for _ in range(MAX_REDIRECTS + 1):
            async with self._turn(link):
                started = clock()
                async with asyncio.timeout(seconds_left), await self._get(link) as response:
                    if response.status not in _REDIRECTS or "Location" not in response.headers:
                        await self._save(response, destination)
                        return
                    link = _web_link(response.headers["Location"], base=link)
                seconds_left -= clock() - started
        raise DownloadFailed("the link redirects without end")

    @asynccontextmanager
    async def _turn(self, link: URL) -> AsyncIterator[None]:
        # The site's lock comes first, so that a queue for one site holds one slot only.
        async with self._site_locks[site_of(link)], self._slots:
            await wait_turn(link, 0 if link.raw_host in self._service_hosts else SITE_INTERVAL)
            yield

    async def _get(self, link: URL) -> aiohttp.ClientResponse:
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
            return await self._session.get(link, headers=_ACCEPT, allow_redirects=False, timeout=_TIMEOUT)

    async def _save(self, response: aiohttp.ClientResponse, destination: Path) -> None:
        if response.status != 200:
            raise DownloadFailed(_status_reason(response.status))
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
