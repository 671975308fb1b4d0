"""Whether a claim is whole sentences of its quote, after no more than the edits that keep their meaning."""

import re
from collections import Counter
from collections.abc import Iterator

from ..evidence.sentences import sentence_spans
from .edits import ADVERB, drop_lead_in, third_person, tidy_steps
from .marks import drop_doubtful_marks, drop_marks
from .models import Context
from .tokens import keys

Keys = tuple[str, ...]

_THE_WORK = frozenset(
    "method approach model algorithm system framework technique architecture agent scheme".split()  # noqa: SIM905
)
_LATER_MENTION = {"we": "they", "our": "their", "us": "them"}
_POINTS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|That|Those|Such|Both|The (?:former|latter|same))\b")
_CITED_AUTHORS = re.compile(r"\b(?:(?:van|von|de|der) ){0,2}[A-ZÀ-Þ][\w'’-]{1,30} et al\.?(?: \(\d{4}\))?")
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


def stand_in_authors(text: str, quote: str, context: Context | None) -> list[str]:
    """The names that may stand for "we". With no paper at hand, the claim's own "X et al." is taken at its word."""
    if context is None:
        named = [name for name in _CITED_AUTHORS.findall(text) if name.split(" et al")[0] not in quote][:1]
        return ["the authors", *named]
    dated = [f"{name} ({context.year})" for name in context.authors if context.year]
    return ["the authors", *context.authors, *dated]


def is_same(text: str, quote: str, context: Context | None) -> bool:
    authors = stand_in_authors(text, quote, context)
    forms = {text}
    # A claim may keep some of its quote's marks and drop others, but may bring none of its own.
    if _in_marks(text) <= _in_marks(quote):
        forms |= {drop_marks(text), drop_doubtful_marks(text)}
    return any(_Matcher(keys(form), authors, context or Context()).matches(quote) for form in forms)


def _in_marks(text: str) -> Counter[str]:
    return Counter(keys(text)) - Counter(keys(drop_doubtful_marks(text)))


def _variants(sentence: str) -> set[Keys]:
    forms = list(tidy_steps(sentence))
    with_marks = sentence
    for _ in range(_MOST_LEAD_INS):
        forms.append(with_marks := drop_lead_in(with_marks))
    return {keys(form) for kept in set(forms) for form in (kept, drop_doubtful_marks(kept))} - {()}


class _Matcher:
    def __init__(self, claim: Keys, authors: list[str], context: Context) -> None:
        self._claim = claim
        self._authors = [keys(name) for name in authors]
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
            for name in self._authors:
                yield 1, name
                if word == "our":
                    yield 1, (*name, "'s")
        if word == "we":
            yield from ((1, name) for name in [*self._methods, ("the", "paper"), ("the", "study")])
        if word in ("our", "the"):
            used = 3 if source[at + 1 : at + 2] == ("proposed",) else 2 if word == "our" else 0
            if used and _THE_WORK.intersection(source[at + used - 1 : at + used]):
                yield from ((used, name) for name in self._methods)
        for size in range(1, min(self._longest_short, len(source) - at) + 1):
            short = source[at : at + size]
            if long := self._long_forms.get(short):
                yield from ((size, written) for written in (long, long + short, short + long))


def _is_verb_of_we(source: Keys, at: int) -> bool:
    for word in reversed(source[max(at - _VERB_REACH, 0) : at]):
        if not re.fullmatch(ADVERB, word):
            return word == "we"
    return False
