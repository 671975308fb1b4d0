"""Asking a source: at its pace, with retries, and with a bound on every wait and on the reply's size."""

import asyncio
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import aiohttp
from pydantic import SecretStr
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt
from yarl import URL

from ..errors import BadInput
from ..text import counted, one_line
from .http import wait_turn
from .values import json_object

Result = TypeVar("Result")

ATTEMPTS = 4
FIRST_BACKOFF = 0.5
MAX_RETRY_AFTER = 20
ANSWER_SECONDS = 10.5  # for all attempts to get any answer; OpenAlex itself gives up on a query after 9
BODY_SECONDS = 60
MAX_REPLY_BYTES = 64 * 2**20  # a full page is about 2 MB

_WITHOUT_NETWORK = "Check the network."


@dataclass
class Fault(Exception):
    message: str
    retry: bool = False
    wait: float = 0
    unreachable: bool = False  # further requests would fare no better
    rejected: bool = False
    spent: bool = False


@dataclass
class Answer:
    status: int
    headers: Mapping[str, str]
    content: bytes

    @cached_property
    def body(self) -> dict[str, Any]:
        """Empty if the content is no JSON object."""
        return json_object(self.content)

    @property
    def retry_after(self) -> float:
        try:
            seconds = float(self.headers.get("Retry-After") or self.body.get("retryAfter") or 0)
        except (TypeError, ValueError, OverflowError):
            return 0
        return seconds if math.isfinite(seconds) else 0


@dataclass
class Transport:
    session: aiohttp.ClientSession
    name: str
    setting: str  # the variable that holds the service's address
    accept: str = "application/json"
    key: str = field(default="", repr=False)

    def address(self, base: str, path: str) -> URL:
        try:
            url = URL(base.strip())
            if url.scheme in ("http", "https") and url.host and not url.user:
                return url / path
        except ValueError:
            pass
        raise BadInput(f"{self.setting} must be a web address with no login in it. Correct it, or unset it.")

    async def ask(
        self, url: URL, interval: float, read: Callable[[Answer], Result], post: Mapping[str, object] | None = None
    ) -> Result:
        """What `read` makes of the answer. It raises a Fault for a bad one, and so says whether to try again."""
        clock = asyncio.get_running_loop().time
        deadline: float | None = None  # failed connections and the pauses between them use the time up

        async def attempt() -> Result:
            nonlocal deadline
            await wait_turn(url, interval)
            deadline = deadline or clock() + ANSWER_SECONDS
            try:
                async with asyncio.timeout_at(deadline):
                    response = await self._send(url, post)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                message = f"{self.name} ({url.host}) cannot be reached: {_cause(error)}. {_WITHOUT_NETWORK}"
                longest_pause = max(interval, FIRST_BACKOFF * 2 ** (ATTEMPTS - 2))
                raise Fault(message, retry=clock() + longest_pause < deadline, unreachable=True) from None
            deadline = None
            async with response:
                return read(Answer(response.status, response.headers, await self._content(response)))

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, Fault) and error.retry),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_pause,
            reraise=True,
        )
        result: Result = await retrying(attempt)
        return result

    def busy(self, answer: Answer, advice: str = "", *, least_wait: float = 0, unreachable: bool = True) -> Fault:
        wait = max(answer.retry_after, least_wait)
        when = f"in {counted(math.ceil(wait / 60), 'minute')}" if wait > MAX_RETRY_AFTER else "later"
        message = f"{self.name} is busy or down (HTTP {answer.status}). Try again {when}{advice}."
        return Fault(message, retry=wait <= MAX_RETRY_AFTER, wait=wait, unreachable=unreachable)

    def rejection(self, reason: object) -> Fault:
        detail = one_line(str(reason or "no reason given"))
        detail = detail.replace(self.key, "[key]") if self.key else detail
        return Fault(f"{self.name} rejected the query ({detail[:160]}). Reword the question.", rejected=True)

    def unexpected(self, answer: Answer) -> Fault:
        return Fault(
            f"{self.name} sent something other than search results (HTTP {answer.status}). "
            f"Check {self.setting}, and whether the network wants a login.",
            retry=answer.status == 200,
        )

    async def _send(self, url: URL, post: Mapping[str, object] | None) -> aiohttp.ClientResponse:
        return await self.session.request(
            "GET" if post is None else "POST",
            url,
            json=post,
            headers={"Accept": self.accept} | ({"Authorization": f"Bearer {self.key}"} if self.key else {}),
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=BODY_SECONDS, sock_read=ANSWER_SECONDS),
        )

    async def _content(self, response: aiohttp.ClientResponse) -> bytes:
        content = bytearray()
        try:
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise Fault(f"{self.name}'s reply is over {MAX_REPLY_BYTES // 2**20} MB. Check {self.setting}.")
        except TimeoutError:
            message = f"{self.name} stopped in the middle of its reply. {_WITHOUT_NETWORK}"
            raise Fault(message, unreachable=True) from None
        except (aiohttp.ClientError, OSError):
            raise Fault(f"{self.name}'s reply was cut off. Try again later.", retry=True) from None
        return bytes(content)


def header_key(secret: SecretStr | None, setting: str) -> str:
    """Empty if there is none."""
    key = secret.get_secret_value().strip() if secret else ""
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{setting} holds characters that no key has. Paste it again, or unset it.")
    return key


def _pause(state: RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    return max(fault.wait if isinstance(fault, Fault) else 0, FIRST_BACKOFF * 2.0 ** (state.attempt_number - 1))


def _cause(error: Exception) -> str:
    """In our own words: the library's can hold a proxy's password."""
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the name was not found"
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return "the proxy refused"
    if isinstance(error, aiohttp.ClientSSLError):
        return "no trusted secure connection could be made"
    return "the connection failed"
