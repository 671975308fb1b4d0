"""Whether a claim is whole sentences of its quote, after no more than the edits that keep their meaning."""

import re
from collections import Counter
from collections.abc import Iterator

from ..evidence.sentences import sentence_spans
from .edits import ADVERB, VERBS, drop_any_lead_in, drop_inner_lead_ins, third_person, tidy_steps
from .marks import drop_doubtful_marks, drop_marks
from .models import Context
from .naming import THE_WORK
from .tokens import keys

Keys = tuple[str, ...]

_LATER_MENTION = {"we": "they", "our": "their", "us": "them", "ours": "theirs", "ourselves": "themselves"}
_THE_PAPER = [(article, noun) for article in ("the", "this") for noun in ("paper", "study", "work", "article")]
_OWN = frozenset(["proposed", "new", "novel", "own"])
_POINTS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|That|Those|Such|Both|The (?:former|latter|same))\b")
_MOST_LEAD_INS = 4
_VERB_REACH = 3  # "we also empirically show"


def sentences_of(text: str) -> list[str]:
    sentences: list[str] = []
    for start, end in sentence_spans(text):
        if sentences and not re.search(r"[.!?]", sentences[-1][-40:]):  # an overlong sentence comes in pieces
            sentences[-1] += f" {text[start:end]}"
        else:
            sentences.append(text[start:end])
    return sentences


def stand_in_authors(context: Context) -> list[str]:
    dated = [f"{name} ({context.year})" for name in context.authors if context.year]
    return ["the authors", "the author", "the researchers", *context.authors, *dated]


def is_same(text: str, quote: str, context: Context) -> bool:
    forms = {text}
    # A claim may keep some of its quote's marks and drop others, but may bring none of its own.
    if _in_marks(text) <= _in_marks(quote):
        forms |= {drop_marks(text), drop_doubtful_marks(text)}
    return any(_Matcher(keys(form), context).matches(quote) for form in forms)


def _in_marks(text: str) -> Counter[str]:
    return Counter(keys(text)) - Counter(keys(drop_doubtful_marks(text)))


def _variants(sentence: str) -> set[Keys]:
    forms = list(tidy_steps(sentence))
    with_marks = sentence
    for _ in range(_MOST_LEAD_INS):
        forms.append(with_marks := drop_any_lead_in(with_marks))
    forms += [drop_inner_lead_ins(form) for form in forms]
    return {keys(form) for kept in set(forms) for form in (kept, drop_doubtful_marks(kept))} - {()}


class _Matcher:
    def __init__(self, claim: Keys, context: Context) -> None:
        self._claim = claim
        self._authors = [keys(name) for name in stand_in_authors(context)]
        self._methods = [keys(name) for name in context.methods]
        self._long_forms = {keys(short): keys(long) for short, long in context.acronyms.items()}
        self._methods += [self._long_forms[name] + name for name in self._methods if name in self._long_forms]
        self._longest_short = max(map(len, self._long_forms), default=0)

    def matches(self, quote: str) -> bool:
        """Sentences may be left out, unless the next one that is kept points back to them."""
        reached: set[int] = set()  # how much of the claim the sentences so far can account for
        just_reached: set[int] = set()
        for sentence in sentences_of(quote):
            starts = {0} | (just_reached if _POINTS_BACK.match(sentence) else reached)
            just_reached = {end for variant in _variants(sentence) for end in self._ends(variant, starts)}
            reached |= just_reached
        return len(self._claim) in reached

    def _ends(self, source: Keys, starts: set[int]) -> set[int]:
        reached: list[set[int]] = [set(starts), *(set() for _ in source)]
        for at in range(len(source)):
            if reached[at]:
                for used, written in self._ways_to_write(source, at):
                    reached[at + used] |= {
                        start + len(written)
                        for start in reached[at]
                        if self._claim[start : start + len(written)] == written
                    }
        return reached[-1]

    def _ways_to_write(self, source: Keys, at: int) -> Iterator[tuple[int, Keys]]:
        """How many of the quote's tokens are used up, and what the claim may have for them."""
        word = source[at]
        yield 1, (word,)
        if word in ("a", "an"):  # it follows an acronym that is spelt out
            yield from ((1, ("a",)), (1, ("an",)))
        if _is_verb_of_we(source, at):
            yield 1, (third_person(word),)
        if word in _LATER_MENTION:
            yield 1, (_LATER_MENTION[word],)
            for name in [*self._authors, *self._methods, *_THE_PAPER]:
                yield 1, name
                if word in ("our", "ours"):
                    yield 1, (*name, "'s")
        if word == "our":
            yield from ((1, written) for written in [("the",), ("the", "proposed")])
            yield from ((1, ("the", *name)) for name in self._methods)
            if any(source[at + 1 : at + 1 + len(name)] == name for name in self._methods):
                yield 1, ()
        if used := _own_work(source[at : at + 3]):
            for name in self._methods:
                yield from ((used, written) for written in (name, ("the", *name)))
                if source[at + used : at + used + len(name)] == name:  # "our method, DripNet,"
                    yield used + len(name), name
        for size in range(1, min(self._longest_short, len(source) - at) + 1):
            short = source[at : at + size]
            if long := self._long_forms.get(short):
                yield from ((size, written) for written in (long, long + short, short + long))


def _own_work(opening: Keys) -> int:
    """The length of "our method" or "the proposed method", if that is how the tokens open."""
    described = opening[:2] == ("the", "proposed") or (opening[0] == "our" and _OWN.intersection(opening[1:2]))
    if described and THE_WORK.intersection(opening[2:]):
        return 3
    return 2 if opening[0] == "our" and THE_WORK.intersection(opening[1:2]) else 0


def _is_verb_of_we(source: Keys, at: int) -> bool:
    if at and source[at] in VERBS and "we" in source[:at] and source[at - 1] in ("and", "but", "then"):
        return True
    for word in reversed(source[max(at - _VERB_REACH, 0) : at]):
        if not re.fullmatch(ADVERB, word):
            return word == "we"
    return False
