"""`litdeck check`: a verdict for each claim in a file."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ..config import Settings
from ..services.batches import read_batch
from ..services.checking.entailment import MODEL, files_in
from ..services.checking.judge import Judge, ModelJudge
from ..services.checking.local_judge import LocalJudge
from ..services.checking.models import Check, Pair
from ..services.checking.verification import check_pairs
from ..services.language.gateway import ModelGateway
from ..services.text import counted
from ..services.workers import Workers
from .console import open_console

_LINES_AT_ONCE = 100  # verdicts are printed as they come


def check_batch(batch: Path, settings: Settings) -> None:
    pairs = read_batch(batch, Pair)
    with Workers(1) as workers:
        asyncio.run(_check(pairs, settings, workers, open_console(stderr=True).print))


async def _check(pairs: list[Pair], settings: Settings, workers: Workers, say: Callable[[str], None]) -> None:
    judge = await _judge(settings, workers, say)
    checks: list[Check] = []
    for start in range(0, len(pairs), _LINES_AT_ONCE):
        for check in await check_pairs(pairs[start : start + _LINES_AT_ONCE], judge):
            print(json.dumps({"verdict": check.verdict, "reason": check.reason}), flush=True)
            checks.append(check)
    counts = Counter(check.verdict for check in checks)
    say(
        f"{counted(len(checks), 'claim')}: {counts['supported']:,} supported, {counts['refuted']:,} refuted, "
        f"{counts['not_enough_info']:,} with not enough information."
    )
    if unjudged := sum(check.needs_judge for check in checks):
        remedy = "the judge failed; see each line's reason" if judge else "give --model, or set LITDECK_JUDGE=local"
        say(f"{counted(unjudged, 'reworded claim')} went unjudged: {remedy}.")


async def _judge(settings: Settings, workers: Workers, say: Callable[[str], None]) -> Judge | None:
    if settings.judge == "local":
        download = "" if files_in(settings.model_dir).is_dir() else " (330 MB, downloaded at its first use)"
        say(f"Judge: the local model {MODEL}{download}.")
        return LocalJudge(workers, settings.model_dir, say)
    if not settings.model:
        say("Judge: none. The rules alone decide, and support only the evidence's own wording.")
        return None
    gateway = ModelGateway(settings, settings.model, lambda call: None)
    await gateway.verify()
    say(f"Judge: {settings.model}.")
    return ModelJudge(gateway)
