"""Who judges a run's reworded claims."""

from ..checking.judge import Judge, ModelJudge
from ..checking.local_judge import LocalJudge
from .run import Run


def judge_for(run: Run) -> Judge | None:
    """None if the language model is to judge, and the run has none."""
    if run.settings.judge == "local":
        return LocalJudge(run.workers, run.settings.model_dir, run.warn)
    return ModelJudge(run.model) if run.model else None
