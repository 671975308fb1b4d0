"""Where uploads wait until a run copies them, and whose they are."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ...services.errors import BadInput

MAX_UPLOAD_MB = 200  # for one file
MAX_BATCH_MB = 2000  # for the files that are dropped together


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._owned: defaultdict[str | None, set[Path]] = defaultdict(set)

    def record(self, user: str | None, paths: Iterable[Path]) -> None:
        self._owned[user].update(paths)

    def require(self, user: str | None, paths: Iterable[Path]) -> None:
        if not self._owned[user].issuperset(paths):
            raise BadInput("Only files that you have uploaded can be used. Remove the file and drop it in again.")

    def without_folders(self, message: str) -> str:
        return re.sub(re.escape(f"{self.folder}{os.sep}") + r"\w+[/\\]", "", message)
