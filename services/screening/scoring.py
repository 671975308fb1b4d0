"""A score and a reason for each paper, from the question's words and, where there are vectors, its meaning."""

import math

from ..questions.models import Understanding
from ..questions.topic import terms_of
from ..sources.models import Paper
from .ledger import Assessment
from .wording import Vocabulary

RELEVANT_FROM = 0.5
DOUBTFUL = (0.3, 0.65)

_MEANING_WEIGHT = 0.6
_UNRELATED, _SPREAD = 1.0, 5.5  # meaning counts for nothing at closeness 1 and for half at 4, and never saturates
_BODY_WEIGHT = 0.6  # of a word that the body has and the title and abstract lack


def summary_of(paper: Paper) -> str:
    return f"{paper.title}. {paper.abstract}".strip()


def assess(paper: Paper, understanding: Understanding, closeness: float | None, body: str = "") -> Assessment:
    if paper.retracted:
        return Assessment(score=0, verdict="exclude", reason="It has been retracted or withdrawn.")
    terms = terms_of(understanding.keywords)
    if not terms:
        return Assessment(
            score=1, verdict="include", reason="The question names no subject to screen by.", word_share=1
        )
    summary, rest = Vocabulary(summary_of(paper)), Vocabulary(body)
    upfront = [term for term in terms if summary.has(term)]
    deeper = [term for term in terms if term not in upfront and rest.has(term)]
    absent = [term for term in terms if term not in upfront + deeper]
    score = (len(upfront) + _BODY_WEIGHT * len(deeper)) / len(terms)
    where = "Title and abstract have" if paper.abstract else "The title (there is no abstract) has"
    notes = [f"{where} {_listed(upfront) or 'none of the key words'}"]
    notes += [f"the body has {_listed(deeper)}"] * bool(deeper) + [f"not {_listed(absent)}"] * bool(absent and upfront)
    if closeness is not None:
        meaning = math.tanh(max(closeness - _UNRELATED, 0) / _SPREAD)
        score = _MEANING_WEIGHT * meaning + (1 - _MEANING_WEIGHT) * score
        nearness = "close to" if meaning >= 0.6 else "related to" if meaning >= 0.3 else "far from"
        notes.append(f"in meaning it is {nearness} the question")
    return Assessment(
        score=round(score, 3),
        verdict="include" if score >= RELEVANT_FROM else "exclude",
        reason="; ".join(notes) + ".",
        word_share=1 - len(absent) / len(terms),
    )


def is_doubtful(assessment: Assessment) -> bool:
    return DOUBTFUL[0] <= assessment.score < DOUBTFUL[1]


def _listed(terms: list[str]) -> str:
    return ", ".join(f"“{term}”" for term in terms)
