"""What the page's events have in common."""

from collections.abc import Callable, Sequence
from typing import Any

Triggers = Sequence[Callable[..., Any]]

QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": 8}

# Puts the browser's address in place of an event's first input. It outlives a restart, which a gr.State does not.
WITH_ADDRESS = "(_, ...others) => [location.search, ...others]"
