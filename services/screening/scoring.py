"""How well one paper fits the question, by its words and, where there are vectors, its meaning."""

import math
from dataclasses import dataclass

from ..questions.topic import terms_of
from ..sources.models import Paper
from .wording import Vocabulary

_MEANING_WEIGHT = 0.6
_UNRELATED, _SPREAD = 1.0, 5.5  # meaning counts for nothing at closeness 1 and for half at 4, and never saturates
_BODY_WEIGHT = 0.6  # of a word that the body has and the title and abstract lack
_MISS_IN_A_TITLE = 0.5  # what a missing word costs when there is only a title, which has room for few


@dataclass(frozen=True, slots=True)
class Fit:
    score: float  # 0 to 1
    word_share: float
    account: str


def summary_of(paper: Paper) -> str:
    return f"{paper.title}. {paper.abstract}".strip()


def fit_of(paper: Paper, keywords: list[str], closeness: float | None, body: str = "") -> Fit:
    terms = terms_of(keywords)
    if not terms:
        return Fit(1, 1, "The question names no subject to screen by.")
    summary, rest = Vocabulary(summary_of(paper)), Vocabulary(body)
    upfront = [term for term in terms if summary.has(term)]
    deeper = [term for term in terms if body and term not in upfront and rest.has(term)]
    absent = [term for term in terms if term not in upfront + deeper]
    excused = 0 if paper.abstract or body else (1 - _MISS_IN_A_TITLE) * len(absent)
    score = (len(upfront) + _BODY_WEIGHT * len(deeper)) / (len(terms) - excused)
    where = "Title and abstract have" if paper.abstract else "The title (there is no abstract) has"
    notes = [f"{where} {listed(upfront) or 'none of the key words'}"]
    notes += [f"the body has {listed(deeper)}"] * bool(deeper) + [f"not {listed(absent)}"] * bool(absent and upfront)
    if closeness is not None:
        meaning = math.tanh(max(closeness - _UNRELATED, 0) / _SPREAD)
        score = _MEANING_WEIGHT * meaning + (1 - _MEANING_WEIGHT) * score
        nearness = "close to" if meaning >= 0.6 else "related to" if meaning >= 0.3 else "far from"
        notes.append(f"in meaning it is {nearness} the question")
    return Fit(score, 1 - len(absent) / len(terms), "; ".join(notes) + ".")


def listed(terms: list[str]) -> str:
    return ", ".join(f"“{term}”" for term in terms)
