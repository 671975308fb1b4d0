"""Finished replies, kept as files under a hash of their question, so that a resumed run asks nothing twice."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from ..checking.judge import Judge
from ..checking.models import Context, Pair, Verdict
from ..errors import LitdeckError
from ..language.models import LanguageModel, Prompt, Reply
from ..runs.stored import Stored, Value

_VERDICTS: TypeAdapter[list[Verdict]] = TypeAdapter(list[Verdict])


class RememberingModel:
    def __init__(self, model: LanguageModel, folder: Path) -> None:
        self._model = model
        self._folder = folder

    async def ask(self, prompt: Prompt, schema: type[Reply], check: Callable[[Reply], None] | None = None) -> Reply:
        path = _file(self._folder, prompt.task, prompt.instructions, prompt.material.model_dump_json())
        stored = Stored(path, TypeAdapter(schema))
        if not _is_sound(stored):
            stored.save(await self._model.ask(prompt, schema, check))
        return stored.load()


class RememberingJudge:
    def __init__(self, judge: Judge, folder: Path) -> None:
        self._judge = judge
        self._folder = folder

    async def judge(self, pairs: Sequence[Pair], context: Context | None = None) -> list[Verdict]:
        stored = Stored(_file(self._folder, "verdicts", *(pair.model_dump_json() for pair in pairs)), _VERDICTS)
        if not _is_sound(stored):
            stored.save(await self._judge.judge(pairs, context))
        return stored.load()


def _is_sound(stored: Stored[Value]) -> bool:
    try:
        stored.load()
    except LitdeckError:
        return False
    return True


def _file(folder: Path, task: str, *question: str) -> Path:
    digest = hashlib.sha256("\n".join(question).encode()).hexdigest()
    return folder / f"{task}-{digest[:16]}.json"
