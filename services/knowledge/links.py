"""How much one of a run's papers leans on another, judged by the sentences in which it cites or names it."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from ..claims import cues, fitness
from ..claims.citing import Catalogue, Marks, count_marks
from ..claims.naming import NAME
from ..evidence.sentences import Sentence
from ..text import squeezed
from ..writing.citations import family_name
from .corpus import Corpus

_WHOLE_NAME = re.compile(rf"(?<![\w-]){NAME}(?![\w-])")
_TAKES_OVER = cues.cue(
    r"\b(?:we (?:\w+ )?(?:use[d]?|appl(?:y|ied)|borrow\w*|modif(?:y|ied)|follow\w*|draw|drew|start\w*)"
    r"|following|as (?:in|described|proposed)|(?:variant|version|modification)s? (?:of|to)|similar to|insights? from)\b"
)
_SETTINGS = cues.cue(r"\b(?:hyper-?)?parameters\b|\b(?:of|to|with) \d|\bin (?:table|fig)")
_LIST = 3  # works cited in one sentence
_PLACE = {"abstract": 2.0, "related_work": 0.5, "results": 0.4, "appendix": 0.2}
_FULL_LENGTH = 120  # sentences; in a shorter paper, one sentence counts for more
_ENOUGH = 2.5
_MANY = 5  # sentences, which are enough wherever they stand


@dataclass(frozen=True)
class Link:
    paper: str
    cited: str
    sentences: list[Sentence]  # the most telling first
    weight: float  # 1 is just enough for a prerequisite
    by_name: bool  # it names the method, and cites another work by its author

    @property
    def telling(self) -> float:
        """How well its best sentence shows what is taken over."""
        return _telling(self.sentences[0]) if self.sentences else -math.inf


def builds_on(text: str) -> bool:
    return bool(cues.OWN_VOICE.search(text) and (cues.BUILDS_ON.search(text) or _TAKES_OVER.search(text)))


def links_from(corpus: Corpus, catalogue: Catalogue, paper: str) -> list[Link]:
    document, sentences = corpus.document(paper), corpus.sentences(paper)
    marks = Marks(corpus.papers[paper], document, catalogue)
    cited = {*marks.cited, *corpus.cited_by(paper)}
    listed = squeezed(" ".join(document.references))
    owners = {
        name: other
        for other, name in corpus.names.items()
        if name != corpus.names.get(paper) and (other in cited or _cites_its_author(corpus, paper, other, listed))
    }
    taken = {name.casefold(): name for name in corpus.names.values()}
    found: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        named = {_owner(name, owners, taken) for name in _WHOLE_NAME.finditer(sentence.text)} if owners else set()
        for other in {other for other, _ in marks.found_in(sentence.text)} | named:
            if other:
                found[other].append(sentence)
    enough = _ENOUGH * min(1, max(len(sentences), 1) / _FULL_LENGTH)
    links = []
    for other in sorted({*cited, *found}):
        # Where no mark can be found (an abstract, raised numbers), the reference is all there is to go by.
        weight = sum(map(_weight, found[other])) / enough if found[other] else 1.0
        if "benchmark" in corpus.papers[other].title.casefold():
            weight /= 2  # each score on it is a mention
        if sum(it.part != "appendix" for it in found[other]) >= _MANY:
            weight = max(weight, 1)
        best = sorted(found[other], key=lambda it: -_telling(it))
        links.append(Link(paper, other, best, weight, by_name=other not in cited))
    return links


def _cites_its_author(corpus: Corpus, paper: str, other: str, references: str) -> bool:
    """A method is often cited by another version of its paper, with another title."""
    authors = corpus.papers[other].authors
    return bool(authors) and corpus.date(other) < corpus.date(paper) and squeezed(family_name(authors[0])) in references


def _owner(name: re.Match[str], owners: dict[str, str], taken: dict[str, str]) -> str | None:
    """Neither "Double DQN" nor "double DQN" is DQN, but a sentence may open with "Unlike DQN"."""
    before = name.string[max(name.start() - 20, 0) : name.start()].split()[-1:]
    if whole := taken.get(" ".join([*before, name[0]]).casefold()) or taken.get(name[0].casefold()):
        return owners.get(whole)
    return owners.get(name[0].split()[-1]) if name.start() == 0 else None


def _weight(sentence: Sentence) -> float:
    if count_marks(sentence.text) >= _LIST:
        return 0.2
    if builds_on(sentence.text) and sentence.part == "related_work":
        return _ENOUGH
    engages = builds_on(sentence.text) or bool(cues.WEIGHS_UP.search(sentence.text))
    return _PLACE.get(sentence.part, 1.0) * (_ENOUGH if engages else 1)


def _telling(sentence: Sentence) -> float:
    text = sentence.text
    return (
        2 * builds_on(text)
        + 1.5 * bool(cues.BUILDS_ON.search(text) or cues.WEIGHS_UP.search(text))
        + bool(cues.OWN_VOICE.search(text))
        + bool(cues.FAULTS.search(text))
        + {"abstract": 2.5, "introduction": 1.5, "results": -2, "appendix": -3}.get(sentence.part, 0)
        - 2 * (count_marks(text) >= _LIST)
        - fitness.points_back(text)
        - 2 * bool(_SETTINGS.search(text))
        - 5 * (not fitness.is_statement(text))
        - max(0, len(text.split()) - 40) / 20
    )
