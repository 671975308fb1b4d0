"""How much material fits a model's context, beside the instructions and the reply."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel

from .gateway import CHARACTERS_PER_TOKEN, ModelGateway, system_message
from .models import LanguageModel

MOST_MATERIAL = 60_000  # bytes, whatever the context: models lose the middle of a longer prompt
_USUAL_CONTEXT = 8192
_MARGIN = 0.9  # JSON takes more tokens than prose

Item = TypeVar("Item")


def context_of_model(model: LanguageModel) -> int:
    return model.context if isinstance(model, ModelGateway) else _USUAL_CONTEXT


def room_for_material(context: int, instructions: str, schema: type[BaseModel], reply_tokens: int) -> int:
    """In the unit of `size_of`."""
    left = (context - reply_tokens) * CHARACTERS_PER_TOKEN - len(system_message(instructions, schema))
    return min(int(left * _MARGIN), MOST_MATERIAL)


def size_of(material: BaseModel) -> int:
    """In bytes, since a script that takes more of those also takes more tokens."""
    return len(material.model_dump_json().encode()) + 1


def in_batches(items: Iterable[Item], size: Callable[[Item], int], room: int, most: int) -> list[list[Item]]:
    """In order. An item that is larger than the room is left out."""
    batches: list[list[Item]] = []
    left = 0
    for item in items:
        if (needed := size(item)) > room:
            continue
        if not batches or needed > left or len(batches[-1]) == most:
            batches.append([])
            left = room
        batches[-1].append(item)
        left -= needed
    return batches
