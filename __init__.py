"""litdeck: a research question in, a checked literature review and a slide deck out.

`review` makes a run and `open_run` opens one. They are imported at first use, so that `import litdeck` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .services.errors import BadInput, LitdeckError, NoEvidence
    from .ui.api import FinishedRun, open_run, review

__all__ = ["BadInput", "FinishedRun", "LitdeckError", "NoEvidence", "open_run", "review"]

_ERRORS = ("BadInput", "LitdeckError", "NoEvidence")

if not TYPE_CHECKING:  # or type checkers would accept any name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".services.errors" if name in _ERRORS else ".ui.api", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
