"""Where uploads wait until a run copies them, and whose they are."""

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

from ...services.errors import BadInput

MAX_UPLOAD_MB = 200  # for one file
MAX_BATCH_MB = 2000  # for the files that are dropped together
KEPT_SECONDS = 86400


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._arrived: dict[tuple[str | None, Path], float] = {}

    def record(self, user: str | None, paths: Iterable[Path]) -> None:
        """Also removes the uploads that are no longer kept."""
        now = time.time()
        known = self._arrived | {(user, path): now for path in paths}
        self._arrived = {upload: when for upload, when in known.items() if now - when < KEPT_SECONDS}
        for path in {path for _, path in known} - {path for _, path in self._arrived}:
            path.unlink(missing_ok=True)

    def require(self, user: str | None, paths: Iterable[Path]) -> None:
        if any((user, path) not in self._arrived for path in paths):
            raise BadInput("Only files that you have uploaded can be used. Remove the file and drop it in again.")

    def without_folders(self, message: str) -> str:
        return re.sub(re.escape(f"{self.folder}{os.sep}") + r"\w+[/\\]", "", message)
