"""One blocking request through LiteLLM, with its failures sorted by what can be done about them."""

import logging
import os
import re
import threading
import warnings
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel

from ...config import Settings
from ..errors import BadInput
from ..text import one_line
from .ollama import is_loopback, ollama_url
from .prices import worst_cost
from .reply_size import MOST_REPLY_MB, metered

FailureKind = Literal["key", "model", "request", "too_long", "busy", "server", "timeout", "unreachable"]

_SWITCHES = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # or the import downloads a price list
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",  # or the import loads any .env it finds
}
_LOGGERS = ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy")
_OLLAMA = ("ollama", "ollama_chat")
_OTHER_WAYS_TO_SIGN_IN = ("azure", "bedrock", "sagemaker", "vertex_ai")
_NO_KEY = "no-key"  # the OpenAI client refuses to send nothing
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_LOOKS_SECRET = re.compile(r"\bsk-\S+|\S*\*{3,}\S*|(?<=://)[^/\s]+@|(?<=key=)[^&\s]+|(?<=Bearer )\S+")
_LITELLM_PREFIX = re.compile(r"^(?:litellm\.\w+: |\w+Error: |\w+Exception ?[-:] )+")
_SHORTEST_SECRET = 8
_LONGEST_MESSAGE = 300
_loading = threading.Lock()


