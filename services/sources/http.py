"""The HTTP session that sources and downloads share, and the pace at which hosts are asked."""

import asyncio
import time
import urllib.request

import aiohttp
from yarl import URL

from .addresses import GuardedResolver, is_loopback

USER_AGENT = "litdeck (literature review tool)"
CONNECT_SECONDS = 10
SILENCE_SECONDS = 30
REQUEST_SECONDS = 120
MAX_HEADER_BYTES = 65_536  # publishers' security policies and cookies outgrow aiohttp's 8 kB
ARXIV_HOST = "arxiv.org"
ARXIV_INTERVAL = 3.0


def open_session() -> aiohttp.ClientSession:
    """Use with `async with`."""
    return aiohttp.ClientSession(
        # A cached answer would pass by the resolver's check.
        connector=aiohttp.TCPConnector(resolver=GuardedResolver(), use_dns_cache=False),
        headers={"User-Agent": USER_AGENT},
        timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS, connect=CONNECT_SECONDS, sock_read=SILENCE_SECONDS),
        # Not trust_env, which would also hand the logins in ~/.netrc to hosts that third parties name.
        middlewares=(_through_proxy,),
        max_line_size=MAX_HEADER_BYTES,
        max_field_size=MAX_HEADER_BYTES,
    )


def proxy_for(url: URL) -> URL | None:
    """The proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY choose. This machine is always reached directly."""
    host = url.raw_host or ""
    proxy = urllib.request.getproxies().get(url.scheme)
    if not proxy or is_loopback(host) or urllib.request.proxy_bypass(host):
        return None
    return URL(proxy if "://" in proxy else f"http://{proxy}")


async def _through_proxy(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    if proxy := proxy_for(request.url):
        request.update_proxy(proxy, None, None)
    return await send(request)


def site_of(url: URL) -> str:
    """The name under which requests are counted. arXiv's hosts count as one."""
    host = (url.raw_host or "").rstrip(".")
    return ARXIV_HOST if f".{host}".endswith(f".{ARXIV_HOST}") else f"{host}:{url.port}"


class Pacer:
    """Hands out starting times, site by site."""

    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}

    def reserve(self, url: URL, interval: float, now: float) -> float:
        """Take the site's next turn, keep the one after it `interval` away, and return the seconds to wait."""
        site = site_of(url)
        start = max(now, self._free_at.get(site, now))
        self._free_at[site] = start + (max(interval, ARXIV_INTERVAL) if site == ARXIV_HOST else interval)
        return start - now


_pacer = Pacer()  # one for the process: a site counts the requests of all its runs together


async def wait_turn(url: URL, interval: float) -> None:
    await asyncio.sleep(_pacer.reserve(url, interval, time.monotonic()))
