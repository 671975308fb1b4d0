"""How much to quote: the fact often stands in the sentence beside the one that matches the question."""

import re
from collections.abc import Mapping

from ..evidence.asked import Asked
from ..evidence.priors import is_signpost, lacks_number
from ..evidence.sentences import Sentence

_LONGEST_QUOTE = 110  # words, beyond which no neighbour is added
_POINTS_BACK = re.compile(
    r"(?:This|These|That|Those|Such|It|Its|They|Their|Thus|Hence|Therefore|However|Instead|Specifically|In contrast"
    r"|In particular|As a result|First|Firstly)\b(?! (?:paper|study|work|section|article)\b)"
)


def with_neighbours(asked: Asked, sentence: Sentence, paper: Mapping[int, Sentence], is_best: bool) -> list[Sentence]:
    """The sentence with the one that it leans on, and the one that completes it. `paper` has them by number."""
    run = [sentence]
    before, after = paper.get(sentence.number - 1), paper.get(sentence.number + 1)
    if after and after.adjoins and (is_best or _completes(asked, sentence, after)) and _fit(sentence, after):
        run.append(after)
    if before and sentence.adjoins and _POINTS_BACK.match(sentence.text) and _fit(before, *run):
        # A quote is cited by the page on which it starts.
        run[:0] = [before] if before.page == sentence.page else []
    return run


def _completes(asked: Asked, sentence: Sentence, after: Sentence) -> bool:
    if lacks_number(asked, sentence.text):
        return not lacks_number(asked, after.text)
    return asked.kind == "reason" or is_signpost(sentence.text) or bool(_POINTS_BACK.match(after.text))


def _fit(*sentences: Sentence) -> bool:
    return sum(len(sentence.text.split()) for sentence in sentences) <= _LONGEST_QUOTE
