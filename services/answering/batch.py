"""Many questions put to the user's own files, with no run folder."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from pathlib import Path

from ...config import Settings
from ..cluster_client import ClusterFailed
from ..errors import BadInput, LitdeckError
from ..evidence.embedding import EmbeddingModel, embed, is_downloaded
from ..reading.models import UnreadablePaper
from ..reading.parsing import parse_paper
from ..sources.own_papers import GivenPaper, safe_id
from ..text import counted, one_line
from ..workers import Workers
from .answers import answer_questions
from .models import Answer, Question
from .shelf import Shelf

WORK_SECONDS = 900  # far above need, so that only a hang meets it
_QUESTIONS_IN_A_TASK = 25
_PROGRESS_EVERY = 10


async def answer_batch(
    given: Sequence[GivenPaper],
    questions: Sequence[Question],
    settings: Settings,
    workers: Workers,
    scratch: Path,
    tell: Callable[[str], None],
) -> AsyncGenerator[Answer]:
    """One answer for each question, in order. Only the papers that are asked are read."""
    taken: set[str] = set()
    papers = {safe_id(paper.path.stem, taken): paper for paper in given}
    names = _by_name(papers)
    scopes = [_scope(question.paper, names) for question in questions]
    wanted = {paper for scope in set(scopes) for paper in (papers if scope is None else scope)}
    model = await _embedding(settings, workers, tell)
    shelf = Shelf(documents=scratch / "documents", index=scratch / "index", model=model)
    problems = await _read({p: file for p, file in papers.items() if p in wanted}, shelf, settings, workers, tell)
    if len(problems) == len(papers):
        raise BadInput("None of the papers could be read. Mend the files named above, or give others.")

    async def answered(scope: tuple[str, ...] | None, lines: list[int]) -> dict[int, Answer]:
        readable = [paper for paper in (papers if scope is None else scope) if paper not in problems]
        if not readable:
            return {line: _not_asked(questions[line], problems[scope[0]] if scope else None) for line in lines}
        texts = [questions[line].question for line in lines]
        try:
            answers = await workers.run(WORK_SECONDS, answer_questions, texts, readable, shelf)
        except LitdeckError as error:
            tell(f"The search failed for {counted(len(lines), 'question')}: {error}")
            answers = [Answer(answer=f"The search failed: {error}")] * len(lines)
        return dict(zip(lines, answers, strict=True))

    groups: dict[tuple[str, ...] | None, list[int]] = {}
    for line, scope in enumerate(scopes):
        groups.setdefault(scope, []).append(line)
    tasks: dict[int, asyncio.Task[dict[int, Answer]]] = {}
    for scope, lines in groups.items():
        for start in range(0, len(lines), _QUESTIONS_IN_A_TASK):
            share = lines[start : start + _QUESTIONS_IN_A_TASK]
            tasks |= dict.fromkeys(share, asyncio.create_task(answered(scope, share)))
    tell(f"Answering {counted(len(questions), 'question')}")
    try:
        for line in range(len(questions)):
            yield (await tasks[line])[line]
    finally:
        for task in tasks.values():
            task.cancel()


def _by_name(papers: dict[str, GivenPaper]) -> dict[str, list[str]]:
    """A stem names every file that has it. A file's full name or a paper's id will do too."""
    stems: dict[str, list[str]] = {}
    others: dict[str, list[str]] = {}
    for paper, file in papers.items():
        stems.setdefault(file.path.stem, []).append(paper)
        for name in {file.path.stem.casefold(), file.path.name.casefold(), paper.casefold()}:
            others.setdefault(name, []).append(paper)
    return others | stems


def _scope(name: str | None, names: dict[str, list[str]]) -> tuple[str, ...] | None:
    """None stands for all the papers."""
    return tuple(names.get(name) or names.get(name.strip().casefold(), [])) if name else None


def _not_asked(question: Question, problem: str | None) -> Answer:
    name = one_line(question.paper or "")
    return Answer(answer=problem or f"No paper is named “{name}”. Give the name of one of the files, less its suffix.")


async def _embedding(settings: Settings, workers: Workers, tell: Callable[[str], None]) -> EmbeddingModel | None:
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    if not is_downloaded(model):
        tell(f"Downloading the embedding model {model.name}, once")
    try:
        await workers.run(WORK_SECONDS, embed, model, [])
    except LitdeckError as error:
        tell(f"{str(error).rstrip('.')}. Going on with keywords (BM25) alone.")
        return None
    return model


async def _read(
    papers: dict[str, GivenPaper], shelf: Shelf, settings: Settings, workers: Workers, tell: Callable[[str], None]
) -> dict[str, str]:
    """Put the papers on the shelf, and return what is wrong with each of the others."""
    problems: dict[str, str] = {}
    done = 0
    in_memory = asyncio.Semaphore(workers.side_by_side)  # or every paper would be parsed before one is indexed

    async def read(paper: str, file: GivenPaper) -> None:
        nonlocal done
        try:
            async with in_memory:
                document = await parse_paper(workers, settings, _within_limit(file.path, settings))
                await shelf.take_in(paper, document, workers, settings.cache_dir)
        except ClusterFailed:
            raise
        except LitdeckError as error:
            problems[paper] = f"{one_line(file.path.name)} was not read: {str(error).rstrip('.')}."
            tell(problems[paper])
        done += 1
        if done % _PROGRESS_EVERY == 0 and done < len(papers):
            tell(f"Read {done:,} of {len(papers):,}")

    tell(f"Reading {counted(len(papers), 'paper')}")
    await asyncio.gather(*(read(paper, file) for paper, file in papers.items()))
    return problems


def _within_limit(path: Path, settings: Settings) -> Path:
    if path.is_file() and path.stat().st_size > settings.max_file_mb * 2**20:
        raise UnreadablePaper(f"it is larger than {settings.max_file_mb} MB; raise LITDECK_MAX_FILE_MB to read it")
    return path
