"""How a source says that a request failed."""

from ..errors import LitdeckError
from .models import Search


class LookUpFailed(LitdeckError):
    """A request for one work failed. It is no search, so it has no entry in the log."""


class BudgetSpent(LookUpFailed):
    """Free look-ups still work."""


class SourceFailed(LitdeckError):
    """`search` is the entry for the log. With `unreachable`, further queries to this source would only wait as well."""

    def __init__(self, message: str, search: Search, *, unreachable: bool = False) -> None:
        super().__init__(message)
        self.search = search.model_copy(update={"error": message})
        self.unreachable = unreachable
