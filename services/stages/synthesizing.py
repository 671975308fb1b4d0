"""Turning a briefing into a synthesis. A resumed run takes every step again, from the replies kept in its folder."""

import math
from pathlib import Path

from pydantic import TypeAdapter

from ..checking.judge import ModelJudge
from ..errors import LitdeckError
from ..language.models import LanguageModel, ModelFailed
from ..runs.stored import Stored
from ..synthesis.criticism import Critic
from ..synthesis.drafting import Drafter
from ..synthesis.material import Material
from ..synthesis.memory import RememberingJudge, RememberingModel
from ..synthesis.mending import mend
from ..synthesis.models import Draft
from ..synthesis.settling import regrouped, settle
from ..text import counted
from .judging import judge_for
from .reviewing import save_review
from .run import Run

_DRAFT = TypeAdapter(Draft)


def _draft(run: Run) -> Stored[Draft]:
    return Stored(run.folder.work / "synthesis" / "draft.json", _DRAFT)


def _replies(run: Run) -> Path:
    return run.folder.work / "synthesis" / "replies"


def _material(run: Run) -> Material:
    return Material(run.folder.review.load())


def _model(run: Run) -> LanguageModel:
    if run.model is None:
        raise LitdeckError("A plan asked for a synthesis, and no model is set. Name one with --model.")
    return run.model


def _writer(run: Run) -> LanguageModel:
    return RememberingModel(_model(run), _replies(run))


class Synthesizing:
    def __init__(self, run: Run) -> None:
        self._run = run

    def papers(self) -> int:
        return len(_material(self._run).papers)

    async def draft(self) -> str | None:
        """Have the model write the first draft; return the reason if it could not."""
        run = self._run
        run.progress("writing the synthesis")
        try:
            if run.settings.judge == "model" and not _draft(run).exists():  # nothing could pass if it fails
                await ModelJudge(_model(run)).require_exam()
            _draft(run).save(await Drafter(_material(run), _writer(run), run.settings.model_context, run.warn).draft())
        except ModelFailed as error:
            return str(error)
        return None

    async def mend(self, most_fixes: int) -> None:
        run, draft = self._run, _draft(self._run).load()
        await mend(draft, most_fixes, _material(run), _writer(run), run.settings.model_context, run.warn)
        _draft(run).save(draft)

    def weigh(self) -> tuple[int, int, int]:
        """How many themes and sentences stand, and how many sentences do not."""
        settled = settle(_draft(self._run).load(), _material(self._run))
        return len(settled.synthesis.themes), settled.kept, settled.synthesis.removed

    def adopt(self) -> None:
        run, review = self._run, self._run.folder.review.load()
        settled = settle(_draft(run).load(), _material(run))
        if removed := settled.synthesis.removed:
            run.warn(f"The check of the synthesis removed {counted(removed, 'sentence')}; {settled.kept} passed.")
        if settled.synthesis.answer is None:
            run.warn("The synthesis has no answer to the question: the model gave none that passed the check.")
        grouped = {paper for theme in review.themes for paper in theme.papers}
        oldest_first = sorted(review.papers, key=lambda paper: (paper.year or math.inf, paper.id))
        changes = {
            "synthesis": settled.synthesis,
            "themes": regrouped(settled, [paper.id for paper in oldest_first if paper.id in grouped]),
            "model": run.options.model,
            "warnings": list(run.manifest.warnings),
        }
        save_review(run.folder, review.model_copy(update=changes))
        themes, claims = counted(len(settled.synthesis.themes), "theme"), counted(len(review.claims), "checked claim")
        run.progress(f"a synthesis in {themes}, from {claims}")

    def keep_briefing(self, why: str) -> None:
        run, review = self._run, self._run.folder.review.load()
        run.warn(f"This is a briefing, not a synthesis: {why.rstrip('.')}.")
        run.folder.review.save(review.model_copy(update={"warnings": list(run.manifest.warnings)}))
        run.progress(f"a briefing from {counted(len(review.claims), 'checked claim')}")


async def criticize_draft(run: Run, round: int) -> int:
    """How many of the draft's sentences do not stand."""
    run.progress(f"checking the synthesis, round {round}")
    draft, judge = _draft(run).load(), RememberingJudge(judge_for(run) or ModelJudge(_model(run)), _replies(run))
    await Critic(_material(run), _writer(run), judge, run.settings.model_context, run.warn).criticize(draft)
    _draft(run).save(draft)
    return sum(not sentence.stands for sentence in draft.sentences)
