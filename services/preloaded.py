"""What every worker needs. Imported only by the process that they are forked from; see head_start.py."""

import gc
import importlib
import os
from contextlib import suppress

_MODULES = (
    ".workers",
    ".reading.parsing",
    ".reading.pdf.document",
    ".evidence.chunking",
    ".evidence.indexing",
    ".claims.drawing",
    ".claims.ranking",
    ".claims.relating",
    ".stages.reporting",
    ".stages.presenting",
    ".editing.drafting",
    ".writing.word",
    "fastembed",
)

os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"
gc.disable()
for _module in _MODULES:
    with suppress(Exception):  # the task that needs it will meet the same error, and report it
        importlib.import_module(_module, __package__)
gc.freeze()  # or the collector would write to the shared pages, and so copy them
gc.enable()
