"""What each sentence's surroundings say of it: whose voice it is, and where the background ends."""

import re
from collections.abc import Sequence
from itertools import groupby

from ..evidence.sentences import Sentence
from . import cues
from .fitness import tells_of_others
from .scoring import Placed

_NAME = r"([A-Z][\w-]*[A-Z][\w-]*)"
_NAMED_IN_TITLE = re.compile(r"([A-Z][\w-]{1,30}):")
_NAMED_IN_TEXT = re.compile(
    rf"(?:call(?:ed)?|named|dubbed|termed|propose|introduce|present) (?:[\w -]{{1,60}} \()?{_NAME}"
)
_THIS_PAPER_WE = re.compile(r"(?:In this (?:paper|work|study|article)|Here),? we (?!found|show)")
_ABSTRACT_STAND_IN = 12  # sentences


def place(sentences: Sequence[Sentence], title: str) -> list[Placed]:
    sentences = _with_abstract(sentences)
    names = _own_names(sentences, title)
    placed: list[Placed] = []
    for part, group in groupby(sentences, key=lambda sentence: sentence.part):
        run = list(group)
        turn = _turn_to_own_work(run) if part in ("abstract", "introduction") else 0
        lead = _lead(run, turn) if part == "abstract" else len(run)
        restart = _restart(run) if part == "abstract" else 0
        verdict = next((sentence for sentence in run if sentence.abstract_part == "conclusion"), None)
        limits_paragraph = None
        for position, sentence in enumerate(run):
            own = bool(cues.OWN_VOICE.search(sentence.text)) or any(name in sentence.text for name in names)
            background = position < turn or (position < restart and not own and not cues.WAS_DONE.search(sentence.text))
            after_lead = position - lead if position >= lead else None
            among_limits = sentence.paragraph == limits_paragraph
            placed.append(Placed(sentence, own, background, among_limits, after_lead, sentence is verdict))
            if part in ("discussion", "conclusion") and _announces_limits(sentence.text):
                limits_paragraph = sentence.paragraph
    return placed


def _announces_limits(text: str) -> bool:
    return "limitation" in text.casefold() and bool(cues.OWN_VOICE.search(text) or cues.EMPTY_LIMIT.search(text))


def _with_abstract(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """With no headings to go by, the opening stands for an abstract, and the rest may hold results."""
    if any(sentence.section for sentence in sentences):
        return sentences
    return [
        sentence.model_copy(update={"part": "abstract" if position < _ABSTRACT_STAND_IN else "discussion"})
        for position, sentence in enumerate(sentences)
    ]


def _turn_to_own_work(run: Sequence[Sentence]) -> int:
    marks = [cues.OWN_VOICE, cues.STATES_AIM]
    if run[0].part == "abstract":
        marks += [cues.PROPOSES, cues.REPORTS, cues.DESIGN, cues.SAMPLE, cues.WAS_DONE]
    for position, sentence in enumerate(run):
        marked = any(mark.search(sentence.text) for mark in marks) and not tells_of_others(sentence.text)
        if marked or sentence.abstract_part not in (None, "related_work"):
            return position
    return len(run) // 3 if run[0].part == "abstract" else len(run)


def _restart(abstract: Sequence[Sentence]) -> int:
    """An abstract may open with "We consider", give more background, and only then come to "In this paper, we"."""
    openings = (at for at, s in enumerate(abstract) if _THIS_PAPER_WE.match(s.text) and s.abstract_part is None)
    return next(openings, 0)


def _lead(abstract: Sequence[Sentence], turn: int) -> int:
    """The position of the sentence that first says what was made or done."""
    eligible = [
        (position, sentence.text)
        for position, sentence in enumerate(abstract)
        if position >= turn
        and sentence.abstract_part not in ("results", "conclusion")
        and (sentence.abstract_part not in ("related_work", "introduction") or cues.OWN_VOICE.search(sentence.text))
    ]
    for marks in ((cues.PROPOSES, cues.DESIGN), (cues.SAMPLE,), (cues.THIS_PAPER, cues.USES, cues.WE_ACTED)):
        for position, text in eligible:
            if any(mark.search(text) for mark in marks) and not cues.STATES_AIM.search(text):
                return position
    return len(abstract)


def _own_names(sentences: Sequence[Sentence], title: str) -> set[str]:
    names = {found[1]} if (found := _NAMED_IN_TITLE.match(title)) else set()
    for sentence in sentences:
        if sentence.part in ("abstract", "introduction") and cues.PROPOSES.search(sentence.text):
            names.update(_NAMED_IN_TEXT.findall(sentence.text) if cues.OWN_VOICE.search(sentence.text) else [])
    return names
