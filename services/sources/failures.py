"""How a source says that a search failed."""

from ..errors import LitdeckError
from .models import Search


class SourceFailed(LitdeckError):
    """`search` is the entry for the log. With `unreachable`, further queries to this source would only wait as well."""

    def __init__(self, message: str, search: Search, *, unreachable: bool = False) -> None:
        super().__init__(message)
        self.search = search.model_copy(update={"error": message})
        self.unreachable = unreachable
