"""The most that a request can cost, by the price list that comes with LiteLLM."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

if TYPE_CHECKING:
    from .provider import Message

_FRAME_TOKENS = 600  # roles, and the text with which a provider wraps a schema
_PICTURE_TOKENS = 6000
_PICTURE_TOKENS_4O_MINI = 50_000  # it counts a picture as far more tokens than any other model


def worst_cost(
    litellm: Any, provider: str, name: str, messages: Sequence["Message"], schema: type[BaseModel], max_tokens: int
) -> float | None:
    """None if the list has no price. No token is shorter than a byte, so bytes bound the prompt in any script."""
    entry = litellm.model_cost.get(f"{provider}/{name}") or litellm.model_cost.get(name) or {}
    if not (entry.get("output_cost_per_token") is not None or entry.get("tiered_pricing")):
        return None
    per_picture = _PICTURE_TOKENS_4O_MINI if "4o-mini" in name else _PICTURE_TOKENS
    tokens = _FRAME_TOKENS + len(json.dumps(schema.model_json_schema()))
    tokens += sum(len(message.content.encode()) + per_picture * len(message.pictures) for message in messages)
    try:
        costs = litellm.cost_per_token(
            model=name, custom_llm_provider=provider, prompt_tokens=tokens, completion_tokens=max_tokens
        )
    except Exception:  # a bare one, for a name that is listed under another provider
        return None
    return float(sum(costs))