class Message(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str
    pictures: list[bytes] = []  # PNG files

    def as_sent(self) -> dict[str, Any]:
        urls = [f"data:image/png;base64,{b64encode(picture).decode()}" for picture in self.pictures]
        parts = [
            {"type": "text", "text": self.content},
            *({"type": "image_url", "image_url": {"url": u}} for u in urls),
        ]
        return {"role": self.role, "content": parts if urls else self.content}


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None


class RequestFailed(Exception):
    def __init__(self, kind: FailureKind, message: str, retry_after: float | None = None, billed: bool = False) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after
        self.billed = billed  # the provider may have done the work, and charge for it


@cache
def _import_litellm() -> Any:
    os.environ.update(_SWITCHES)
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings")
    import litellm

    litellm.suppress_debug_info = True
    litellm.telemetry = False
    litellm.disable_hf_tokenizer_download = True
    for name in _LOGGERS:  # they print whole requests, and each failure is reported by the gateway
        logging.getLogger(name).disabled = True
    return litellm


class Provider:
    """Making one imports LiteLLM, which is slow, and raises BadInput for what can be seen wrong without a request."""

    def __init__(self, settings: Settings, model: str) -> None:
        self._settings, self._name = settings, one_line(model)
        self._key = settings.model_key.get_secret_value().strip() if settings.model_key else None
        self._url = settings.model_url and settings.model_url.removesuffix("/chat/completions")
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise BadInput("LITDECK_MODEL_KEY holds a space or a character that no key has. Copy the key again.")
        with _loading:
            self._litellm = _import_litellm()
        # LiteLLM's "ollama/" route flattens the messages into one prompt.
        self._model = re.sub(r"^ollama/", "ollama_chat/", self._name)
        self._bare_name, provider = self._identify()
        self._provider = provider
        self.is_ollama = provider in _OLLAMA
        if self.is_ollama:
            self._url = re.sub(r"/(?:v1|api)$", "", self._url or os.environ.get("OLLAMA_API_BASE") or ollama_url())
            self._register_as_free()
        elif self._url:
            if provider == "openai" and not urlsplit(self._url).path:
                self._url += "/v1"
            if not self._key and self._missing_keys():
                self._key = _NO_KEY
        elif not self._key and provider not in _OTHER_WAYS_TO_SIGN_IN and (missing := self._missing_keys()):
            raise BadInput(f"{self._name} needs a key. Set {missing[-1]} or LITDECK_MODEL_KEY, or put it in .env.")

    @property
    def is_local(self) -> bool:
        return self.is_ollama or is_loopback(urlsplit(self._url or "").hostname or "")

    @property
    def server(self) -> str:
        return self._url or self._provider

    def worst_cost(self, messages: list[Message], max_tokens: int, schema: type[BaseModel]) -> float | None:
        """In US dollars; None if the price is unknown."""
        if self.is_ollama:
            return 0.0
        return worst_cost(self._litellm, self._provider, self._bare_name, messages, schema, max_tokens)

    def complete(self, messages: list[Message], max_tokens: int, schema: type[BaseModel] | None) -> Completion:
        """With no `schema` the request holds nothing that a provider may not know."""
        with metered() as meter:
            try:
                return self._complete(messages, max_tokens, schema)
            except RequestFailed:
                if not meter.exceeded:
                    raise
        message = f"{self._name} sent a reply of more than {MOST_REPLY_MB} MB. Check the model and LITDECK_MODEL_URL."
        raise RequestFailed("too_long", message, billed=True)

    def _complete(self, messages: list[Message], max_tokens: int, schema: type[BaseModel] | None) -> Completion:
        options: dict[str, Any] = {"response_format": schema, "temperature": 0} if schema else {}
        if self.is_ollama:
            options["num_ctx"] = self._settings.model_context
        try:
            response = self._litellm.completion(
                model=self._model,
                messages=[message.as_sent() for message in messages],
                max_tokens=max_tokens,
                api_base=self._url,
                api_key=self._key,
                timeout=self._settings.model_timeout,
                num_retries=0,
                max_retries=0,
                drop_params=True,
                **options,
            )
            choice, usage = response.choices[0], response.usage
            return Completion(
                text=choice.message.content or "",
                cut_off=choice.finish_reason == "length",
                prompt_tokens=usage.prompt_tokens or 0,
                completion_tokens=usage.completion_tokens or 0,
                cost_usd=response._hidden_params.get("response_cost"),
            )
        except Exception as error:  # LiteLLM's errors share no base class, and some escape it unwrapped
            failure = self._explain(error)
        raise failure  # outside the handler: the original may hold the key

    def without_secrets(self, text: str) -> str:
        secrets = [v.strip() for k, v in os.environ.items() if _SECRET_NAME.search(k) and len(v) >= _SHORTEST_SECRET]
        for secret in sorted(filter(None, [*secrets, self._key]), key=len, reverse=True):
            text = text.replace(secret, "[hidden]")
        return _LOOKS_SECRET.sub("[hidden]", one_line(text)[:_LONGEST_MESSAGE])

    def _identify(self) -> tuple[str, str]:
        try:
            name, provider, _, _ = self._litellm.get_llm_provider(self._model)
        except Exception:
            name = provider = ""
        if not name:
            raise BadInput(
                f"Unknown model “{self._name}”. Give it as PROVIDER/NAME, such as openai/gpt-5.4-mini or "
                "ollama/llama3.2; for your own OpenAI-style server, use openai/NAME and set LITDECK_MODEL_URL."
            )
        return name, provider

    def _missing_keys(self) -> list[str]:
        missing = self._litellm.validate_environment(self._model)["missing_keys"]
        return [name for name in missing if name.endswith("_KEY")]

    def _register_as_free(self) -> None:
        """Or LiteLLM asks an Ollama, not always the chosen one, about the model after each reply."""
        entry = {
            "litellm_provider": "ollama_chat",
            "mode": "chat",
            "input_cost_per_token": 0,
            "output_cost_per_token": 0,
        }
        self._litellm.model_cost.setdefault(self._model, entry)

    def _explain(self, error: Exception) -> RequestFailed:
        causes = list(_causes(error))
        kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
        # LiteLLM reports some statuses as others, so the first response in the chain of causes is the true one.
        response = next((getattr(c, "response", None) for c in causes if type(c).__name__ == "HTTPStatusError"), None)
        status = response.status_code if response is not None else getattr(error, "status_code", None)
        server = f"the server at {urlsplit(self._url).netloc.rpartition('@')[2]}" if self._url else "its provider"
        if kinds & {"Timeout", "TimeoutException"}:
            return self.timed_out()
        if "TransportError" in kinds:
            way_out = (
                "Start Ollama with `ollama serve`" if self.is_ollama else "Check the network and LITDECK_MODEL_URL"
            )
            message = f"Cannot reach {server} for {self._name}. {way_out}."
            return RequestFailed("unreachable", message, billed="ConnectError" not in kinds)
        if status in (401, 403) or "AuthenticationError" in kinds:
            fault = "needs a key" if self._key == _NO_KEY else "refused the key"
            return RequestFailed(
                "key", f"{self._name}: {server} {fault}. Check LITDECK_MODEL_KEY or the provider's own key variable."
            )
        if status == 402:
            return RequestFailed("key", f"{self._name}: the account has no credit. Add some, or choose another model.")
        if status == 404 and self.is_ollama:
            return RequestFailed(
                "model", f"Ollama has no model {self._bare_name}. Run `ollama pull {self._bare_name}`."
            )
        if status == 404:
            also = " and LITDECK_MODEL_URL" if self._url else ""
            return RequestFailed(
                "model", f"Unknown model “{self._name}”: {server} does not offer it. Check the name{also}."
            )
        if "ContextWindowExceededError" in kinds or status == 413:
            return RequestFailed(
                "too_long", f"The text is too long for {self._name}. Choose a model with more context."
            )
        if "JSONDecodeError" in kinds:
            return RequestFailed("server", f"{self._name}: {server} does not answer like a model. Check its address.")
        said = self.without_secrets(_LITELLM_PREFIX.sub("", str(error).partition("Traceback (")[0]))
        if status in (400, 422):
            return RequestFailed("request", f"{self._name}: {server} refused the request: {said}")
        wait = _retry_after(response.headers if response is not None else None)
        if status == 429:
            return RequestFailed("busy", f"{self._name} is over its rate limit or quota. Try again later.", wait)
        return RequestFailed("server", f"{self._name}: {server} failed: {said}", wait)

    def timed_out(self) -> RequestFailed:
        seconds = self._settings.model_timeout
        message = f"{self._name} gave no reply in {seconds:g} s. Raise LITDECK_MODEL_TIMEOUT."
        return RequestFailed("timeout", message, billed=True)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _retry_after(headers: Any) -> float | None:
    value = headers.get("retry-after", "") if headers else ""
    return float(value) if re.fullmatch(r"\d{1,9}(?:\.\d+)?", value) else None
