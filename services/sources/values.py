"""Values out of a source's JSON, where any of them may be null, absent or of another shape."""

import re
from typing import Any

from ..text import one_line

MAX_LINK_LENGTH = 4000

_LINK = re.compile(r"https?://[^\s/]", re.IGNORECASE)


def as_link(value: object) -> str | None:
    text = as_string(value)
    return text if _LINK.match(text) and len(text) <= MAX_LINK_LENGTH else None


def as_count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None


def as_string(value: object) -> str:
    return one_line(value) if isinstance(value, str) else ""


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
