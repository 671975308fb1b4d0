"""The benefit of the doubt for a paper that the user chose: a flag keeps it out of the findings."""

import itertools

from ..text import stems
from .ledger import Assessment

_AKIN_FROM = 8.0  # closeness to a clearly relevant paper; papers of a neighbouring field stay below it
_MENTIONS = 2


def _shared_phrase(keywords: list[str], body: str) -> str | None:
    text = f" {' '.join(stems(body))} "
    pairs = (" ".join(pair) for phrase in keywords for pair in itertools.pairwise(phrase.split()))
    return next((pair for pair in pairs if text.count(f" {' '.join(stems(pair))} ") >= _MENTIONS), None)


def reconsider(assessment: Assessment, keywords: list[str], body: str, kinship: float | None) -> Assessment:
    """`kinship` is the paper's closeness to the clearly relevant ones, if there are vectors."""
    if kinship is not None and kinship >= _AKIN_FROM:
        why = "It is close to papers that are relevant."
    elif phrase := _shared_phrase(keywords, body):
        why = f"It does speak of “{phrase}”."
    else:
        return assessment
    return assessment.model_copy(update={"verdict": "include", "unsure": False, "reason": f"{assessment.reason} {why}"})
