"""A topic as concepts that a paper must mention, each with its wordings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..text import stems
from .topic import keywords_of, terms_of
from .variants import acronyms_of, other_spelling

Groups = list[list[str]]

_COMPARED = re.compile(
    r"\b(?:vs\.?|versus|compared? (?:to|with)|(?:(?:more|less) \w+|\w+er|worse|rather) than|as \w+ as"
    r"|(?:superior|inferior) to|outperforms?)\s",
    re.IGNORECASE,
)
_PAIRED = re.compile(r"\b(?:compare|comparing|comparison (?:of|between)|differences? between) .+? (and|with|to) ", re.I)


def concepts_of(keywords: list[str], topic: str) -> Groups:
    """A word a concept, but for the long form of an acronym, and for words that "or" joins."""
    acronyms, groups = acronyms_of(topic), list[list[str]]()
    for previous, phrase in pairwise(["", *keywords]):
        found = list(_wordings(phrase.split(), acronyms))
        if groups and " " not in previous and re.search(rf"{re.escape(previous)},? or {re.escape(phrase)}", topic):
            groups[-1] += found.pop(0)
        groups += found
    seen: set[tuple[str, ...]] = set()
    distinct = []
    for group in groups:
        keys = {tuple(stems(wording)) or (wording,) for wording in group}
        if not keys & seen:
            distinct.append(list(dict.fromkeys([*group, *map(other_spelling, group)])))
        seen |= keys
    return distinct


def _wordings(words: list[str], acronyms: dict[str, str]) -> Iterator[list[str]]:
    while words:
        size, group = 1, [words[0]]
        if long := acronyms.get(words[0]) or acronyms.get(words[0].removesuffix("s")):
            group.append(long)
        for short, long in acronyms.items():
            count = len(long.split())
            if count > 1 and stems(long) in (stems(text := " ".join(words[:count])), stems(other_spelling(text))):
                size, group = count, [text, short]
        yield group
        words = words[size:]


def sides_of(topic: str) -> list[list[str]]:
    """For a comparison, the key words without the second thing compared, and then without the first."""
    found = _COMPARED.search(topic)
    paired = None if found else _PAIRED.search(topic)
    if not (span := found.span() if found else paired and paired.span(1)):
        return []
    before, after = keywords_of(topic[: span[0]]), keywords_of(topic[span[1] :])
    shared = [*before[:-1], *after[1:]]
    return [[side, *shared] for side in (before[-1], after[0])] if before and after and terms_of(shared) else []
