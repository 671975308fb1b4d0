"""The sections of a paper that matter for what comes after it."""

import math
from collections import defaultdict

from ..evidence.sentences import Sentence
from ..text import stems
from .models import SectionToRead

_MOST = 3
_WORTH = {
    "methods": 1.0,
    "results": 0.6,
    "discussion": 0.4,
    "introduction": 0.3,
    "conclusion": 0.3,
    "related_work": 0.3,
}


def sections_to_read(sentences: list[Sentence], needed_for: str) -> list[SectionToRead]:
    """Those that share most with `needed_for`, in the paper's order. A word counts less the more sections hold it."""
    sections: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        if sentence.section and sentence.part in _WORTH:
            sections[sentence.section].append(sentence)
    wanted = set(stems(needed_for))
    shared = {heading: wanted & set(stems(" ".join(it.text for it in held))) for heading, held in sections.items()}
    rarity = {word: math.log(1 + len(shared) / (1 + sum(word in held for held in shared.values()))) for word in wanted}

    def merit(heading: str) -> float:
        in_heading = sum(rarity[word] for word in wanted & set(stems(heading)))
        return _WORTH[sections[heading][0].part] * (1 + sum(rarity[word] for word in shared[heading]) + 3 * in_heading)

    chosen = sorted(sections, key=merit, reverse=True)[:_MOST]
    return [
        SectionToRead(heading=heading, page=held[0].page) for heading, held in sections.items() if heading in chosen
    ]
