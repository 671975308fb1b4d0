"""The one scorer: every record of a pool gets a score, a decision and a reason, with no language model."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...config import Strictness
from ..evidence.embedding import Vectors
from ..questions.models import Understanding
from ..sources.models import Paper
from ..text import stems
from .bands import Bands, bands_for
from .closeness import YARDSTICK, closeness_of
from .criteria import Criteria
from .learning import learnt
from .ledger import Assessment
from .limits import breach
from .ranking import cost_of_no_abstract, reordered, signs_of_results, standing
from .scoring import Fit, fit_of, listed, summary_of
from .terms import Scores, Terms
from .vectors import Embedder

_STAND_IN_ABSTRACT = 1200  # characters from the start of a paper that has no abstract
_TWINS = 60  # records that are ranked a second time by their title alone, to see what an abstract is worth
_TELLING_WORDS = 3
_RETRACTED = "It has been retracted or withdrawn."
_NOTABLE_SHIFT = 0.05
# A review's title names its own genre, which is not that of the studies it includes.
_GENRE = re.compile(
    r"(?:[:.?]|\s[-–—])\s+(?:an? |the )?(?:[\w-]+ ){0,4}"
    r"(?:review|meta-analysis|(?:mapping|tertiary) study)(?: (?:and|with) [\w -]{0,20}analysis)?\.?$",
    re.IGNORECASE,
)


def without_genre(topic: str) -> str:
    """ "Statins in old age" for "Statins in old age: a systematic review and meta-analysis"."""
    return _GENRE.sub("", topic) or topic


class Pool:
    """`bodies` holds, by place, the full text of the user's own papers."""

    def __init__(
        self, papers: Sequence[Paper], understanding: Understanding, bodies: Mapping[int, str] | None = None
    ) -> None:
        self.papers = papers
        self.understanding = understanding
        self.criteria = Criteria(understanding, papers)
        self._bodies = bodies or {}
        self._bare = np.array([not (paper.abstract or place in self._bodies) for place, paper in enumerate(papers)])
        whole = np.flatnonzero(~self._bare).tolist() if self._bare.any() else []
        self._twinned: list[int] = whole[:: len(whole) // _TWINS + 1]
        self.vectors: Vectors | None = None  # of the papers, then of the twins
        self._fits: list[Fit] = []
        self._scores: Scores = np.zeros(0)

    def text(self, place: int) -> str:
        if place >= len(self.papers):
            return f"{self.papers[self._twinned[place - len(self.papers)]].title}."
        paper = self.papers[place]
        opening = "" if paper.abstract else self._bodies.get(place, "")[:_STAND_IN_ABSTRACT]
        return f"{summary_of(paper)} {opening}".strip()

    async def score(self, embedder: Embedder | None, progress: Callable[[int, int], None] | None = None) -> None:
        self.vectors = questions = None
        if embedder:
            texts = [*map(self.text, self._places()), self.understanding.topic, *YARDSTICK]
            self.vectors, questions = np.split(await embedder.vectors(texts, progress), [len(self._places())])
        await asyncio.to_thread(self._score, questions)

    def _places(self) -> range:
        return range(len(self.papers) + len(self._twinned))

    def _score(self, questions: Vectors | None) -> None:
        count = len(self.papers)
        distances: Sequence[float | None] = [None] * count
        nearness = None
        if self.vectors is not None and questions is not None:
            distances = closeness_of(self.vectors[:count], questions[:1], questions[1:])
            nearness = (self.vectors @ questions[0]).astype(np.float64)
        self._fits = [
            fit_of(paper, self.understanding.keywords, distances[place], self._bodies.get(place, ""))
            for place, paper in enumerate(self.papers)
        ]
        self._terms = Terms(map(self.text, self._places()))

        results = np.array([signs_of_results(self.text(place)) for place in range(count)], dtype=np.float64)
        usual = results[~self._bare].mean() if not self._bare.all() else 0
        results = np.r_[np.where(self._bare, usual, results), [usual] * len(self._twinned)]
        order = standing(self.understanding.topic, self._terms, results, self.vectors, nearness)
        order = order[:count] + self._bare * cost_of_no_abstract(order, self._twinned, self._places()[count:])

        alone = np.array([fit.score for fit in self._fits])
        self._scores = reordered(alone, order) if self.understanding.keywords else alone
        for place in self._bodies:  # the pool knows only the abstract of these
            self._scores[place] = max(self._scores[place], alone[place])

    def scores(self, kept: Mapping[int, bool]) -> Scores:
        return learnt(self._scores, self._terms, self.vectors, kept)

    def assess(self, strictness: Strictness, kept: Mapping[int, bool]) -> tuple[list[Assessment], Bands]:
        """`kept` says, by place, whether each record that the user decided on was kept."""
        scores = self.scores(kept)
        bands = bands_for(scores, strictness)
        ranks = np.argsort(np.argsort(-scores, kind="stable")) + 1
        asked = set(stems(self.understanding.topic))
        assessments = []
        for place, paper in enumerate(self.papers):
            notes = [self._fits[place].account]
            if telling := self._terms.rarest(paper.title or paper.abstract, asked, _TELLING_WORDS):
                notes.append(f"Its own words are {listed(telling)}.")
            if place not in kept and abs(shift := scores[place] - self._scores[place]) >= _NOTABLE_SHIFT:
                notes.append(f"Your decisions on others moved it {'up' if shift > 0 else 'down'}.")
            notes.append(f"It ranks {ranks[place]:,} of {len(scores):,}.")
            assessments.append(self._decide(place, float(scores[place]), " ".join(notes), bands))
        return assessments, bands

    def _decide(self, place: int, score: float, reason: str, bands: Bands) -> Assessment:
        paper = self.papers[place]
        if paper.retracted:
            return Assessment(score=0, verdict="exclude", reason=_RETRACTED, ground="retracted")
        if not paper.own and (outside := breach(paper, self.understanding.limits)):
            return Assessment(score=0, verdict="exclude", reason=outside, ground="limits")
        # A title says too little to exclude on, unless it is far off.
        lowest = bands.exclude_below / 2 if self._bare[place] and not self._bare.all() else bands.exclude_below
        assessment = Assessment(
            score=score,
            verdict="include" if score >= bands.relevant_from else "exclude",
            unsure=lowest <= score < bands.include_from,
            reason=reason,
            word_share=self._fits[place].word_share,
        )
        if assessment.decision == "exclude" and self._fits[place].score >= 0.5:
            assessment.reason += " It is left out because most of the other records fit better."
        if not paper.own:
            assessment = self.criteria.applied(paper, assessment)
        assessment.score = round(assessment.score, 4)
        return assessment
