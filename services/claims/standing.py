"""Whether a sentence makes sense with nothing before it, as a slide's title must."""

import re

from ..checking.edits import tidy
from .cues import cue

MOST_WORDS = 23

_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\bvs)(?<!\b[A-Za-z])(?<!\b[Ff]ig)(?<!\b[Ee]q)[.!?] (?=[A-Z(“])")
_SHOWN = r"(?:fig(?:ure)?s?\.?|tables?) ?[\dIVX]+[a-z]?"
_ONLY_POINTS = cue(
    rf"(?:; we (?:can )?(?:see|show|give) (?:\w+ ){{0,2}}of this|, as (?:is |we |can be )?(?:shown?|seen))"
    rf" in {_SHOWN}(?=\.$)"
    rf"|^as (?:is shown|can be seen|{_SHOWN} shows), "
)
_REPORTS = cue(
    r"^(?:(?:the|our) (?:results|findings) (?:of|in) this (?:paper|study|work)|our (?:simulations|measurements)"
    rf"|we find in {_SHOWN}) (?:(?:show|demonstrate)(?:e?d)? )?that "
)
_REPORTS_LATER = re.compile(r"^([^,;]+, )we (?:find|found|show(?:ed)?|observed?) that ")
_SECOND_THAT = re.compile(r"(?:\b(?:and|but|or)|[,;]) (?:also )?that\b")
_LEANS = re.compile(
    r"(?:^|\. )(?:Its?|They|Their|Such|Both|That|Here|Then|And|But|So|Again|Instead(?! of)|Situated|Illustrated)\b"
    r"|\b(?:[Tt]his|[Tt]hese)\b(?! (?:paper|work|study|article|research|trial|review)\b)"
    r"|\bthe (?:former|latter|other(?! hand)|above)\b|\b(?:aforementioned|(?:shown?|see|described) (?:above|below))\b"
    r"|\bboth (?:scenarios|cases|categories|settings|methods)\b|(?<!but )\balso\b"
    r"|\bSections? \d|\b[Tt]he first \w+ion\b"
    r"|^(?:[^,]{3,40}, |\w+ \w+ (?:demonstrate|show) )its?\b(?! (?:is|was) \w+ (?:to|that)\b)"
    r"|^The (?:[\w-]+ )?(?:effect|improvement|difference|score|penalty|sign|reasons?) (?!of|in|on|between)"
    r"|\b(?:of|for) the (?:improvement|effect|gain|benefit)\.$"
)
_NO_TITLE = re.compile(r"\b(?:Fig(?:ure)?|Table|Eq(?:uation)?|Appendix|Algorithm)s?\.? ?\(?\d|\[\d|[=∈≤≥]|[?:]$")


def sentences(text: str) -> list[str]:
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def leans(text: str) -> bool:
    """Its first sentence refers to something that is not in it. Later ones may refer to the first."""
    return bool(_LEANS.search(sentences(bare(text))[0]))


def bare(quote: str) -> str:
    """The quote less the words that only announce it or point to a figure. Each clause that says something stays."""
    text = whole = tidy(quote)
    text = _ONLY_POINTS.sub("", text)
    if not _SECOND_THAT.search(text):
        text = _REPORTS.sub("", text)
        text = _REPORTS_LATER.sub(r"\1", text)
    opening = text.split(" ", 1)[0]
    return text[0].upper() + text[1:] if text[:3] != whole[:3] and opening.isalpha() and opening.islower() else text


def is_brief(text: str) -> bool:
    """One short sentence that needs no other."""
    return len(text.split()) <= MOST_WORDS and len(sentences(text)) == 1 and not (leans(text) or _NO_TITLE.search(text))
