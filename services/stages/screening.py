"""Screening the ledger's new candidates, and ranking them by what the user decided."""

import numpy as np
from pydantic import BaseModel

from ..files import write_atomically
from ..runs.on_demand import Texts
from ..screening.bands import CLEAR_FROM
from ..screening.closeness import YARDSTICK, closeness_of
from ..screening.kinship import reconsider
from ..screening.learning import learnt
from ..screening.ledger import Assessment, Candidate, Ledger
from ..screening.pool import Pool
from ..screening.scoring import summary_of
from ..screening.second_opinion import SecondOpinion
from ..screening.terms import Terms
from ..screening.vectors import Embedder, VectorCache
from ..text import counted
from .run import Run

_MOST_KIN = 32  # clearly relevant papers with which a flagged one is compared


class Screened(BaseModel):
    relevant: int
    chosen: int
    promising: (
        int  # chosen ones that are relevant, were kept by the user, or at least have most of the question's words
    )


def save_ledger(run: Run, ledger: Ledger) -> None:
    write_atomically(run.folder.screening, ledger.as_csv())
    run.folder.ledger.save(ledger)  # last, as it is what tells a resumed run that the step is done


async def screen(run: Run) -> Screened:
    ledger = run.folder.ledger.load()
    await assess_new(run, ledger)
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


def _kept(candidates: list[Candidate]) -> dict[int, bool]:
    return {place: c.by_user == "keep" for place, c in enumerate(candidates) if c.by_user}


def _record(candidate: Candidate, assessment: Assessment) -> None:
    candidate.assessment = assessment
    candidate.paper.relevance_score = assessment.score
    vouched = candidate.relevant or candidate.by_user == "keep"
    candidate.paper.off_topic = candidate.paper.own and not vouched and not candidate.paper.retracted


async def assess_new(run: Run, ledger: Ledger) -> None:
    """The new candidates, in the light of them all. Earlier assessments stand."""
    if all(candidate.assessment for candidate in ledger.candidates):
        return
    candidates, understanding, embedding = ledger.candidates, run.folder.understanding.load(), await run.embedding()
    embedder = Embedder(embedding, run.workers, run.settings.cache_dir) if embedding else None
    bodies = Texts({place: run.folder.document(c.paper.id).path for place, c in enumerate(candidates) if c.paper.own})
    pool = Pool([candidate.paper for candidate in candidates], understanding, bodies)

    def progress(done: int, total: int) -> None:
        run.progress(done=done, total=total)

    await pool.score(embedder, progress)
    fresh, bands = pool.assess(run.options.strictness, _kept(candidates))
    new = [place for place, candidate in enumerate(candidates) if candidate.assessment is None]
    assessments = [candidate.assessment or assessment for candidate, assessment in zip(candidates, fresh, strict=True)]
    if run.model:
        opinion = SecondOpinion(run.model, understanding, bands)
        await opinion.settle(pool.papers, assessments, [p for p in new if not candidates[p].by_user], progress)
        if opinion.failures:
            run.warn("The model gave no usable verdict on some doubtful papers, so they were counted as relevant.")
    else:
        for notice in pool.criteria.notices():
            run.warn(notice)
    for place in new:
        _record(candidates[place], assessments[place])
    await _reconsider_own(run, ledger, pool, embedder)


async def _reconsider_own(run: Run, ledger: Ledger, pool: Pool, embedder: Embedder | None) -> None:
    candidates = ledger.candidates
    flagged = [place for place, candidate in enumerate(candidates) if candidate.paper.off_topic]
    clear = [place for place, candidate in enumerate(candidates) if candidate.paper.relevance_score >= CLEAR_FROM]
    clear = sorted(clear, key=lambda place: candidates[place].rank)[:_MOST_KIN]
    if not (flagged and clear):
        return
    kinships: list[float | None] = [None] * len(flagged)
    if embedder and pool.vectors is not None:
        kinships = [*closeness_of(pool.vectors[flagged], pool.vectors[clear], await embedder.vectors(YARDSTICK))]
    for place, kinship in zip(flagged, kinships, strict=True):
        if assessment := (candidate := candidates[place]).assessment:
            _record(candidate, reconsider(assessment, pool.understanding.keywords, _body(run, candidate), kinship))


def rerank_reserve(run: Run, ledger: Ledger) -> None:
    """So that a lost paper's replacement resembles those that the user kept, and not those dropped."""
    assessed = [c for c in ledger.candidates if c.assessment and (c.relevant or c.by_user)]
    if not (kept := _kept(assessed)):
        return
    texts = [summary_of(candidate.paper) for candidate in assessed]
    known = VectorCache(run.settings.cache_dir, run.options.embedding_model).known(texts)
    blank = next((np.zeros_like(vector) for vector in known if vector is not None), None)
    vectors = None if blank is None else np.array([blank if vector is None else vector for vector in known])
    scores = np.array([c.assessment.score for c in assessed if c.assessment])
    for candidate, score in zip(assessed, learnt(scores, Terms(texts), vectors, kept), strict=True):
        if candidate.in_reserve:
            candidate.paper.relevance_score = round(float(score), 4)


def settle_papers(run: Run) -> Screened:
    ledger = run.folder.ledger.load()
    for paper in (candidate.paper for candidate in ledger.chosen()):
        if paper.retracted:
            run.warn(f"“{paper.title}” has been retracted or withdrawn. It was read because you supplied or kept it.")
    run.progress(f"{counted(len(ledger.chosen()), 'paper')} to read, of {len(ledger.candidates)} screened")
    return _count(ledger)
