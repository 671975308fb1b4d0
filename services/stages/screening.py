"""Screening the ledger's new candidates, and applying what the user decided about them."""

import asyncio
from collections.abc import Sequence

from pydantic import BaseModel

from ..files import write_atomically
from ..language.models import LanguageModel, ModelFailed
from ..screening.closeness import closeness
from ..screening.kinship import reconsider
from ..screening.ledger import Assessment, Candidate, Ledger
from ..screening.scoring import DOUBTFUL, assess, is_doubtful, summary_of
from ..screening.second_opinion import second_opinion
from ..text import counted
from .run import WORK_SECONDS, Run

_BATCH = 32
_STAND_IN_ABSTRACT = 1200  # characters from the start of a paper that has no abstract


class Screened(BaseModel):
    relevant: int
    chosen: int
    promising: (
        int  # chosen ones that are relevant, were kept by the user, or at least have most of the question's words
    )


def save_ledger(run: Run, ledger: Ledger) -> None:
    run.folder.ledger.save(ledger)
    write_atomically(run.folder.screening, ledger.as_csv())


async def screen(run: Run) -> Screened:
    ledger = run.folder.ledger.load()
    new = [candidate for candidate in ledger.candidates if candidate.assessment is None]
    done = 0

    async def screen_batch(batch: list[Candidate]) -> None:
        nonlocal done
        await _assess(run, batch)
        done += len(batch)
        run.progress(done=done, total=len(new))

    await asyncio.gather(*(screen_batch(new[start : start + _BATCH]) for start in range(0, len(new), _BATCH)))
    await _reconsider_own(run, ledger)
    ledger.choose(run.options.max_papers)
    save_ledger(run, ledger)
    screened = _count(ledger)
    run.progress(f"{screened.relevant} of {len(ledger.candidates)} relevant")
    return screened


def _count(ledger: Ledger) -> Screened:
    chosen = ledger.chosen()
    return Screened(
        relevant=sum(candidate.relevant for candidate in ledger.candidates),
        chosen=len(chosen),
        promising=sum(
            c.relevant or c.seed or c.by_user == "keep" or (c.assessment is not None and c.assessment.word_share > 0.5)
            for c in chosen
        ),
    )


def _body(run: Run, candidate: Candidate) -> str:
    return run.folder.document(candidate.paper.id).load().text if candidate.paper.own else ""


async def _closeness(run: Run, topics: list[str], batch: list[Candidate]) -> Sequence[float | None]:
    embedding = await run.embedding()
    if embedding is None:
        return [None] * len(batch)
    texts = [
        summary_of(c.paper) + ("" if c.paper.abstract else f" {_body(run, c)[:_STAND_IN_ABSTRACT]}") for c in batch
    ]
    return await run.workers.run(WORK_SECONDS, closeness, embedding, topics, texts)


def _record(candidate: Candidate, assessment: Assessment) -> None:
    candidate.assessment = assessment
    candidate.paper.relevance_score = assessment.score
    candidate.paper.off_topic = candidate.paper.own and not candidate.relevant and not candidate.paper.retracted


async def _assess(run: Run, batch: list[Candidate]) -> None:
    understanding = run.folder.understanding.load()

    async def settle(candidate: Candidate, distance: float | None) -> None:
        assessment = assess(candidate.paper, understanding, distance, _body(run, candidate))
        if run.model and is_doubtful(assessment):
            assessment = await _ask_model(run, candidate, assessment, run.model)
        _record(candidate, assessment)

    distances = await _closeness(run, [understanding.topic], batch)
    await asyncio.gather(*map(settle, batch, distances))


async def _reconsider_own(run: Run, ledger: Ledger) -> None:
    flagged = [candidate for candidate in ledger.candidates if candidate.paper.off_topic]
    clear = [summary_of(c.paper) for c in ledger.ranked() if c.paper.relevance_score >= DOUBTFUL[1]][:_BATCH]
    if flagged and clear:
        keywords = run.folder.understanding.load().keywords
        for candidate, kinship in zip(flagged, await _closeness(run, clear, flagged), strict=True):
            if candidate.assessment:
                _record(candidate, reconsider(candidate.assessment, keywords, _body(run, candidate), kinship))


async def _ask_model(run: Run, candidate: Candidate, local: Assessment, model: LanguageModel) -> Assessment:
    try:
        return await second_opinion(candidate.paper, run.folder.understanding.load().topic, local, model)
    except ModelFailed:
        run.warn("The model gave no usable verdict on some doubtful papers, so they were counted as relevant.")
        return local.model_copy(update={"verdict": "include", "reason": f"{local.reason} The model gave no verdict."})


def apply_paper_decision(run: Run) -> Screened:
    ledger, decision = run.folder.ledger.load(), run.folder.decision("papers")
    ledger.apply(decision.keep, decision.drop)
    save_ledger(run, ledger)
    for paper in (candidate.paper for candidate in ledger.chosen()):
        if paper.retracted:
            run.warn(f"“{paper.title}” has been retracted or withdrawn. It was read because you supplied or kept it.")
    run.progress(f"{counted(len(ledger.chosen()), 'paper')} to read, of {len(ledger.candidates)} screened")
    return _count(ledger)
