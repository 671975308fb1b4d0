"""Names a group of papers by a phrase of their titles and abstracts that the other papers rarely use."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from ..questions.models import Understanding
from ..sources.models import Paper
from ..text import STOPWORDS, stem, stems, words

Key = tuple[str, ...]  # a phrase's stems

_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]")
_ACRONYM = re.compile(r"\b([A-Z]{2,3})s?\b")
_LONGEST_PHRASE = 3
_LONGEST_WORD = 30
_SUMMARY_CHARACTERS = 2500  # of an abstract, or of the opening text where there is none
_CANDIDATES = 60
_MENTIONS_IN_FULL = 6  # a paper that uses a phrase this often is about it
_PAPERS_SEARCHED = 40  # for a phrase, in the group and outside it
_LEAST_SUMMARIES = 0.3  # the shares of a group that have the phrase in title or abstract, are about it, and use it
_LEAST_COVER = 0.6
_LEAST_USE = 0.75
_LONE_WORD_TITLES = 0.25
_SMALL_GROUP = 4  # so few abstracts can share a phrase by chance
_MOST_OFFERS = 3
_LEAST_SCORE = 0.25

# Words of any paper in any field. They end a phrase as stop words do.
_FILLER = frozenset(
    """able achieve achieves additional al allow allows approach approaches article author authors average based best
    better called case cases certain common compared current demonstrate demonstrates different due effective et
    existing fig figure find finding findings first five found four general given good high higher however important
    improve improves including introduce introduces known large larger like low lower main make makes method methods
    much multiple namely need new novel number often outperform outperforms overall paper papers possible present
    presents previous problem problems propose proposes provide provides recent require requires research result
    results second set several show shown shows significant similar simple single small specific state-of-the-art
    still studies study table three two use uses using variety various way well wide work works""".split()  # noqa: SIM905
)
# Fine inside a phrase, and no name alone.
_VAGUE = frozenset(
    stem(word)
    for word in """accuracy algorithm analysis application change condition data dataset design development domain
    effect efficiency evaluation experiment factor framework function group increase information level model
    parameter performance point prediction process
    quality range rate score strategy system task technique term test time
    training type value year""".split()  # noqa: SIM905
)
_NO_NOUN = re.compile(r"(?:[^e]ed|[^p]ly|ous|ful|less|[^cg]ical|ible|[^t]able|est|-based|-free|-scale)$")
_BEFORE_NOUN = frozenset({"the", "a", "an", "of", "in", "for", "with", "on", "by", "from"})


class Namer:
    """Papers go by their place in `papers`; `bodies` are their full texts."""

    def __init__(self, papers: Sequence[Paper], bodies: Sequence[str], understanding: Understanding) -> None:
        self._asked = set(stems(" ".join([understanding.question, *understanding.keywords])))
        self._bodies = [f" {' '.join(map(stem, words(body)))} " for body in bodies]
        self._spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        self._stands_alone: Counter[Key] = Counter()
        self._titles = [self._read(paper.title) for paper in papers]
        self._title_lengths = [len(stems(paper.title)) for paper in papers]
        self._summaries = [
            title | self._read((paper.abstract or body)[:_SUMMARY_CHARACTERS])
            for paper, body, title in zip(papers, bodies, self._titles, strict=True)
        ]
        for acronym in _ACRONYM.findall(understanding.question):
            self._asked.update(self._spelt_out(acronym.casefold()))

    def name(self, group: Sequence[int], taken: Sequence[str], leftovers: bool = False) -> str | None:
        """None if no phrase is true of its members and sets them apart, which `leftovers` need do only a little."""
        least = _LEAST_SCORE / 3 if leftovers else _LEAST_SCORE
        fitting = (key for key, score in self._ranked(group, taken) if score >= least and self._is_true(key, group))
        return next(map(self._spelt, fitting), None)

    def offers(self, group: Sequence[int], taken: Sequence[str]) -> list[str]:
        """Further names for a person to judge, no two of them alike."""
        offered: list[Key] = []
        for key, score in self._ranked(group, taken):
            if score > 0 and not any(len(set(key) & set(other)) * 2 > len(key) for other in offered):
                offered.append(key)
        return [self._spelt(key) for key in offered[:_MOST_OFFERS]]

    def _is_true(self, key: Key, group: Sequence[int]) -> bool:
        """A title makes it a subject. Most members say it up front or, unless it is one's very title, all use it."""
        titled = [member for member in group if key in self._titles[member]]
        if sum(key in self._summaries[member] for member in group) > len(group) / 2:
            return bool(titled) or len(group) > _SMALL_GROUP
        if not titled or any(2 * len(key) >= self._title_lengths[member] for member in titled):
            return False
        return all(self._mentions(key, member) >= _MENTIONS_IN_FULL - 1 for member in _some(group))

    def _ranked(self, group: Sequence[int], taken: Sequence[str]) -> list[tuple[Key, float]]:
        used = [set(stems(name)) for name in taken]
        inside, outside = _some(group), _some(sorted(set(range(len(self._bodies))).difference(group)))
        scores = {
            key: self._score(key, inside, outside)
            for key in self._candidates(group)
            if not any(name <= set(key) or set(key) <= name for name in used)
        }
        return sorted(scores.items(), key=lambda pair: -pair[1])

    def _read(self, text: str) -> set[Key]:
        keys = set()
        for phrase, alone in _phrases(text):
            key = tuple(map(stem, words(phrase)))
            keys.add(key)
            self._spellings[key][phrase] += 1
            self._stands_alone[key] += alone
        return keys

    def _spelt_out(self, acronym: str) -> Key:
        """The commonest phrase with these initials: a question on "RL" is one on reinforcement learning."""
        fitting = [key for key in self._spellings if "".join(word[0] for word in key) == acronym]
        return max(fitting, key=lambda key: self._spellings[key].total(), default=())

    def _candidates(self, group: Sequence[int]) -> list[Key]:
        inside = Counter(key for member in group for key in self._summaries[member])
        everywhere = Counter(key for summary in self._summaries for key in summary & inside.keys())
        others = max(len(self._summaries) - len(group), 1)
        promise = {
            key: (count / len(group) - (everywhere[key] - count) / others) * self._form(key)
            + 0.1 * fmean(self._about(key, member) for member in group[:4])  # breaks the many ties of small groups
            for key, count in inside.items()
            if self._form(key) and count >= len(group) * _LEAST_SUMMARIES
        }
        return sorted(promise, key=lambda key: (-promise[key], key))[:_CANDIDATES]

    def _form(self, key: Key) -> float:
        """How well the phrase would do as a name, whichever papers use it."""
        if all(word in self._asked or word in _VAGUE for word in key) or not self._stands_alone[key]:
            return 0.0
        length = {1: 0.6, 2: 1.0}.get(len(key), 1.05)
        return length * (0.7 if self._asked.intersection(key) else 1.0)

    def _score(self, key: Key, inside: Sequence[int], outside: Sequence[int]) -> float:
        in_titles = fmean(key in self._titles[paper] for paper in inside)
        about = [self._about(key, paper) for paper in inside]
        if fmean(about) < _LEAST_COVER or fmean(map(bool, about)) <= _LEAST_USE:
            return 0.0
        if len(key) == 1 and in_titles < _LONE_WORD_TITLES:  # one word is a subject only if titles make it one
            return 0.0
        elsewhere = fmean([self._about(key, paper) for paper in outside] or [0])
        prominence = in_titles + 1.5 * fmean(key in self._summaries[paper] for paper in inside) ** 2
        return (fmean(about) - elsewhere) * self._form(key) * (0.4 + 0.6 * prominence)

    def _about(self, key: Key, paper: int) -> float:
        return min(1.0, self._mentions(key, paper) / _MENTIONS_IN_FULL + 0.5 * (key in self._summaries[paper]))

    def _mentions(self, key: Key, paper: int) -> int:
        return self._bodies[paper].count(f" {' '.join(key)} ")

    def _spelt(self, key: Key) -> str:
        """As running text spells it, since titles are often in capitals."""
        seen = self._spellings[key]
        phrase = min(seen, key=lambda phrase: (sum(map(str.isupper, phrase)), -seen[phrase], phrase))
        if len(key) == 1 and f"{phrase}s" in seen:
            phrase += "s"
        first = phrase.split()[0]
        return phrase[0].upper() + phrase[1:] if first.islower() else phrase


def _some(papers: Sequence[int]) -> Sequence[int]:
    return papers[:: 1 + len(papers) // _PAPERS_SEARCHED]


def _phrases(text: str) -> Iterator[tuple[str, bool]]:
    """Every short run of content words, and whether it stands there as a whole noun phrase."""
    tokens = ["of", *_TOKEN.findall(text), "."]
    content = [_is_content(token) for token in tokens]
    for start in range(1, len(tokens)):
        for end in range(start + 1, start + _LONGEST_PHRASE + 1):
            if not content[end - 1]:
                break
            if not _NO_NOUN.search(tokens[end - 1].casefold()):
                opens = end - start > 1 or tokens[start - 1].casefold() in _BEFORE_NOUN
                closes = not content[end] or tokens[end].endswith("ed")
                yield " ".join(tokens[start:end]), opens and closes


def _is_content(token: str) -> bool:
    word = token.casefold()
    return 1 < len(word) <= _LONGEST_WORD and word[0].isalpha() and word not in STOPWORDS and word not in _FILLER
