"""Whether a sentence speaks to what the question asks, rather than merely sharing its subject."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from ..text import STOPWORDS, stem, words
from .kin import KIN

# Words that shape a question without saying what it is about.
_FRAME = frozenset(
    stem(word)
    for word in """affect approach associated association best better cause change compare comparison current decrease
    effect effective enhance evidence factor get good help impact improve increase influence known know literature
    alleviate alter boost contribute lead mitigate promote relate relieve respond treat
    lower made main make method much new prevent raise recent reduce relationship research review role say strategy
    study technique use used way well work""".split()  # noqa: SIM905
)
_INTRODUCES_SETTING = frozenset(["in", "of", "for", "among", "with", "during", "at", "to"])
_LEADS = STOPWORDS - {"the", "a", "an"}
_AUXILIARIES = ("do", "does", "did", "can", "could", "will")
_ISE = re.compile(r"(\w{4,})i[sz](?:e[sd]?|ing|ations?|able|ability)")
_PLURAL = re.compile(r"\w{2,}[^sui]s|children|people|women|men")
_NEGATING = ("un", "in", "im", "ir")
_SHORTEST_NEGATED = 8
_FEWEST_USES_OF_A_TERM = 4


@lru_cache(maxsize=50_000)
def _root(word: str) -> str:
    """Joins what a stemmer parts (stable, stabilise) and parts what it joins (general, generalise)."""
    if verb := _ISE.fullmatch(word):
        return verb[1][:-2] + "l" if verb[1].endswith("bil") else verb[1] + "iz"
    return re.sub(r"bil$", "bl", stem(word))


def _roots(text: str) -> set[str]:
    found = words(text)
    negated = [word[2:] for word in found if word.startswith(_NEGATING) and len(word) >= _SHORTEST_NEGATED]
    return {_root(word) for word in found + negated}


def _phrases(question: str) -> list[tuple[str, set[str]]]:
    """The question's runs of topical words, each with the word that leads into it."""
    runs = [(topical, list(run)) for topical, run in groupby(words(question), key=_is_topical)]
    phrases: list[tuple[str, set[str]]] = []
    for at, (topical, run) in enumerate(runs):
        if not topical:
            continue
        lead = next((word for word in reversed(runs[at - 1][1]) if word in _LEADS), "") if at else ""
        following = runs[at + 1][1][0] if at + 1 < len(runs) else ""
        verb_follows = following in ("be", "have", "and", "or") or stem(following) in _FRAME
        if not phrases and lead in _AUXILIARIES and len(run) > 1 and not verb_follows:
            # In "How do honey bees find flowers?" one run holds the subject, up to its plural, the verb and its object.
            verb = next((n for n in range(1, len(run)) if _PLURAL.fullmatch(run[n - 1])), len(run) - 1)
            pieces = [(lead, run[:verb]), ("", run[verb : verb + 1]), ("in", run[verb + 1 :])]
            phrases += [(before, set(map(_root, piece))) for before, piece in pieces if piece]
        else:
            phrases.append((lead, set(map(_root, run))))
    return phrases


def _is_topical(word: str) -> bool:
    return len(word) > 1 and word not in STOPWORDS and stem(word) not in _FRAME


def _terms_of_art(asked: set[str], in_question: set[str], sentences: Sequence[str]) -> set[str]:
    """The question's words that this paper mostly uses in a compound of its own, as in "inhibition efficiency"."""
    before: dict[str, Counter[str]] = {root: Counter() for root in asked}
    for sentence in sentences:
        for first, second in pairwise(["the", *words(sentence)]):
            if _root(second) in asked:
                before[_root(second)][first] += 1
    return {
        root
        for root, counts in before.items()
        for word, uses in counts.most_common(1)
        if uses >= max(_FEWEST_USES_OF_A_TERM, counts.total() / 2) and _is_topical(word)
        if _root(word) not in in_question
    }


class Focus:
    """In "How does sleep affect memory in adolescents?" the subject is sleep and the focus is memory."""

    def __init__(
        self, question: str, paper_sentences: Sequence[str], acronyms: Mapping[str, str] | None = None
    ) -> None:
        phrases = _phrases(question)
        if len(phrases) > 1 and phrases[1][0] == "of":  # "the stability of slopes"
            phrases[:2] = [phrases[1], ("", phrases[0][1])]
        rest = phrases[1:] or phrases
        self._asked = [roots for lead, roots in rest if lead not in _INTRODUCES_SETTING] or [r for _, r in rest]
        self._counts = Counter(root for sentence in paper_sentences for root in _roots(sentence))
        self._size = len(paper_sentences)
        self._on_subject = any(self._counts[root] for _, roots in phrases[:1] for root in roots)
        self._subject = phrases[0][1] if phrases else set()
        self._acronyms = {short.casefold().removesuffix("s"): long for short, long in (acronyms or {}).items()}
        asked = {root for roots in self._asked for root in roots}
        spoken = " ".join(word for word in words(question) if _root(word) in asked)
        self._kin = [said for quality, said in KIN if quality.search(spoken)]
        self._terms = _terms_of_art(asked, _roots(question), paper_sentences)

    def is_met_by(self, text: str) -> bool:
        if not self._on_subject:
            return False
        present = _roots(text)
        if present & self._terms and not self._names_subject(text):
            present -= self._terms
        return any(said.search(text) for said in self._kin) or any(
            self._weight(roots & present) >= self._weight(roots) / 2 for roots in self._asked
        )

    def _names_subject(self, text: str) -> bool:
        spelt = " ".join(self._acronyms.get(word.removesuffix("s"), word) for word in words(text))
        return len(self._subject & _roots(spelt)) >= len(self._subject) / 2

    def is_theme_of(self, title: str, abstract: Sequence[str]) -> bool:
        return self.is_met_by(title) or sum(map(self.is_met_by, abstract)) >= max(2, len(abstract) / 3)

    def _weight(self, roots: set[str]) -> float:
        """A word that fills the paper says little about one sentence of it."""
        return sum(math.log(1 + (self._size + 1) / (self._counts[root] + 1)) for root in roots)
