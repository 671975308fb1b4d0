"""Values out of a source's JSON, where any of them may be null, absent or of another shape."""

import html
import json
import re
from typing import Any

from ..text import one_line

MAX_LINK_LENGTH = 4000
MOST_CONTAINERS = 3_000_000  # arrays and objects in one reply; even an empty one takes 64 bytes
LARGEST_COUNT = 10**12

_LINK = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,12};")


def json_object(content: bytes) -> dict[str, Any]:
    """Empty if the content is no JSON object, or is beyond the limits."""
    if content.count(b"[") + content.count(b"{") > MOST_CONTAINERS:
        return {}
    try:
        return as_mapping(json.loads(content))
    except (ValueError, RecursionError):
        return {}


def unescaped(text: str) -> str:
    """Entity by entity: whole, `html.unescape` fails on a very long number."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def as_link(value: object) -> str | None:
    text = as_string(value)
    return text if _LINK.match(text) and len(text) <= MAX_LINK_LENGTH else None


def as_count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value <= LARGEST_COUNT else None


def as_string(value: object) -> str:
    return one_line(value) if isinstance(value, str) else ""


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
