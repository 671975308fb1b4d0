"""What the rest of litdeck knows of a language model."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from pydantic import BaseModel

from ..errors import LitdeckError

Reply = TypeVar("Reply", bound=BaseModel)


class ModelFailed(LitdeckError):
    """No usable reply came within the allowed tries. The caller falls back to extraction, and says so."""


class Prompt(BaseModel):
    task: str  # a short name for the trace: "claims", "screening"
    instructions: str  # ours alone; never holds text from a user, a paper or a model
    material: BaseModel  # everything else, sent as JSON so that it stays data
    max_tokens: int = 1500
    pictures: list[bytes] = []  # PNG files, for a model that can see


class ModelCall(BaseModel):
    """One request, as the trace records it."""

    task: str
    model: str
    attempt: int
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = None  # None where the price is unknown
    seconds: float
    error: str | None = None


class LanguageModel(Protocol):
    async def ask(self, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None) -> Reply:
        """Return a reply that fits `schema` and passes `check`, which raises ValueError to ask for a better one."""
        ...
