"""A paper's best candidates for each kind of claim, from their wording, the index and their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..checking.edits import tidy
from ..evidence.embedding import EmbeddingModel
from ..evidence.search import PassageIndex
from ..evidence.sentences import Sentence, split_document
from ..reading.models import Document
from . import cues, fitness
from .candidates import Candidate
from .focus import Focus
from .meanings import Meanings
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
_ON_QUESTION_ALLOWANCE = 2.0
_FIGURE_ALLOWANCE = 1.6
_TABLE_ALLOWANCE = 0.8
_TITLE_WEIGHT = 1.5
_RESTATED = 0.7
_PROPOSED_AGAIN = 0.55  # two sentences that both say "we propose" need be less alike
_FEWEST_WORDS_IN_BODY = 9
_COMFORTABLE_WORDS = 38
_MOST_QUOTE_WORDS = 95


@dataclass(frozen=True)
class _Quote:
    core: Placed
    sentences: list[Sentence]
    text: str
    awkwardness: float
    of_others: bool  # such a quote can only state the problem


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
    for kind, query in QUERIES.items():
        retrieved = _retrieve(index, query)
        scored = [(candidate, quote) for quote in quotes if (candidate := _candidate(kind, quote, focus, labels))]
        for candidate, quote in scored:
            number = quote.core.sentence.number
            candidate.score += _RETRIEVED_BONUS * ((number in retrieved) + (number in near_question))
        shortlist += _best(scored, _KEPT[kind])

    meanings = Meanings([title, topic, *(quote.text for _, quote in shortlist)], model)
    for candidate, quote in shortlist:
        nearness = _TITLE_WEIGHT * meanings.nearness(quote.text, title) + meanings.nearness(quote.text, topic)
        candidate.score = round(candidate.score + nearness, 3)
    shortlist.sort(key=lambda pair: -pair[0].score)
    main = next((found for found, _ in shortlist if found.kind == "finding" and found.sure), None)
    if main and focus.is_theme_of(title, [it.sentence.text for it in placed if it.sentence.part == "abstract"]):
        main.on_question = True  # the main finding of a paper on the very question answers it, in whatever words
    _mark_restatements(shortlist, meanings)
    used = {number for candidate, _ in shortlist for number in candidate.sentences}
    return [sentence for sentence in sentences if sentence.number in used], [candidate for candidate, _ in shortlist]


def _candidate(kind: ClaimKind, quote: _Quote, focus: Focus, labels: Sequence[str]) -> Candidate | None:
    if quote.of_others and not (kind == "aim" and quote.core.background):
        return None
    merit = SCORERS[kind](quote.core) - quote.awkwardness
    if merit <= 0:
        return None
    on_question = focus.is_met_by(quote.text)
    figure = fitness.figure_in(quote.text, labels)
    # What the user asked about, or can be shown, is worth claiming on less: but it does not become the main finding.
    allowance = 0.0
    if kind == "finding":
        shown = 0 if figure is None else _TABLE_ALLOWANCE if figure.casefold().startswith("t") else _FIGURE_ALLOWANCE
        allowance = max(_ON_QUESTION_ALLOWANCE * on_question, shown)
    elif kind == "method" and quote.core.own and focus.is_met_by(" ".join(cues.PURPOSE.findall(quote.text))):
        allowance = _ON_QUESTION_ALLOWANCE
    if merit + allowance < _LEAST_OFFERED:
        return None
    return Candidate(
        kind=kind,
        sentences=[sentence.number for sentence in quote.sentences],
        score=merit + allowance / 4,
        sure=merit + allowance >= SURE,
        on_question=on_question,
        figure=figure,
    )


def _quote_around(placed: Sequence[Placed], position: int) -> _Quote | None:
    """The sentence with the one before it if it points back, and the one after it if that qualifies it."""
    core = placed[position]
    if core.sentence.part in ("boilerplate", "related_work") or not fitness.is_statement(core.sentence.text):
        return None
    members = [core.sentence]
    awkwardness = 0.0
    of_others = fitness.tells_of_others(core.sentence.text)
    if core.after_lead and fitness.means_own_method(core.sentence.text):
        awkwardness += 0.7
    elif fitness.points_back(core.sentence.text):
        before = placed[position - 1]
        if not core.sentence.adjoins or fitness.points_back(before.sentence.text):
            return None
        members.insert(0, before.sentence)
        of_others |= fitness.tells_of_others(before.sentence.text)
        core = replace(core, own=core.own or before.own)
        awkwardness += 0.7
    elif fitness.leans_back(core.sentence.text):
        awkwardness += 0.5
    if position + 1 < len(placed) and fitness.turns_on(placed[position + 1].sentence):
        members.append(placed[position + 1].sentence)
    text = " ".join(member.text for member in members)
    length = len(text.split())
    if length > _MOST_QUOTE_WORDS or not all(fitness.is_statement(member.text) for member in members):
        return None
    if core.sentence.part not in ("abstract", "conclusion") and len(tidy(text).split()) < _FEWEST_WORDS_IN_BODY:
        awkwardness += 1.5  # so short a sentence relies on its paragraph
    return _Quote(core, members, text, awkwardness + max(0, length - _COMFORTABLE_WORDS) / 40, of_others)


def _retrieve(index: PassageIndex, query: str) -> set[int]:
    return {number for passage in index.search(query, _PASSAGES_PER_QUERY) for number in passage.sentence_numbers}


def _best(scored: list[tuple[Candidate, _Quote]], count: int) -> list[tuple[Candidate, _Quote]]:
    ranked = sorted(scored, key=lambda pair: (not pair[0].sure, -pair[0].score))
    best, rest = ranked[:count], ranked[count:]
    if ranked and ranked[0][0].kind in ("method", "finding"):
        best += [pair for pair in rest if pair[0].on_question][:_KEPT_PER_WISH]
        best += [pair for pair in rest if pair[0].figure and not pair[0].on_question][:_KEPT_PER_WISH]
    return best


def _mark_restatements(ranked: Sequence[tuple[Candidate, _Quote]], meanings: Meanings) -> None:
    """Introductions and conclusions say again what the abstract has said. Such a one stays only as a runner-up."""
    kept: list[tuple[Candidate, _Quote]] = []
    for candidate, quote in ranked:
        candidate.sure = candidate.sure and not any(
            other.kind == candidate.kind
            and said.core.sentence.part != quote.core.sentence.part
            and (other.on_question or not candidate.on_question)
            and (other.figure or not candidate.figure)
            and meanings.nearness(quote.text, said.text)
            >= (_PROPOSED_AGAIN if _both_propose(quote, said) else _RESTATED)
            for other, said in kept
        )
        if candidate.sure:
            kept.append((candidate, quote))


def _both_propose(one: _Quote, other: _Quote) -> bool:
    return one.core.has(cues.PROPOSES) and other.core.has(cues.PROPOSES)
