"""A second reading of the likeliest sentences, by a cross-encoder that sees the question and the sentence together."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from .asked import read_question
from .bert import WEIGHTS, PairScorer
from .embedding import EmbeddingModel, EmbeddingUnavailable, fetch, is_downloaded
from .ranking import RankedSentence

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
REREAD = 24  # sentences for one question

_WEIGHT = 0.7
_WEIGHT_FOR_RESULTS = 0.3  # the model cannot tell a paper's result from its aim, which the first ranking can

_log = logging.getLogger(__name__)


@cache
def load_reranker(folder: Path) -> PairScorer | None:
    """Downloads it into the models' folder if need be. None, with a warning, if it cannot be had."""
    model = EmbeddingModel(name=RERANKER, folder=folder)
    try:
        if not is_downloaded(model):
            _log.warning("Downloading the reranker %s (91 MB), once", RERANKER)
            fetch(model, RERANKER, [WEIGHTS], "reranker")
        return PairScorer(model.files)
    except EmbeddingUnavailable as error:
        _log.warning("%s Answers go on without it, and miss more.", error)
    except Exception:  # tokenizers raises bare exceptions
        _log.warning("The reranker in %s is damaged; delete that folder to download it again.", model.files)
    return None


def reranked(
    question: str, ranked: Sequence[RankedSentence], scorer: PairScorer, named: Mapping[str, str]
) -> list[RankedSentence]:
    """The first sentences in a better order, each with its relevance, and then the rest."""
    asked, first = read_question(question), ranked[:REREAD]
    texts = [f"{named[r.paper]}: {r.sentence.text}" if r.paper in named else r.sentence.text for r in first]
    logits = scorer.scores(asked.text, texts)
    weight = _WEIGHT_FOR_RESULTS if asked.kind == "result" and not asked.wants_number else _WEIGHT
    reread = [
        r.model_copy(update={"relevance": logit, "score": r.score + weight * (logit - min(logits))})
        for r, logit in zip(first, logits, strict=True)
    ]
    return [*sorted(reread, key=lambda r: -r.score), *ranked[REREAD:]]
