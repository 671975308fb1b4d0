"""The ways in which a reworded claim can disagree with its quote. Each fails the claim for good."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..text import STOPWORDS, stem
from . import lexicon
from .models import Check, Context
from .tokens import Token, tokenize

_SAME_SUBJECT = 0.5  # the share of a claim's content that its quote must hold before it can refute the claim
_CLOSE_COPY = 0.8  # the share of a claim's tokens that stand in the quote, in order
_FEW_WORDS = 3
_SCOPE = 3  # content words that a negation, hedge or condition is taken to govern
_SHORTEST_NEGATED = 5  # letters: "unsafe" negates, "input" does not


class Statement:
    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        self.words = [token.text.casefold() for token in self.tokens]
        self.stems = [stem(word) for word in self.words]
        self.content = {self.stems[at] for at in range(len(self.words)) if self._is_content(at)}

    def places(self, words: frozenset[str]) -> list[int]:
        """Where these words stand, but not as a name ("May", "NO") or in the idiom "not only"."""
        return [
            at
            for at, word in enumerate(self.words)
            if word in words
            and not self.tokens[at].is_name
            and ["not", "only"] not in (self.words[at : at + 2], self.words[max(at - 1, 0) : at + 1])
        ]

    def governed(self, place: int) -> list[str]:
        stems: list[str] = []
        for at in range(place + 1, len(self.words)):
            if len(stems) == _SCOPE or self.tokens[at].opens:
                break
            if self._is_content(at):
                stems.append(self.stems[at])
        return stems

    def phrase(self, start: int, end: int) -> str:
        return "“" + " ".join(token.text for token in self.tokens[start : min(end, start + 8)]) + "”"

    def quantities(self) -> Iterator["Quantity"]:
        for at, token in enumerate(self.tokens):
            value = _value(token)
            if value is None:
                continue
            after = [following.text for following in self.tokens[at + 1 : at + 3]]
            unit = lexicon.UNITS.get("".join(after)) or lexicon.UNITS.get("".join(after[:1]))
            before = self.words[max(at - 2, 0) : at]
            bound = lexicon.BOUNDS.get(" ".join(before)) or lexicon.BOUNDS.get("".join(before[-1:]))
            yield Quantity(token.text, value, unit, bound)

    def _is_content(self, at: int) -> bool:
        return self.words[at] not in STOPWORDS and self.words[at][-1].isalnum()


@dataclass(frozen=True)
class Quantity:
    text: str
    value: str
    unit: str | None
    bound: str | None


class Comparison:
    def __init__(self, text: str, quote: str, given_names: list[str], context: Context) -> None:
        self._claim, self._quote = Statement(text), Statement(quote)
        self._context = context
        self._given = Statement(" ".join(given_names))
        shared = len(self._claim.content & self._quote.content)
        self._same_subject = shared >= _SAME_SUBJECT * len(self._claim.content)
        self._changes = _changes(self._quote.stems, self._claim.stems)

    def faults(self) -> Iterator[Check]:
        for reason in (*self._clashing_numbers(), *self._negation(), *self._direction(), *self._exchanges()):
            yield Check(verdict="refuted" if self._same_subject else "not_enough_info", reason=reason)
        for reason in (*self._unbacked_numbers(), *self._names(), *self._hedging(), *self._conditions()):
            yield Check(verdict="not_enough_info", reason=reason)

    def unbacked_terms(self) -> Iterator[str]:
        """The numbers and names that the quote does not bear out, however freely the claim is worded."""
        yield from (*self._clashing_numbers(), *self._unbacked_numbers(), *self._names())

    def changes_of_sense(self) -> Iterator[str]:
        """Likewise for negations, swaps and hedges. Whether a summary may leave out a condition is for a judge."""
        yield from (*self._negation(), *self._exchanges(), *self._hedging())

    def _clashing_numbers(self) -> Iterator[str]:
        quoted, claimed = list(self._quote.quantities()), list(self._claim.quantities())
        values = {mine.value for mine in claimed}
        unused_units = {theirs.unit for theirs in quoted if theirs.unit and theirs.value not in values}
        for mine in claimed:
            same = [theirs for theirs in quoted if theirs.value == mine.value]
            if not same:
                if any(theirs.value.lstrip("-") == mine.value.lstrip("-") for theirs in quoted):
                    yield f"the sign of {mine.text} differs from the quote's"
                elif mine.unit in unused_units and not mine.bound and self._changes:
                    yield f"the quote does not have the number {mine.text}"
            elif mine.unit and all(theirs.unit not in (None, mine.unit) for theirs in same):
                yield f"the quote has {mine.text} {same[0].unit}, not {mine.text} {mine.unit}"
            elif mine.bound and all(theirs.bound not in (None, mine.bound) for theirs in same):
                yield f"the quote has {same[0].bound} {mine.text}"

    def _unbacked_numbers(self) -> Iterator[str]:
        quoted = list(self._quote.quantities())
        for mine in self._claim.quantities():
            same = [theirs for theirs in quoted if theirs.value == mine.value]
            if same and not mine.bound and all(theirs.bound for theirs in same):
                yield f"the quote has {same[0].bound} {mine.text}"
            elif not same and mine.text.casefold() not in ("one", *self._given.words):  # "one" is often no count
                yield f"the quote does not have the number {mine.text}"

    def _negation(self) -> Iterator[str]:
        claim, quote = self._claim, self._quote
        for one, other, wording in ((claim, quote, "adds"), (quote, claim, "drops")):
            if not other.places(lexicon.NEGATIONS | lexicon.IMPLIED_NEGATIONS):
                for at in one.places(lexicon.NEGATIONS):
                    negated = one.governed(at)[:2]
                    if negated and other.content.issuperset(negated):
                        yield f"it {wording} the negation in {one.phrase(at, at + 4)}"
            for word in one.words:
                for prefix in lexicon.NEGATING_PREFIXES:
                    plain = word.removeprefix(prefix)
                    flipped = len(plain) >= _SHORTEST_NEGATED and plain not in one.words and word not in other.words
                    if flipped and plain in other.words and not other.places(lexicon.NEGATIONS):
                        yield f"it {wording} the negation in “{word}”"
        negating = lexicon.NEGATIONS | lexicon.IMPLIED_NEGATIONS
        theirs, mine = set(quote.places(negating)), set(claim.places(negating))
        for old, new in self._changes:
            if not old and claim.words[new.start : new.stop] == ["not"]:  # even before "only"
                mine.add(new.start)
            if not new and quote.words[old.start : old.stop] == ["not"] and len(self._changes) == 1:
                theirs.add(old.start)
            if len(old) <= 2 and len(new) <= 2 and len(theirs.intersection(old)) != len(mine.intersection(new)):
                one, at = (quote, old.start) if theirs.intersection(old) else (claim, new.start)
                yield f"it differs from the quote in the negation {one.phrase(at, at + 4)}"

    def _direction(self) -> Iterator[str]:
        quoted = {lexicon.DIRECTIONS.get(word): at for at, word in enumerate(self._quote.stems)}
        claimed = {lexicon.DIRECTIONS.get(word): at for at, word in enumerate(self._claim.stems)}
        for direction, at in claimed.items():
            if direction and direction not in quoted and _opposite(direction) in quoted.keys() - claimed.keys():
                theirs = self._quote.words[quoted[_opposite(direction)]]
                yield f"it says “{self._claim.words[at]}” where the quote says “{theirs}”"

    def _exchanges(self) -> Iterator[str]:
        """One number, name or direction in the place of another, though the quote may hold both."""
        for old, new in self._changes:
            if len(old) == len(new) <= 2:
                for at_old, at_new in zip(old, new, strict=True):
                    theirs, mine = self._quote.tokens[at_old], self._claim.tokens[at_new]
                    direction = lexicon.DIRECTIONS.get(self._quote.stems[at_old])
                    if (
                        (_value(theirs) and _value(mine) and _value(theirs) != _value(mine))
                        or (theirs.is_name and mine.is_name and self._claim.stems[at_new] in self._quote.stems)
                        or (direction and lexicon.DIRECTIONS.get(self._claim.stems[at_new]) == _opposite(direction))
                    ):
                        yield f"it says “{mine.text}” where the quote says “{theirs.text}”"

    def _names(self) -> Iterator[str]:
        known = {*self._quote.stems, *self._given.stems, *Statement(self._context.title).stems}
        for short, long in self._context.acronyms.items():
            forms = set(Statement(short).stems), set(Statement(long).stems)
            if any(form.issubset(self._quote.stems) for form in forms):
                known.update(*forms)
        known_words = {word.removesuffix("s") for word in self._quote.words}  # "LLMs" has no stem
        for token, word, word_stem in zip(self._claim.tokens, self._claim.words, self._claim.stems, strict=True):
            if token.is_name and word_stem not in known and word.removesuffix("s") not in known_words:
                yield f"the quote does not name “{token.text}”"
        for old, new in self._changes:
            if len(old) == len(new) == 1 and self._quote.tokens[old.start].is_name:
                mine = self._claim.tokens[new.start]
                if mine.is_name or (mine.opens and self._claim.stems[new.start] in self._claim.content - known):
                    yield f"it says “{mine.text}” where the quote says “{self._quote.tokens[old.start].text}”"

    def _hedging(self) -> Iterator[str]:
        claim, quote = self._claim, self._quote
        if not claim.places(lexicon.HEDGES):
            for at in quote.places(lexicon.HEDGES):
                if _mostly_in(quote.governed(at), claim):
                    yield f"it drops the hedge “{quote.words[at]}”"
        elif self._changes and not quote.places(lexicon.QUALIFIERS):  # a freer wording is for the judge
            yield f"it adds the hedge “{claim.words[claim.places(lexicon.HEDGES)[0]]}”"
        for old, new in self._changes:
            if (
                not new
                and len(old) <= 2
                and (dropped := lexicon.QUALIFIERS.intersection(quote.words[old.start : old.stop]))
            ):
                yield f"it drops the qualifier “{min(dropped)}”"

    def _conditions(self) -> Iterator[str]:
        claim, quote = self._claim, self._quote
        for at in quote.places(lexicon.CONDITIONS):
            condition = quote.governed(at)
            if condition and claim.content.isdisjoint(condition) and quote.words[at] not in claim.words:
                yield f"it drops the condition {quote.phrase(at, at + 6)}"
        for old, new in self._changes:
            if not new and quote.words[old.start] in lexicon.CONDITIONS | lexicon.PREPOSITIONS:
                lost = quote.content.intersection(quote.stems[old.start : old.stop]) - claim.content
                if lost:
                    yield f"it drops the condition {quote.phrase(old.start, old.stop)}"
        if not any(new for _, new in self._changes):  # the claim only cuts, so what it cut is said nowhere else
            for old, _ in self._changes:
                if (lexicon.CONDITIONS | lexicon.PREPOSITIONS).intersection(quote.words[old.start : old.stop]):
                    yield f"it drops the condition {quote.phrase(old.start, old.stop)}"


def is_near_copy(claim: str, quote: str) -> bool:
    """The claim is the quote's words in the quote's order, but for cuts and a few words."""
    mine, theirs = Statement(claim).stems, Statement(quote).stems
    copied = sum(block.size for block in SequenceMatcher(None, theirs, mine, autojunk=False).get_matching_blocks())
    return len(mine) - copied <= min(_FEW_WORDS, (1 - _CLOSE_COPY) * len(mine))


def _changes(quote: list[str], claim: list[str]) -> list[tuple[range, range]]:
    """What became what. That means something only where the claim follows the quote's wording."""
    if len(quote) == len(claim):
        places = [range(at, at + 1) for at in range(len(quote)) if quote[at] != claim[at]]
        if len(places) == 1 or (len(places) == 2 and sorted(quote) == sorted(claim)):  # one changed, or two swapped
            return [(place, place) for place in places]
    changes = SequenceMatcher(None, quote, claim, autojunk=False).get_opcodes()
    copied = sum(end - start for kind, start, end, _, _ in changes if kind == "equal")
    if copied < _CLOSE_COPY * len(claim) - 1:
        return []
    return [(range(a, b), range(c, d)) for kind, a, b, c, d in changes if kind != "equal"]


def _value(token: Token) -> str | None:
    if token.in_name:
        return None
    if not token.is_number:
        return lexicon.NUMBER_WORDS.get(token.key)
    return token.key.lstrip("+")


def _opposite(direction: tuple[int, int]) -> tuple[int, int]:
    return direction[0], 1 - direction[1]


def _mostly_in(stems: list[str], statement: Statement) -> bool:
    return bool(stems) and 2 * len(statement.content.intersection(stems)) >= len(stems)
