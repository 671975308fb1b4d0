"""Whether the best sentences answer a question, or only sound like it."""

from collections.abc import Collection, Sequence

from ..evidence.asked import Asked, terms_of
from ..evidence.embedding import EmbeddingModel, embed
from ..evidence.ranking import RankedSentence
from ..text import STOPWORDS, words

_SOME, _MOST, _NEARLY_ALL = 0.2, 0.6, 0.8  # shares of a question's terms
_UNLIKELY, _SURE = -2.0, 6.0  # the reranker's log odds
_SHORTEST_ROOT = 4
_SYNONYM = 0.65  # cosine of two words
_MOST_COMPARED = 80  # words of the best sentences

# Everyday words of asking, whose absence from the papers says nothing about the subject.
_EVERYDAY = frozenset(
    terms_of(
        """able actually add advantage allow amount answer anyone anything apply assume avoid bad basically beat become
        begin benefit best better big bigger biggest bring build call carry catch cause change cheap cheaper check claim
        come conclude contain cope cost cover curb cut deal decide demonstrate depend difficult downside drawback drop
        easy easier employ end enough enter exactly example expect expensive fail fare fast faster fill fix gain go goes
        good got handle hard harder help high hold hurt idea important include instead involve issue keep large lead
        leave left let like little long look lose low made make matter miss need new nowadays obtain offer often old
        original overall people pick place poor prefer problem put quick quickly reach really reason recommend rely
        remove require researcher rise role roughly run see seem serve set size slow small someone something span start
        stay stop strong struggle suffer suggest take taken taking tackle thing think throw time today took tried
        trouble try turn typical typically usual usually want way weak weaker went win work worse worst worth wrong""",
    )
)


def answers_it(
    asked: Asked, best: Sequence[RankedSentence], vocabulary: Collection[str], model: EmbeddingModel | None
) -> bool:
    """`vocabulary` holds the terms of the papers that were read for the question."""
    if not best:
        return False
    coverage = max(r.coverage for r in best)
    if best[0].relevance is None or model is None:  # by words, since the nearest vector is near whatever it says
        return any(r.coverage >= _MOST or (r.known > _NEARLY_ALL and r.coverage >= _SOME) for r in best)
    relevance = max(r.relevance for r in best if r.relevance is not None)
    if coverage >= _MOST or relevance >= _SURE:
        return True
    if relevance < _UNLIKELY and not any(r.known > _NEARLY_ALL and r.coverage >= _SOME for r in best):
        return False
    return _all_have_synonyms(_foreign_words(asked, vocabulary), best, model)


def _foreign_words(asked: Asked, vocabulary: Collection[str]) -> list[str]:
    """The words of its subject that the papers have in no form."""
    excused = _EVERYDAY | set(terms_of(asked.sought))
    return [
        word
        for word in asked.subject.split()
        for term in terms_of(word)
        if term not in excused and term not in vocabulary and not _has_relative(word, term, vocabulary)
    ]


def _has_relative(word: str, term: str, vocabulary: Collection[str]) -> bool:
    """ "Leak" has "leakage", and "unreliable" has "reliable"."""
    bare = {root for prefix in ("un", "re", "non") for root in terms_of(word.removeprefix(prefix))}
    if any(len(root) >= _SHORTEST_ROOT and root in vocabulary for root in bare):
        return True
    return len(term) >= _SHORTEST_ROOT and any(known.startswith(term) for known in vocabulary)


def _all_have_synonyms(foreign: Sequence[str], best: Sequence[RankedSentence], model: EmbeddingModel) -> bool:
    if not foreign:
        return True
    said = dict.fromkeys(word for r in best for word in words(r.sentence.text) if word not in STOPWORDS)
    nearness = embed(model, foreign) @ embed(model, list(said)[:_MOST_COMPARED]).T
    return bool((nearness >= _SYNONYM).any(axis=1).all())
