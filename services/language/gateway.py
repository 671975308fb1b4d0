"""The one way to a language model: typed replies, bounded retries, and a record of every request."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn, TypeVar

from pydantic import BaseModel

from ...config import Settings
from ..errors import BadInput, BudgetSpent, LitdeckError, PriceUnknown
from .exchange import ROOM_GROWTH as ROOM_GROWTH
from .exchange import Exchange
from .exchange import system_message as system_message
from .memory import Kept, Place, ReplyMemory
from .models import ModelCall, ModelFailed, Prompt, Reply
from .pacing import Pace, pace_of
from .provider import Completion, Provider, RequestFailed
from .replies import parse_reply
from .spending import Charge, Purse

MOST_TRIES = 3
FIRST_WAIT = 1.0  # seconds; doubled for each further try
LONGEST_WAIT = 30.0  # whatever Retry-After asks for
FAILURES_BEFORE_PAUSE = 4  # requests in a row; one question's tries alone never pause the others
PAUSE = 120.0
_GRACE = 10.0  # beyond the HTTP timeout, which a server that trickles bytes never meets
CHARACTERS_PER_TOKEN = 3.5
_SMALLEST_ROOM = 256
_HOPELESS = ("key", "model", "too_long")

Result = TypeVar("Result")


class Ping(BaseModel):
    ok: bool = True


_PING = Prompt(task="verify", instructions="Repeat the object that you are given.", material=Ping(), max_tokens=32)


@dataclass
class Account:
    """What the gateways of one run share. `halt` may end the work at once, before any caller can catch the error."""

    purse: Purse
    memory: ReplyMemory = field(default_factory=ReplyMemory)
    halt: Callable[[LitdeckError], Awaitable[None]] | None = None


def cached_account(settings: Settings) -> Account:
    """For a command with no run folder: it finds its replies in the cache when it is given again."""
    way_out = "The replies so far are kept: give the command again to go on, with a budget for what is left to do."
    memory = ReplyMemory(settings.cache_dir / "replies", settings.model_url or "")
    return Account(Purse(settings.budget, way_out=way_out), memory)


class _Refused(Exception):
    """A reply came, and cannot be used."""


class ModelGateway:
    _pace: Pace

    def __init__(
        self, settings: Settings, model: str, on_call: Callable[[ModelCall], None], account: Account | None = None
    ) -> None:
        self._settings = settings
        self._model = model
        self._on_call = on_call
        self._account = account or Account(Purse(settings.budget))
        self._provider: Provider | None = None
        self._loading = asyncio.Lock()
        self._probing = asyncio.Lock()
        self._verified = False  # perhaps only from memory
        self._has_answered = False
        self._plain_schemas: set[str] = set()  # by name, as some are made anew for each question
        self._failures = 0
        self._last_failure = ""
        self._paused_until = 0.0

    @property
    def context(self) -> int:
        return self._settings.model_context

    async def verify(self) -> None:
        """A cheap first call. Raises BadInput for a wrong name or key, and LitdeckError for a server in trouble."""
        await self._probe(self._account.memory)
        self._verified = True

    async def ask(self, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None) -> Reply:
        def accept(text: str, cut_off: bool) -> Reply:
            if cut_off:
                raise ValueError("the reply was cut off")
            reply = parse_reply(text, schema)
            if check:
                check(reply)
            return reply

        try:
            provider = await self._load()
        except BadInput as failure:
            raise ModelFailed(str(failure)) from None
        try:
            return await self._answer(provider, prompt, schema, accept, _HOPELESS, self._account.memory)
        except _Refused as refusal:
            raise ModelFailed(f"{self._model} gave no usable reply in {MOST_TRIES} tries: {refusal}") from None
        except RequestFailed as failure:
            await self._verify_late()
            raise ModelFailed(str(failure)) from None

    async def _probe(self, memory: ReplyMemory) -> None:
        try:
            await self._answer(await self._load(), _PING, Ping, lambda *_: Ping(), (*_HOPELESS, "timeout"), memory)
        except RequestFailed as failure:
            raise (BadInput if failure.kind in ("key", "model", "request") else LitdeckError)(str(failure)) from None

    async def _verify_late(self) -> None:
        """A key or a server that has gone since the run began must stop it, and not turn it into one with no model."""
        async with self._probing:
            if self._verified and not self._has_answered:
                self._paused_until = 0.0
                try:
                    await self._probe(ReplyMemory())
                except LitdeckError as error:
                    await self._stop(error)

    async def _stop(self, error: LitdeckError) -> NoReturn:
        if self._account.halt:
            await self._account.halt(error)
        raise error

    async def _load(self) -> Provider:
        async with self._loading:
            if self._provider is None:
                self._provider = await _off_loop(partial(Provider, self._settings, self._model))
                # A local server queues what it cannot do at once, and the wait would count against the timeout.
                alone = self._provider.is_local and "model_concurrency" not in self._settings.model_fields_set
                self._pace = pace_of(self._provider.server, 1 if alone else self._settings.model_concurrency)
            return self._provider

    async def _answer(
        self,
        provider: Provider,
        prompt: Prompt,
        schema: type[Reply],
        accept: Callable[[str, bool], Reply],
        final: tuple[str, ...],
        memory: ReplyMemory,
    ) -> Reply:
        exchange = Exchange.opening(prompt, schema)
        with memory.place_for(self._model, prompt.task, exchange.messages, prompt.max_tokens) as place:
            if kept := place.recall():
                if kept.plain:
                    self._plain_schemas.add(schema.__name__)
                with suppress(ValueError):
                    return accept(kept.reply, False)
            exchange.plain = bool({schema.__name__, Ping.__name__} & self._plain_schemas)
            try:
                return await self._converse(provider, exchange, accept, final, place)
            except (BudgetSpent, PriceUnknown) as error:
                await self._stop(error)

    async def _converse(
        self,
        provider: Provider,
        exchange: Exchange,
        accept: Callable[[str, bool], Reply],
        final: tuple[str, ...],
        place: Place,
    ) -> Reply:
        while True:
            exchange.attempt += 1
            try:
                return await self._try(provider, exchange, accept, place)
            except _Refused:
                if exchange.attempt == MOST_TRIES:
                    raise
            except RequestFailed as failure:
                refused_plain = failure.kind == "request" and exchange.plain
                if exchange.attempt == MOST_TRIES or failure.kind in final or refused_plain or self._paused():
                    raise
                if failure.kind == "request":
                    exchange.plain = True
                else:
                    backoff = FIRST_WAIT * 2 ** (exchange.attempt - 1)
                    wait = self._pace.hold if failure.kind == "busy" or failure.retry_after else asyncio.sleep
                    await wait(min(max(failure.retry_after or 0, backoff), LONGEST_WAIT))

    async def _try(
        self, provider: Provider, exchange: Exchange, accept: Callable[[str, bool], Reply], place: Place
    ) -> Reply:
        room, purse = self._room(provider, exchange), self._account.purse
        async with self._pace.turn():
            if self._paused():
                raise RequestFailed("unreachable", f"Not asked, after repeated failures. {self._last_failure}")
            worst = provider.worst_cost(exchange.messages, room, exchange.schema)
            if worst is None and purse.budget is not None:
                raise PriceUnknown(
                    f"The price of {self._model} is unknown, so no budget can be kept. Choose a model in LiteLLM's "
                    "price list or an Ollama model, which costs nothing, or do without --budget and LITDECK_BUDGET."
                )
            async with purse.reserved(worst or 0) as charge:
                with place.with_room(room):
                    charge.usd = worst or 0  # until the provider says what it was
                    return await self._send(provider, exchange, room, charge, accept, place)

    async def _send(
        self,
        provider: Provider,
        exchange: Exchange,
        room: int,
        charge: Charge,
        accept: Callable[[str, bool], Reply],
        place: Place,
    ) -> Reply:
        call = ModelCall(task=exchange.task, model=self._model, attempt=exchange.attempt, seconds=0)
        started = time.monotonic()
        try:
            completion = await self._request(provider, exchange, room)
            call.prompt_tokens, call.completion_tokens = completion.prompt_tokens, completion.completion_tokens
            call.cost_usd = completion.cost_usd
            charge.usd = completion.cost_usd or charge.usd
            try:
                reply = accept(completion.text, completion.cut_off)
            except ValueError as fault:
                exchange.ask_for_better(completion, str(fault), self._settings.model_context)
                raise _Refused(provider.without_secrets(str(fault))) from None
            place.keep(Kept(reply=reply.model_dump_json(by_alias=True, exclude_unset=True), plain=exchange.plain))
            return reply
        except (RequestFailed, _Refused, asyncio.CancelledError) as failure:
            call.error = str(failure) or "cancelled"
            if isinstance(failure, RequestFailed) and not failure.billed:
                charge.usd = 0
            raise
        finally:
            call.seconds = round(time.monotonic() - started, 3)
            self._on_call(call)

    async def _request(self, provider: Provider, exchange: Exchange, room: int) -> Completion:
        request = partial(provider.complete, exchange.messages, room, None if exchange.plain else exchange.schema)
        try:
            try:
                completion = await asyncio.wait_for(_off_loop(request), self._settings.model_timeout + _GRACE)
            except TimeoutError:
                raise provider.timed_out() from None
        except RequestFailed as failure:
            if failure.kind == "busy":
                self._pace.note_rate_limit()
            if failure.kind not in ("request", "too_long"):
                self._failures += 1
                self._last_failure = str(failure)
                # Requests sent together meet a rate limit together, so it counts only once waiting has not helped.
                waited = failure.kind != "busy" or exchange.attempt == MOST_TRIES
                if self._failures >= FAILURES_BEFORE_PAUSE and waited and exchange.attempt > 1:
                    self._paused_until = time.monotonic() + PAUSE
            raise
        self._failures, self._paused_until, self._has_answered = 0, 0.0, True
        self._pace.note_reply()
        if exchange.plain:
            self._plain_schemas.add(exchange.schema.__name__)
        return completion

    def _paused(self) -> bool:
        return time.monotonic() < self._paused_until

    def _room(self, provider: Provider, exchange: Exchange) -> int:
        """Ollama cuts a prompt that does not fit, and says nothing."""
        if not provider.is_ollama:
            return exchange.room
        used = int(sum(len(message.content) for message in exchange.messages) / CHARACTERS_PER_TOKEN)
        left = self._settings.model_context - used
        if left < min(exchange.room, _SMALLEST_ROOM):
            raise RequestFailed(
                "too_long",
                f"About {used:,} tokens do not fit the context of {self._model}. Raise LITDECK_MODEL_CONTEXT.",
            )
        return min(exchange.room, left)


async def _off_loop(work: Callable[[], Result]) -> Result:
    """LiteLLM imports and blocks even in its async calls. A daemon thread, unlike the loop's own, never delays exit."""
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="litdeck-model", daemon=True).start()
    return await asyncio.wrap_future(future)
