"""`litdeck cache`."""

import json

from rich.table import Table

from ..config import Settings
from ..services.caching.upkeep import sizes, trim
from .console import open_console

_MB = 2**20


def show_caches(settings: Settings, *, keep_mb: int | None, as_json: bool) -> None:
    freed = 0 if keep_mb is None else trim(settings.cache_dir, keep_mb * _MB)
    caches = sizes(settings.cache_dir)
    if as_json:
        listed = [cache.model_dump() for cache in caches]
        print(json.dumps({"folder": str(settings.cache_dir), "caches": listed, "freed_bytes": freed}))
        return
    table = Table("Cache", "Files", "MB", box=None, pad_edge=False)
    table.columns[1].justify = table.columns[2].justify = "right"
    for cache in caches:
        table.add_row(cache.name, f"{cache.files:,}", f"{cache.bytes / _MB:,.1f}")
    console, total = open_console(), sum(cache.bytes for cache in caches) / _MB
    console.print(table)
    console.print(f"{total:,.1f} MB of at most {settings.cache_mb:,} (LITDECK_CACHE_MB) in {settings.cache_dir}")
    if keep_mb is not None:
        console.print(f"Freed {freed / _MB:,.1f} MB. No run folder needs what was removed.")
