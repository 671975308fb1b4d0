"""The first queries for a topic, and further ones when they find too little."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..text import STOPWORDS, stem, stems, words
from .concepts import Groups, concepts_of, sides_of
from .models import Query, Understanding
from .topic import terms_of

_MOST_TERMS = 6  # every term must match, so more of them find nothing
_QUERIES_PER_ROUND = 3
_KEPT_PER_ROUND = 2 / 3
_LEARNT_PHRASES = 3
_FEW_TERMS, _MOST_PHRASES = 3, 3
_LONGEST_PHRASE = 3  # words
# Words for which papers have many others.
_GENERIC = frozenset(
    stems("algorithm benefit boost decrease effective efficient enhance factor increase lower outcome perform prevent")
    + stems("raise reduce reliable risk strategy system treat efficacy safety")
)
# What kind of review the user is writing, which its papers are not.
_GENRE = re.compile(r"(?:(?:systematic|scoping|narrative|tertiary|umbrella|rapid|meta-analysis|review)\b ?)+", re.I)


def _core_terms(keywords: list[str]) -> list[str]:
    return [group[0] for group in _telling([[term] for term in terms_of(_without_genre(keywords))], _MOST_TERMS)]


def _without_genre(keywords: list[str]) -> list[str]:
    return [phrase for phrase in keywords if not _GENRE.fullmatch(phrase)] or keywords


def _telling(concepts: Groups, most: int) -> Groups:
    """At most that many, in their order. Vague ones go first, then those in the middle of a long list."""
    kept = [group for group in concepts if len(concepts) <= most or stem(group[0]) not in _GENERIC] or concepts
    return kept if len(kept) <= most else [*kept[: most - 1], kept[-1]]


def _by_any_word(keywords: list[str], topic: str) -> Groups:
    """Some word of each phrase. The source's ranking puts the papers with most of them first."""
    if len(concepts_of(keywords, topic)) <= _FEW_TERMS:
        return []
    phrases = [[it for it in concepts_of([phrase], topic) if stem(it[0]) not in _GENERIC] for phrase in keywords]
    phrases = [phrase for phrase in phrases if phrase][:_MOST_PHRASES]
    if len(phrases) == 1:
        half = (len(phrases[0]) + 1) // 2
        phrases = [phrases[0][:half], phrases[0][half:]]
    return [[wording for group in phrase for wording in group] for phrase in phrases if phrase]


def first_queries(keywords: list[str], topic: str) -> list[Query]:
    """Every concept; then each side of a comparison, or else a query by the subject and a wide one."""
    sides, keywords = sides_of(topic), _without_genre(keywords)
    # The words that compare ("safer than") are in neither side.
    every = _telling(concepts_of([sides[0][0], *sides[1]] if sides else keywords, topic), _MOST_TERMS)
    options = [every, *(_telling(concepts_of(side, topic), _MOST_TERMS) for side in sides)]
    if not sides:
        options += [_by_subject(keywords, topic), _by_any_word(keywords, topic)]
    distinct = [groups for place, groups in enumerate(options) if groups and groups not in options[:place]]
    return [Query(groups=groups) for groups in distinct]


def _by_subject(keywords: list[str], topic: str) -> Groups:
    """Stricter on the subject's wording and laxer on the rest, so it finds other papers than the first query."""
    concepts = concepts_of(keywords, topic)
    subject = concepts_of(keywords[:1], topic)[:2]
    if len(concepts) < 3:
        return []
    if len(subject) == 2:
        phrases = [f"{one} {other}" for one in subject[0] for other in subject[1]]
        concepts = [[phrase for phrase in phrases if len(phrase.split()) <= _LONGEST_PHRASE] or phrases, *concepts[2:]]
    telling = [group for group in concepts if stem(group[0]) not in _GENERIC]
    return (telling if 1 < len(telling) < len(concepts) else concepts[: max(len(concepts) - 1, 2)])[: _MOST_TERMS - 2]


def _unsent(options: Iterator[Groups], understanding: Understanding, round: int) -> list[Query]:
    sent = [query.groups for query in understanding.queries]
    fresh: list[Groups] = []
    for groups in options:
        if groups not in sent and groups not in fresh:
            fresh.append(groups)
    return [Query(groups=groups, round=round) for groups in fresh[:_QUERIES_PER_ROUND]]


def wider_queries(understanding: Understanding, round: int) -> list[Query]:
    """Ask for fewer of the words with each round. A question names its subject early, so later words go first."""
    terms = _core_terms(understanding.keywords)
    size = min(max(math.ceil(len(terms) * _KEPT_PER_ROUND ** (round - 1)), 2), len(terms) - 1)
    subsets = itertools.combinations(terms, size) if size > 0 else ()
    return _unsent(([[term] for term in subset] for subset in subsets), understanding, round)


def learnt_queries(
    understanding: Understanding, relevant: Sequence[str], others: Sequence[str], round: int
) -> list[Query]:
    """Search in the words of the relevant papers, which need not be the user's."""
    terms = _core_terms(understanding.keywords)
    if not terms or not relevant:
        return []

    def options() -> Iterator[Groups]:
        spelt_out = [[term, *_long_forms(term, relevant)] for term in terms]
        yield spelt_out
        if phrases := _telling_phrases(relevant, others, set(stems(" ".join(terms)))):
            vocabularies = [set(stems(text)) for text in relevant]
            anchor = max(spelt_out, key=lambda group: sum(stem(group[0]) in known for known in vocabularies))
            yield [anchor, phrases]

    return _unsent(options(), understanding, round)


def _long_forms(term: str, texts: Sequence[str]) -> list[str]:
    """'reinforcement learning' for 'RL', if a paper defines it so."""
    if not (term.isupper() and term.isalpha() and len(term) > 1):
        return []
    initials = r"[ -]".join(rf"{letter}\w+" for letter in term)
    found = re.search(rf"\b({initials}) \({term}s?\)", " ".join(texts), re.IGNORECASE)
    return [found[1].casefold()] if found else []


def _phrases_in(text: str) -> set[str]:
    pairs = (pair for clause in re.split(r"[.,;:()]", text) for pair in itertools.pairwise(words(clause)))
    return {" ".join(pair) for pair in pairs if all(w.isalpha() and len(w) > 2 and w not in STOPWORDS for w in pair)}


def _telling_phrases(relevant: Sequence[str], others: Sequence[str], asked: set[str]) -> list[str]:
    inside = Counter(phrase for text in relevant for phrase in _phrases_in(text))
    outside = Counter(phrase for text in others for phrase in _phrases_in(text))
    lead = {
        phrase: count / len(relevant) - outside[phrase] / max(len(others), 1)
        for phrase, count in inside.items()
        if count > 1 and not set(stems(phrase)) <= asked
    }
    return sorted((p for p in lead if lead[p] > 0), key=lambda phrase: (-lead[phrase], phrase))[:_LEARNT_PHRASES]
