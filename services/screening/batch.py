"""Screening exported records outside a review."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from ...config import Settings
from ..errors import LitdeckError
from ..evidence.embedding import EmbeddingModel, is_downloaded, prepare
from ..language.models import LanguageModel
from ..questions.models import Understanding
from ..sources.merging import duplicate_of
from ..sources.models import Paper
from ..text import counted
from ..workers import Workers
from .pool import Pool
from .second_opinion import SecondOpinion
from .vectors import Embedder

Decision = Literal["include", "exclude", "unsure", "duplicate"]

_DOWNLOAD_SECONDS = 900


@dataclass(frozen=True, slots=True)
class Row:
    paper: Paper
    score: float
    decision: Decision
    reason: str
    kept: bool | None = None  # the user's own decision


class Watcher(Protocol):
    def say(self, text: str) -> None: ...

    def step(self, name: str) -> Callable[[int, int], None]:
        """A function that hears how many are done, and of how many."""
        ...


async def screen_batch(
    papers: Sequence[Paper],
    understanding: Understanding,
    kept: Mapping[int, bool],
    settings: Settings,
    workers: Workers,
    model: LanguageModel | None,
    watcher: Watcher,
) -> list[Row]:
    """One row for each record, in order. `kept` says, by place, whether each that the user decided on was kept."""
    firsts = [place if first is None else first for place, first in enumerate(duplicate_of(papers))]
    study_of = {first: study for study, first in enumerate(dict.fromkeys(firsts))}
    studies = _studies(papers, firsts)
    decided = {study_of[firsts[place]]: kept[place] for place in sorted(kept, reverse=True)}  # the first record's holds

    pool = Pool(studies, understanding)
    await _score(pool, settings, workers, watcher)
    assessments, bands = pool.assess(settings.strictness, decided)
    if model:
        opinion = SecondOpinion(model, understanding, bands)
        undecided = [study for study in range(len(studies)) if study not in decided]
        await opinion.settle(studies, assessments, undecided, watcher.step("Asking the model"))
        watcher.say(f"{sum(it.asked for it in assessments):,} of {counted(len(papers), 'record')} went to the model.")
        if opinion.failures:
            watcher.say(f"It gave no usable verdict on {opinion.failures:,} of them; none of those was excluded.")
    else:
        for notice in pool.criteria.notices():
            watcher.say(notice)

    def row(place: int) -> Row:
        first, paper = firsts[place], papers[place]
        assessment, keep = assessments[study_of[first]], decided.get(study_of[first])
        score = assessment.score if keep is None else float(keep)
        if first != place:
            return Row(paper, score, "duplicate", f"The same study as record {first + 1}, “{papers[first].title}”.")
        if keep is None:
            return Row(paper, score, assessment.decision, assessment.reason)
        reason = f"{'Kept' if keep else 'Dropped'} by the user. {assessment.reason}"
        return Row(paper, score, "include" if keep else "exclude", reason, keep)

    return [row(place) for place in range(len(papers))]


def _studies(papers: Sequence[Paper], firsts: Sequence[int]) -> list[Paper]:
    """Each study's first record, with an abstract or a retraction that only another of its records has."""
    studies: dict[int, Paper] = {}
    for paper, first in zip(papers, firsts, strict=True):
        if (known := studies.setdefault(first, paper)) is not paper:
            more = {"abstract": known.abstract or paper.abstract, "retracted": known.retracted or paper.retracted}
            studies[first] = known.model_copy(update=more)
    return list(studies.values())


async def _score(pool: Pool, settings: Settings, workers: Workers, watcher: Watcher) -> None:
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    try:
        if not (workers.is_remote or is_downloaded(model)):
            watcher.say(f"Downloading the embedding model {model.name}, once.")
            await workers.run(_DOWNLOAD_SECONDS, prepare, model)
        await pool.score(Embedder(model, workers, settings.cache_dir), watcher.step("Reading"))
    except LitdeckError as error:
        if workers.is_remote:  # the vectors so far are cached, so the same command goes on from here
            raise
        watcher.say(f"{str(error).rstrip('.')}. Going on with keywords (BM25) alone.")
        await pool.score(None)
