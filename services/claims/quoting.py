"""A sentence as a quote: with the neighbours that it needs in order to be read rightly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..checking.edits import tidy
from ..evidence.sentences import Sentence
from . import cues, fitness
from .scoring import Placed

_FEWEST_WORDS_IN_BODY = 9
_COMFORTABLE_WORDS = 38
_MOST_QUOTE_WORDS = 95


@dataclass(frozen=True)
class Quote:
    core: Placed
    sentences: list[Sentence]
    text: str
    awkwardness: float
    of_others: bool  # such a quote can only state the problem
    announced_by: str  # the sentence before it, if all that one does is to present a figure


def quote_around(placed: Sequence[Placed], position: int) -> Quote | None:
    """The sentence with the one before it if it points back, and the one after it if that qualifies it."""
    core, before = placed[position], placed[position - 1]
    if core.sentence.part == "boilerplate" or not fitness.is_statement(core.sentence.text):
        return None
    members = [core.sentence]
    awkwardness = 0.0
    of_others = fitness.tells_of_others(core.sentence.text)
    answers = fitness.answers_a_problem(core.sentence.text)
    if core.after_lead and fitness.means_own_method(core.sentence.text):
        awkwardness += 1.6
    elif answers or fitness.points_back(core.sentence.text):
        if not core.sentence.adjoins or fitness.points_back(before.sentence.text):
            return None
        members.insert(0, before.sentence)
        of_others |= not (answers and core.own) and fitness.tells_of_others(before.sentence.text)
        core = replace(core, own=core.own or before.own)
        awkwardness += 1.2 if answers else 0.7
    elif fitness.leans_back(core.sentence.text):
        awkwardness += 0.5
    if position + 1 < len(placed) and fitness.turns_on(placed[position + 1].sentence):
        members.append(placed[position + 1].sentence)
    text = " ".join(member.text for member in members)
    length = len(text.split())
    if length > _MOST_QUOTE_WORDS or not all(it is core.sentence or fitness.is_statement(it.text) for it in members):
        return None
    if core.sentence.part not in ("abstract", "conclusion") and len(tidy(text).split()) < _FEWEST_WORDS_IN_BODY:
        awkwardness += 1.5  # so short a sentence relies on its paragraph
    awkwardness += max(0, length - _COMFORTABLE_WORDS) / 40
    announced = core.sentence.adjoins and before.has(cues.PRESENTS_FIGURE)
    return Quote(core, members, text, awkwardness, of_others, before.sentence.text if announced else "")
