"""`litdeck ask --batch`: JSON lines in, JSON lines out."""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ..config import Settings
from ..services.answering.batch import answer_batch
from ..services.answering.models import Question
from ..services.batches import read_batch
from ..services.caching.upkeep import keep_within_limit
from ..services.cluster import workers_for
from ..services.sources.own_papers import find_papers
from ..services.workers import Workers
from .console import open_console


def ask_batch(papers: list[Path], batch: Path, settings: Settings) -> None:
    questions = read_batch(batch, Question)
    given = find_papers(papers).papers
    console = open_console(stderr=True)

    async def print_answers(workers: Workers, scratch: Path) -> None:
        async for answer in answer_batch(given, questions, settings, workers, scratch, console.print):
            print(json.dumps(answer.model_dump()), flush=True)

    if questions:
        with TemporaryDirectory(prefix="litdeck-ask-") as scratch, workers_for(settings) as workers:
            asyncio.run(print_answers(workers, Path(scratch)))
        keep_within_limit(settings)
