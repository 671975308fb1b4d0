"""A judge that runs on this machine: a small entailment model."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..text import one_line, stems
from ..workers import WorkerLost, Workers
from .edits import name_authors
from .entailment import MARKERS, WINDOW, Encoder, JudgeUnavailable, load
from .faults import is_near_copy
from .models import Context, Pair, Verdict
from .sameness import sentences_of

SURE_OF_SUPPORT = 0.8  # chosen on half of Check-COVID; see benchmarks/checking.py
SURE_OF_CONTRADICTION = 0.9
_SAME_SUBJECT = 0.5  # the share of a claim's words in its evidence; the model takes a change of subject for a denial
_MOST_SENTENCES = 3  # of evidence beyond the window; in a full one the model loses the thread
_SECONDS = 1800  # with the download


class LocalJudge:
    def __init__(self, workers: Workers, model_dir: Path, warn: Callable[[str], None]) -> None:
        self._workers = workers
        self._model_dir = model_dir
        self._warn = warn
        self._failure: str | None = None

    async def judge(self, pairs: Sequence[Pair], context: Context | None = None) -> list[Verdict]:
        if self._failure is None:
            try:
                return await self._workers.run(_SECONDS, judge_here, self._model_dir, list(pairs), context)
            except (JudgeUnavailable, WorkerLost) as error:
                self._failure = f"The local judge stopped: {error}." if isinstance(error, WorkerLost) else str(error)
                self._warn(f"{self._failure} Claims that reword their quotes count as not supported.")
        raise JudgeUnavailable(self._failure)


def judge_here(model_dir: Path, pairs: list[Pair], context: Context | None) -> list[Verdict]:
    encoder = load(model_dir)
    return [_verdict(encoder, pair, context) for pair in pairs]


def _verdict(encoder: Encoder, pair: Pair, context: Context | None) -> Verdict:
    claim, evidence = one_line(pair.claim), one_line(pair.evidence)
    for name in context.authors if context else []:
        if name in claim:  # the model cannot know who "we" are
            evidence = name_authors(evidence, name) or evidence
    passage = _closest_passage(encoder, claim, evidence)
    if not passage:
        return "not_enough_info"
    odds = encoder.odds(passage, claim)
    if odds.entailment >= SURE_OF_SUPPORT:
        # The model takes nearly any copy for support, whatever was cut from it or changed in it.
        return "not_enough_info" if is_near_copy(claim, passage) else "supported"
    wanted = set(stems(claim))
    same_subject = len(wanted.intersection(stems(passage))) >= _SAME_SUBJECT * len(wanted)
    return "refuted" if same_subject and odds.contradiction >= SURE_OF_CONTRADICTION else "not_enough_info"


def _closest_passage(encoder: Encoder, claim: str, evidence: str) -> str:
    """The sentence most like the claim, with its neighbours if they fit. None is cut: its end may hold a condition."""
    room = WINDOW - MARKERS - encoder.length(claim)
    if encoder.length(evidence) <= room:
        return evidence
    wanted, sentences = set(stems(claim)), sentences_of(evidence)
    best = max(range(len(sentences)), key=lambda at: len(wanted.intersection(stems(sentences[at]))), default=0)
    passage, start, end = "", best, best
    for at in sorted(range(len(sentences)), key=lambda at: (abs(at - best), -at))[:_MOST_SENTENCES]:
        if at < best and wanted.isdisjoint(stems(sentences[at])):
            break  # what follows may qualify the sentence; what precedes it on another subject only distracts
        start, end = min(start, at), max(end, at)
        longer = " ".join(sentences[start : end + 1])
        if encoder.length(longer) > room:
            break
        passage = longer
    return passage
