"""A paper's best candidates for each kind of claim, from their wording, the index and their meaning."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import islice

from ..checking.pages import quote_is_in
from ..evidence.embedding import EmbeddingModel
from ..evidence.search import PassageIndex
from ..evidence.sentences import Sentence, split_document
from ..reading.models import Document
from . import cues, fitness
from .candidates import Candidate
from .captions import captioned_findings
from .focus import Focus
from .meanings import Meanings
from .models import ClaimKind
from .placing import place
from .quoting import Quote, quote_around
from .scoring import SCORERS, SURE

QUERIES: dict[ClaimKind, str] = {
    "aim": "The aim of this study and the problem that it addresses",
    "method": "The method we propose, the design of the study and how it was carried out",
    "finding": "The main results show a significant difference; we found and conclude that",
    "limit": "Limitations and weaknesses of this study",
    "future_work": "Future work, further research needed and open questions",
}

_KEPT: dict[ClaimKind, int] = {"aim": 4, "method": 6, "finding": 10, "limit": 4, "future_work": 4}
_KEPT_PER_WISH = 4  # more that are on the question
_KEPT_FIGURES = 6  # and the best for each of so many figures and tables
_MECHANISM = 4.3  # sure, yet behind what an abstract says the method is
_LEAST_OFFERED = 2.0
_PASSAGES_PER_QUERY = 5
_RETRIEVED_BONUS = 0.3
_ON_QUESTION_ALLOWANCE = 2.0
_FIGURE_ALLOWANCE = 1.6
_TABLE_ALLOWANCE = 0.8
_TITLE_WEIGHT = 1.5
_RESTATED = 0.7
_PROPOSED_AGAIN = 0.55  # two sentences that both say "we propose" need be less alike


def rank_candidates(
    document: Document,
    title: str,
    topic: str,
    index: PassageIndex,
    model: EmbeddingModel | None,
    acronyms: Mapping[str, str],
) -> tuple[list[Sentence], list[Candidate]]:
    """The candidates, and the sentences that they are made of."""
    sentences = split_document(document)
    placed = place(sentences, title)
    eligible = (position for position, it in enumerate(placed) if it.sentence.part != "related_work")
    quotes = [quote for position in eligible if (quote := quote_around(placed, position))]
    focus = Focus(topic, [sentence.text for sentence in sentences], acronyms)
    labels = [figure.label for figure in document.figures] + [table.label for table in document.tables]
    near_question, is_on_page = _retrieve(index, topic), cache(partial(quote_is_in, document))

    shortlist: list[tuple[Candidate, Quote]] = []
    for kind, query in QUERIES.items():
        retrieved = _retrieve(index, query)
        scored = [(candidate, quote) for quote in quotes if (candidate := _candidate(kind, quote, focus, labels))]
        for candidate, quote in scored:
            number = quote.core.sentence.number
            candidate.score += _RETRIEVED_BONUS * ((number in retrieved) + (number in near_question))
        shortlist += _best(scored, _KEPT[kind], lambda quote: is_on_page(quote.text, quote.sentences[0].page))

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
    captioned = captioned_findings(document, focus, len(sentences) + 2)  # numbered apart: they adjoin nothing
    return (
        [sentence for sentence in sentences if sentence.number in used] + [sentence for sentence, _ in captioned],
        [candidate for candidate, _ in shortlist] + [candidate for _, candidate in captioned],
    )


def _candidate(kind: ClaimKind, quote: Quote, focus: Focus, labels: Sequence[str]) -> Candidate | None:
    if quote.of_others and not (kind == "aim" and quote.core.background):
        return None
    merit = SCORERS[kind](quote.core) - quote.awkwardness
    if kind == "method" and _is_mechanism(quote, focus):
        merit = max(merit, _MECHANISM - quote.awkwardness / 2 + 0.3 * quote.core.has(cues.OPENS_WITH_PURPOSE))
    if merit <= 0:
        return None
    on_question = focus.is_met_by(quote.text)
    figure = fitness.figure_in(quote.text, labels)
    if kind == "finding" and figure is None:
        figure = fitness.figure_in(quote.announced_by, labels)
    # What the user asked about, or can be shown, is worth claiming on less: but it does not become the main finding.
    allowance = 0.0
    if kind == "finding":
        shown = 0 if figure is None else _TABLE_ALLOWANCE if figure.casefold().startswith("t") else _FIGURE_ALLOWANCE
        allowance = max(_ON_QUESTION_ALLOWANCE * on_question, shown)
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


def _is_mechanism(quote: Quote, focus: Focus) -> bool:
    """The authors say what they did in order to get what the question asks about."""
    it = quote.core
    if not it.own or it.sentence.part == "appendix" or any(map(it.has, (cues.PLANS, cues.STATES_AIM, cues.TESTING))):
        return False
    acts = any(map(it.has, (cues.USES, cues.PROPOSES, cues.WE_ACTED))) and not it.has(cues.REPORTS)
    return acts and focus.is_met_by(" ".join(cues.PURPOSE.findall(it.sentence.text)))


def _retrieve(index: PassageIndex, query: str) -> set[int]:
    return {number for passage in index.search(query, _PASSAGES_PER_QUERY) for number in passage.sentence_numbers}


def _best(
    scored: list[tuple[Candidate, Quote]], count: int, stands: Callable[[Quote], bool]
) -> list[tuple[Candidate, Quote]]:
    """Looking a quote up on its page is dear, so `stands` is asked only of those that would be taken."""
    ranked = iter(sorted(scored, key=lambda pair: (not pair[0].sure, -pair[0].score)))
    best, rest = list(islice((pair for pair in ranked if stands(pair[1])), count)), list(ranked)
    if best and best[0][0].kind in ("method", "finding"):
        best += islice((pair for pair in rest if pair[0].on_question and stands(pair[1])), _KEPT_PER_WISH)
        shown = {candidate.figure for candidate, _ in best} | {None}
        for pair in rest:
            if pair[0].figure not in shown and len(shown) <= _KEPT_FIGURES and stands(pair[1]):
                shown.add(pair[0].figure)
                best.append(pair)
    return best


def _mark_restatements(ranked: Sequence[tuple[Candidate, Quote]], meanings: Meanings) -> None:
    """Introductions and conclusions say again what the abstract has said. Such a one stays only as a runner-up."""
    kept: list[tuple[Candidate, Quote]] = []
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


def _both_propose(one: Quote, other: Quote) -> bool:
    return one.core.has(cues.PROPOSES) and other.core.has(cues.PROPOSES)
