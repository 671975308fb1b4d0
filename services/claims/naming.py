"""The name that a paper gives to what it made."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ..evidence.sentences import Sentence
from ..text import stems
from . import cues
from .fitness import cites

_COINED = r"[A-Z][A-Za-z]{0,20}(?:[A-Z\d]|-[A-Z\d])[A-Za-z\d]{0,20}(?:-[A-Za-z\d]{1,20})?"  # TD3, NV-Embed
NAME = rf"(?:[A-Z][a-z]{{2,15}} )?{_COINED}"  # Double DQN
_NAMED = rf"[“\"]?(?:(?P<long>(?:[\w-]{{1,25}} ){{1,8}})\((?P<short>{_COINED})\)|(?P<bare>{NAME})(?![\w-]))"
_THING = r"(?:method|algorithm|approach|model|system|framework|technique|tool|benchmark|architecture|program(?:me)?)s?"
_CALLS = re.compile(
    rf"(?:\b[Ww]e (?:call|name|dub|term|refer to)(?: (?:it|(?:this|our|the)(?: \w+)? {_THING})|[\w -]{{0,70}} as| as)?"
    rf"|(?:{_THING}|,) (?:called|named|dubbed|termed)) (?:the )?{_NAMED}"
)
_OFFERS = re.compile(rf"\b[Ww]e (?:\w+ )?(?:propose|present|introduce|develop(?:ed)?) (?:the |an? )?{_NAMED}")
_OWNS = re.compile(rf"\b(?:[Oo]ur|[Tt]he proposed) {_NAMED}")
_IS_MADE = re.compile(rf"\b[Aa]n? {_NAMED} (?:is|was) (?:proposed|developed|introduced)")
_TITLED = re.compile(rf"({_COINED}): ")
_ONLY_DESCRIBES = re.compile(r" (?!and\b|to\b|which\b|that\b|for\b|with\b|in\b|as\b|is\b|[a-z]+s\b)[a-z]")
_NAMES_THING = re.compile(rf" {_THING}\b")
_FEWEST_USES = 3
_LEAST_VOTES = 2
_OPENING = ("abstract", "introduction", "conclusion")


def own_votes(sentences: Sequence[Sentence], title: str) -> Counter[str]:
    """How strongly the paper's own wording marks each name as that of its work."""
    votes: Counter[str] = Counter()
    if titled := _TITLED.match(title):
        votes[titled[1]] += 1
    titular = set(stems(title))
    for sentence in sentences:
        if sentence.part in ("boilerplate", "appendix"):
            continue
        text, opening = sentence.text, sentence.part in _OPENING
        own = bool(cues.OWN_VOICE.search(text))
        for pattern, weight in ((_CALLS, 3 * own), (_OFFERS, 2), (_IS_MADE, 2 * opening), (_OWNS, 0)):
            for found in pattern.finditer(text):
                after = text[found.end() : found.end() + 40]
                if cites(after[:25]) and after.lstrip()[:1] in "([":
                    continue
                describes = _ONLY_DESCRIBES.match(after) and not _NAMES_THING.match(after)
                if found["bare"] and pattern is _OFFERS and describes:  # "we propose an MRI protocol"
                    continue
                long = set(stems(found["long"] or ""))
                in_title = len(long & titular) >= max(2, len(long) - 1)
                if pattern in (_CALLS, _OFFERS) and not (opening or in_title or re.search(_THING, text)):
                    continue
                if re.match(r",? and (?:the )?[A-Z]", after):  # one of several
                    continue
                votes[found["short"] or found["bare"]] += weight + 2 * in_title
    return votes


def method_name(votes: Counter[str], cited_as: Counter[str], text: str) -> str | None:
    """`cited_as` counts the later papers that set a name right before their citation of this one."""
    standing: dict[str, float] = {}
    for name in sorted({*votes, *cited_as}):
        if (support := votes[name] + cited_as[name]) < _LEAST_VOTES:
            continue
        uses = len(re.findall(rf"(?<![\w-]){re.escape(name)}(?!\w)", text))
        if uses >= (1 if cited_as[name] else _FEWEST_USES):
            standing[name] = support * math.log(1 + uses)
    return max(standing, key=standing.__getitem__, default=None)
