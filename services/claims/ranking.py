"""A paper's best candidates for each kind of claim, from their wording, the index and their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..evidence.embedding import EmbeddingModel, embed
from ..evidence.search import PassageIndex
from ..evidence.sentences import Sentence, split_document
from ..reading.models import Document
from ..text import stems
from . import fitness
from .candidates import Candidate
from .focus import Focus
from .models import ClaimKind
from .placing import place
from .scoring import SCORERS, SURE, Placed

QUERIES: dict[ClaimKind, str] = {
    "aim": "The aim of this study and the problem that it addresses",
    "method": "The method we propose, the design of the study and how it was carried out",
    "finding": "The main results show a significant difference; we found and conclude that",
    "limit": "Limitations and weaknesses of this study",
    "future_work": "Future work, further research needed and open questions",
}

_KEPT: dict[ClaimKind, int] = {"aim": 4, "method": 6, "finding": 10, "limit": 4, "future_work": 4}
_KEPT_PER_WISH = 4  # more that are on the question, and as many that point to a figure
_LEAST_OFFERED = 2.0
_PASSAGES_PER_QUERY = 5
_RETRIEVED_BONUS = 0.3
_ON_QUESTION_BONUS = 0.5
_MEANING_WEIGHT = 2.0
_COMFORTABLE_WORDS = 38
_MOST_QUOTE_WORDS = 95


@dataclass(frozen=True)
class _Quote:
    core: Placed
    sentences: list[Sentence]
    text: str
    awkwardness: float


def rank_candidates(
    document: Document, title: str, topic: str, index: PassageIndex, model: EmbeddingModel | None
) -> tuple[list[Sentence], list[Candidate]]:
    """The candidates, and the sentences that they are made of."""
    sentences = split_document(document)
    placed = place(sentences, title)
    quotes = [quote for position in range(len(placed)) if (quote := _quote_around(placed, position))]
    focus = Focus(topic, [sentence.text for sentence in sentences])
    labels = [figure.label for figure in document.figures] + [table.label for table in document.tables]
    near_question = _retrieve(index, topic)

    shortlist: list[tuple[Candidate, _Quote]] = []
    for kind, scorer in SCORERS.items():
        retrieved = _retrieve(index, QUERIES[kind])
        scored = []
        for quote in quotes:
            merit = scorer(quote.core) - quote.awkwardness
            if merit < _LEAST_OFFERED:
                continue
            on_question = focus.is_met_by(quote.text)
            figure = fitness.figure_in(quote.text, labels)
            merit += _ON_QUESTION_BONUS * (on_question and kind in ("method", "finding"))
            merit += _ON_QUESTION_BONUS * (figure is not None and kind == "finding")
            number = quote.core.sentence.number
            candidate = Candidate(
                kind=kind,
                sentences=[sentence.number for sentence in quote.sentences],
                score=merit + _RETRIEVED_BONUS * ((number in retrieved) + (number in near_question)),
                sure=merit >= SURE,
                on_question=on_question,
                figure=figure,
            )
            scored.append((candidate, quote))
        shortlist += _best(scored, _KEPT[kind])

    closeness = _closeness([quote.text for _, quote in shortlist], title, model)
    for candidate, quote in shortlist:
        candidate.score = round(candidate.score + _MEANING_WEIGHT * closeness[quote.text], 3)
    candidates = sorted((candidate for candidate, _ in shortlist), key=lambda candidate: -candidate.score)
    used = {number for candidate in candidates for number in candidate.sentences}
    return [sentence for sentence in sentences if sentence.number in used], candidates


def _quote_around(placed: Sequence[Placed], position: int) -> _Quote | None:
    """The sentence with the one before it if it points back, and the one after it if that qualifies it."""
    core = placed[position]
    if core.sentence.part == "boilerplate" or not fitness.is_statement(core.sentence.text):
        return None
    if fitness.tells_of_others(core.sentence.text):
        return None
    members = [core.sentence]
    awkwardness = 0.0
    if fitness.points_back(core.sentence.text):
        before = placed[position - 1].sentence
        if not core.sentence.adjoins or fitness.points_back(before.text) or fitness.tells_of_others(before.text):
            return None
        members.insert(0, before)
        awkwardness += 1.0
    elif fitness.leans_back(core.sentence.text):
        awkwardness += 0.7
    if position + 1 < len(placed) and fitness.turns_on(placed[position + 1].sentence):
        members.append(placed[position + 1].sentence)
    text = " ".join(member.text for member in members)
    length = len(text.split())
    if length > _MOST_QUOTE_WORDS or not all(fitness.is_statement(member.text) for member in members):
        return None
    return _Quote(core, members, text, awkwardness + max(0, length - _COMFORTABLE_WORDS) / 35)


def _retrieve(index: PassageIndex, query: str) -> set[int]:
    return {number for passage in index.search(query, _PASSAGES_PER_QUERY) for number in passage.sentence_numbers}


def _best(scored: list[tuple[Candidate, _Quote]], count: int) -> list[tuple[Candidate, _Quote]]:
    ranked = sorted(scored, key=lambda pair: (not pair[0].sure, -pair[0].score))
    best, rest = ranked[:count], ranked[count:]
    if ranked and ranked[0][0].kind in ("method", "finding"):
        best += [pair for pair in rest if pair[0].on_question][:_KEPT_PER_WISH]
        best += [pair for pair in rest if pair[0].figure and not pair[0].on_question][:_KEPT_PER_WISH]
    return best


def _closeness(texts: Sequence[str], title: str, model: EmbeddingModel | None) -> dict[str, float]:
    """How near each text is to the title, which names what the paper is mainly about: from 0 to 1."""
    distinct = list(dict.fromkeys(texts))
    if model is None:
        wanted = set(stems(title))
        return {text: 0.7 * len(wanted & set(stems(text))) / max(len(wanted), 1) for text in distinct}
    vectors = embed(model, [title, *distinct])
    return {text: max(0.0, float(near)) for text, near in zip(distinct, vectors[1:] @ vectors[0], strict=True)}
