"""What the pages of one app share: the agents' loop, the uploads, and a desk for each user."""

import hashlib
import re
import shutil
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import ParamSpec, Protocol, Self, TypeVar

from pydantic import SecretStr

from ...config import Settings
from ...services.errors import BadInput
from ...services.language.ollama import installed_models
from ...services.workers import Workers
from .desk import Choices, Desk
from .engine import Engine
from .status import StageStatus, Status
from .uploads import MAX_UPLOAD_MB, Uploads

__all__ = ["MAX_UPLOAD_MB", "Choices", "Desk", "StageStatus", "Status", "Studio"]

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_DRAWING_SECONDS = 60


class Visit(Protocol):
    """A `gr.Request`."""

    username: str | None


class Studio:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.scratch = Path(tempfile.mkdtemp(prefix="litdeck-app-")).resolve()
        self.uploads = Uploads(self.scratch / "uploads")
        self.engine = Engine(settings)
        self.keys: dict[Path, SecretStr] = {}  # typed into the page, by run; never written anywhere
        self.tickets: dict[tuple[Path, str], str] = {}
        self.starting: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)
        self._painter = Workers(1)  # apart, so that no picture waits for another run's papers

    def desk(self, request: Visit | None) -> Desk:
        return self.desk_of(request.username if request else None)

    def desk_of(self, user: str | None) -> Desk:
        out = self.settings.out.resolve()
        if not self.settings.has_login:
            return Desk(self, None, out)
        if not user:
            raise BadInput("You are not logged in. Reload the page.")
        readable = re.sub(r"[^a-z0-9]+", "-", user.lower())[:40]
        return Desk(self, user, out / "users" / f"{readable}-{hashlib.sha256(user.encode()).hexdigest()[:16]}")

    def installed_models(self) -> list[str]:
        """Ollama's, by their bare names."""
        return installed_models()

    def try_model(self, name: str, key: str | SecretStr | None = None) -> str:
        """As `Desk.try_model`, whose rules are the same for everyone who has logged in."""
        return self.desk_of("anyone").try_model(name, key)

    def drawn(self, task: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.engine.call(self._painter.run(_DRAWING_SECONDS, task, *args, **kwargs))

    def close(self) -> None:
        with self._painter:
            self.engine.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self.close()
