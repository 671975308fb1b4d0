"""A language model's view of the papers that the local score leaves in doubt."""

import asyncio
from collections.abc import Callable, Collection, Sequence

from pydantic import BaseModel, Field

from ..language.models import LanguageModel, ModelFailed, Prompt
from ..questions.models import Understanding
from ..sources.models import Paper
from ..text import one_line
from .bands import CLEAR_FROM, Bands
from .ledger import Assessment

_ABSTRACT_LENGTH = 3000
_AT_ONCE = 32  # the gateway has a limit of its own; this one only bounds the queue
_INSTRUCTIONS = (
    "You screen papers for a literature review. From the title and abstract alone, decide whether the paper reports "
    "work that helps to answer the question. When in doubt, count it as relevant; a missing abstract is no reason "
    "against it. Give the reason in one short sentence that says what this paper is about."
)
_ON_CRITERIA = (
    " Set breaks_criteria only if the paper clearly fails an entry of must_be, or clearly is what an entry of "
    "must_not_be names, and then name that entry in the reason."
)


class _Record(BaseModel):
    question: str
    title: str
    abstract: str


class _RecordAndCriteria(_Record):
    must_be: list[str]
    must_not_be: list[str]


class Relevance(BaseModel):
    reason: str = Field(min_length=1, max_length=400)
    relevant: bool


class Eligibility(Relevance):
    breaks_criteria: bool


class SecondOpinion:
    def __init__(self, model: LanguageModel, understanding: Understanding, bands: Bands) -> None:
        self._model = model
        self._understanding = understanding
        self._bands = bands
        self._has_criteria = bool(understanding.include or understanding.exclude)
        self.failures = 0

    async def settle(
        self,
        papers: Sequence[Paper],
        assessments: list[Assessment],
        undecided: Collection[int],
        progress: Callable[[int, int], None],
    ) -> None:
        """Replace the most doubtful of the assessments at `undecided`. At least half of all are never put to it."""
        allowed = max(len(assessments) // 2 - sum(assessment.asked for assessment in assessments), 0)
        doubtful = [place for place in undecided if self._is_doubtful(assessments[place])]
        doubtful = sorted(doubtful, key=lambda place: self._certainty(assessments[place]))[:allowed]
        waiting, done = iter(doubtful), 0

        async def work() -> None:
            nonlocal done
            for place in waiting:
                assessments[place] = await self._judged(papers[place], assessments[place])
                done += 1
                progress(done, len(doubtful))

        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))

    def _is_doubtful(self, local: Assessment) -> bool:
        return local.unsure or (local.verdict == "include" and (local.score < CLEAR_FROM or self._has_criteria))

    def _certainty(self, local: Assessment) -> float:
        """No score vouches for criteria, so with them the papers that would be read go first."""
        return -local.score if self._has_criteria else abs(local.score - self._bands.relevant_from)

    async def _judged(self, paper: Paper, local: Assessment) -> Assessment:
        try:
            reply = await self._ask(paper)
        except ModelFailed:
            self.failures += 1
            reason = f"{local.reason} The model gave no verdict."
            return local.model_copy(update={"verdict": "include", "reason": reason, "asked": True})
        barred = isinstance(reply, Eligibility) and reply.breaks_criteria and not paper.own
        wanted, line = reply.relevant and not barred, self._bands.relevant_from
        return Assessment(
            # Each side of the line keeps its order.
            score=round(max(local.score, line + local.score / 100) if wanted else local.score * line, 4),
            verdict="include" if wanted else "exclude",
            reason=f"Judged by the model: {one_line(reply.reason).rstrip('.')}. {local.reason}",
            word_share=local.word_share,
            ground="criteria" if barred else "off_topic",
            by="model",
            asked=True,
        )

    async def _ask(self, paper: Paper) -> Relevance:
        asked = self._understanding
        record = _Record(question=asked.topic, title=paper.title, abstract=paper.abstract[:_ABSTRACT_LENGTH])
        if self._has_criteria:
            record = _RecordAndCriteria(**record.model_dump(), must_be=asked.include, must_not_be=asked.exclude)
        instructions = _INSTRUCTIONS + _ON_CRITERIA * self._has_criteria
        prompt = Prompt(task="screening", instructions=instructions, material=record, max_tokens=200)
        return await self._model.ask(prompt, Eligibility if self._has_criteria else Relevance)
