"""What "it" and "the second one" mean. A question that can stand alone is never changed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import BadInput
from ..evidence.asked import terms_of
from ..text import counted
from .catalogue import Names
from .conversation import Turn

_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1, "former": 0, "latter": -1}
_COUNTED = re.compile(
    r"\bthe (?:(first|second|third|fourth|fifth|last) (?:one|paper|study)|(former|latter))\b"
    r"(?!-| (?:to|that|which|who|published|hundred|thousand|million)\b|(?<!one) (?:on|about|by|of) \w)",
    re.IGNORECASE,
)
_POINTED = re.compile(r"\b(?:this|that|the same) (?:paper|study|article|one|method|algorithm|approach)\b", re.I)
_PRONOUN = re.compile(r"\b(?:[Ii]ts?|[Tt]hey|[Tt]heir|them)\b")  # "IT" is a noun
_AS_SUBJECT = re.compile(
    r"(?:(?:and|so|but|then),? )?(?:(?:(?:in|on|for|with|by|at) )?"
    r"(?:what|which|how|why|where|when|who)(?: [\w-]+){0,3} )?"
    r"(?:is|are|was|were|do|does|did|can|could|has|have|would|will) ",
    re.IGNORECASE,
)
_AS_RIVAL = re.compile(r"\b(?:compared? (?:to|with)|than|differs? from|different from) $", re.IGNORECASE)
_EMPTY_IT = re.compile(
    r" (?:takes?|costs?|means?|matters?|helps?|pays?|makes? sense|(?:\w+ )?(?:\w+ble|true|necessary|better|best"
    r"|safe|hard|difficult|easy|important|known|likely|useful|cheaper|enough|the case))"
    r"(?: for(?: [\w-]+){1,4}| [\w-]+)?"
    r" (?:to|that|whether|if|when|which|how)\b| worth\b| means? for\b",
    re.IGNORECASE,
)
_AS_OBJECT = re.compile(r"who \w+ ", re.IGNORECASE)
_INSTEAD = re.compile(r"(?:(?:and )?(?:what|how) about|and(?: for| in)?) (.+?)\??", re.IGNORECASE)
_ASKING = frozenset(
    terms_of(
        "tell summarise summarize explain describe compare list show give please main limitations results findings aim"
    )
)


class Resolved(NamedTuple):
    text: str
    papers: list[str]  # that the words stood for
    meanings: list[str]  # in words, for the steps


def resolve(text: str, turns: Sequence[Turn], names: Names) -> Resolved:
    earlier = [
        turn.model_copy(update={"papers": [p for p in turn.papers if p in names.papers]}) for turn in turns[-20:]
    ]
    papers: list[str] = []
    meanings = []
    if not earlier:
        return Resolved(text, [], [])
    while (found := _COUNTED.search(text)) and not _has_own_list(text, found) and len(papers) < len(_PLACES):
        listed = next((turn.papers for turn in reversed(earlier) if len(turn.papers) > 1), earlier[-1].papers)
        place = _PLACES[(found[1] or found[2]).lower()]
        if not listed or place >= len(listed):
            raise BadInput(f"“{found[0]}” is unclear: the answer before had {counted(len(listed), 'paper')}. Name it.")
        papers.append(listed[place])
        meanings.append(f"“{found[0]}” is {names.name(listed[place])}")
        text = replaced(text, found, names.name(listed[place]))
    if not papers and (found := dangling(text, names)):
        last = earlier[-1]
        plural = found[0].lower() in ("they", "their", "them")
        fits = _PRONOUN.fullmatch(found[0]) and (not plural or last.subject.endswith("s"))
        if last.subject and (fits or not last.papers):
            meant = last.subject
        elif last.papers:
            papers = last.papers[: 2 if plural and last.compared else 1]
            meant = " and ".join(map(names.name, papers))
        else:
            return Resolved(text, [], [])
        meanings.append(f"“{found[0]}” is {meant}")
        text = replaced(text, found, meant)
    return _asked_again(text, earlier[-1], names) or Resolved(text, papers, meanings)


def _asked_again(text: str, last: Turn, names: Names) -> Resolved | None:
    """After a question about one paper, "And PPO?" asks the same of another."""
    found, named = _INSTEAD.fullmatch(text), names.mentioned(last.meant)
    if not found or len(named) != 1 or not (paper := names.find(found[1])):
        return None
    again = re.sub(re.escape(names.name(named[0])), lambda _: names.name(paper), last.meant, flags=re.IGNORECASE)
    return Resolved(again, [paper], [f"the question is “{again}”"])


def dangling(text: str, names: Names) -> re.Match[str] | None:
    """The word that points outside the question, if one does."""
    if found := _POINTED.search(text):
        before = text[: found.start()]
        plainly_a_paper = found[0].lower().endswith("paper") and not re.search(r"[,;?]| and ", before)
        if not names.mentioned(before) and (plainly_a_paper or _has_no_antecedent(before)):
            return found
    if not (found := _PRONOUN.search(text)):
        return None
    before, after = text[: found.start()], text[found.end() :]
    if found[0].lower() == "it" and _EMPTY_IT.match(after):
        return None
    if _AS_RIVAL.search(before) and found[0].lower() in ("it", "them"):
        return found if not terms_of(after) or re.match(r" (?:on|in|for|at)\b", after) else None
    if names.mentioned(before) or (found[0].lower() != "it" and names.mentioned(after) and " in " in after):
        return None
    return found if _has_no_antecedent(before) else None


def _has_no_antecedent(before: str) -> bool:
    return bool(_AS_SUBJECT.fullmatch(before) or _AS_OBJECT.fullmatch(before)) or set(terms_of(before)) <= _ASKING


def replaced(text: str, found: re.Match[str], name: str) -> str:
    return text[: found.start()] + name + "'s" * (found[0].lower() in ("its", "their")) + text[found.end() :]


def _has_own_list(text: str, found: re.Match[str]) -> bool:
    """As in "Of wood and steel, is the latter cheaper?", or "What was the first study?"."""
    before = text[: found.start()]
    return bool(re.search(r"\w (?:and|or|versus|vs) .*[,;:?.] ", before)) or (
        bool(found[2]) and bool(re.match(r" (?:half|part|stages?|[A-Z])", text[found.end() :]))
    )
