"""How likely a sentence is to answer a kind of question, before its subject is looked at. In log odds."""

import math
import re

from .asked import Asked, Kind
from .parts import Part
from .sentences import Sentence

_BY_PART: dict[Kind, dict[Part, float]] = {
    "result": {"results": 2.2, "abstract": 1.8, "conclusion": 0.5, "discussion": -0.3, "methods": -0.7},
    "method": {"methods": 0.8, "results": 0.4, "appendix": 0.4, "abstract": 0.3, "related_work": -0.3},
    "definition": {"abstract": 0.5, "introduction": 0.5, "related_work": 0.5, "methods": 0.5},
    "limit": {"discussion": 1.5, "conclusion": 1.5, "related_work": -0.5},
    "reason": {},
    "other": {"abstract": 0.5, "results": 0.4, "methods": 0.3, "conclusion": 0.3},
}
FAVOURED_PARTS = {
    kind: {part for part, odds in parts.items() if odds == max(parts.values())} for kind, parts in _BY_PART.items()
}

_COMPARES = (
    r"\b(?:significant\w*|differ\w*|higher|lower|greater|better|worse|more|less|fewer|larger|smaller|longer|shorter"
    r"|faster|slower|than|compared|versus|vs|similar\w*|comparable|increas\w+|decreas\w+|reduc\w+|improv\w+"
    r"|outperform\w*|no effect)\b"
)
_WORDINGS: dict[Kind, list[tuple[str, float]]] = {
    "result": [(_COMPARES, 1.2), (r"\bp ?[<=>≤]|\d ?%|\d\.\d|±", 0.7)],
    "method": [(r"\bwe (?:\w+ )?(?:use|\w+ed)\b|\b(?:was|were|is|are) (?:\w+ly )?\w+ed\b", 0.5)],
    "definition": [(r"\b(?:is an?|defined|refers? to|called|known as|denotes?|consists? of|we propose)\b", 0.8)],
    "limit": [(r"\b(?:limit\w+|weakness\w*|shortcoming\w*|drawback\w*|future|cannot|could not)\b", 1.2)],
    "reason": [(r"\b(?:because|since|due to|in order to|so that|reason|aim\w*|to (?:avoid|prevent|ensure))\b", 0.8)],
    "other": [],
}
_CUES = {kind: [(re.compile(cue, re.IGNORECASE), odds) for cue, odds in cues] for kind, cues in _WORDINGS.items()}
_SIGNPOST = re.compile(
    r"^in (?:this|the (?:next|following)) (?:sub)?section\b"
    r"|\b(?:shown|depicted|presented|listed|given|illustrated|described|summari[sz]ed)"
    r" (?:below|in \w+\.? ?[\w.]{1,5})\W*$",
    re.IGNORECASE,
)
_NO_QUANTITY = re.compile(
    r"\[[\d,;–\- ]+\]|(?:al\.|[A-Z]\w+),? \(?(?:19|20)\d\d[a-z]?\b"
    r"|\b(?:[Ff]ig(?:ure)?|[Tt]able|[Ss]ection|[Ee]q(?:uation)?|Appendix|[Aa]lgorithm)s?\.? ?\(?[\d.]+"
)
_NUMBER = re.compile(
    r"(?<![\w@.-])\d[\d.,]*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|half|twice"
    r"|hundred|thousand|million|billion)\b(?!-)",
    re.IGNORECASE,
)
_FEWEST_WORDS = 5
_USUAL_WORDS = 25


def prior(kind: Kind, sentence: Sentence) -> float:
    by_part = _BY_PART[kind].get(sentence.abstract_part or sentence.part, 0)
    by_wording = sum(odds for cue, odds in _CUES[kind] if cue.search(sentence.text))
    size = len(sentence.text.split())
    # A long sentence matches more words by chance, and a scrap answers nothing.
    by_size = -2 if size < _FEWEST_WORDS else -0.8 * math.log(max(size / _USUAL_WORDS, 1))
    return by_part + by_wording + by_size


def is_signpost(text: str) -> bool:
    """It says where something is told, and does not tell it."""
    return bool(_SIGNPOST.search(text))


def lacks_number(asked: Asked, text: str) -> bool:
    """A quantity is asked for, and the text has none but the question's own, citations and figure numbers."""
    numbers = _NUMBER.findall(_NO_QUANTITY.sub(" ", text)) if asked.wants_number else None
    return numbers is not None and set(numbers) <= set(_NUMBER.findall(asked.text))


def defines(subject: str, text: str) -> bool:
    """The subject stands as in "X is a ...", "called X" or "long form (X)"."""
    name = r"\W{1,3}".join(re.escape(word.removesuffix("s")) + "s?" for word in subject.split())
    opens = rf"^(?:the |an? )?{name}(?: \(\w+\))? (?:is|are|consists?|refers?|means)\b"
    return bool(re.search(rf"{opens}|\({name}\)|\b(?:called|known as|termed|we call) (?:the )?{name}\b", text, re.I))
