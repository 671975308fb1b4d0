"""Searching a run's papers in a worker, which keeps the index open from one question to the next."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ..checking.sameness import sentences_of
from ..evidence.asked import read_question, terms_of
from ..evidence.embedding import EmbeddingModel, embed, is_downloaded
from ..evidence.qdrant import QdrantServer
from ..evidence.reranking import load_reranker
from .answers import Answerer
from .models import Answer, Citation, FoundPassage
from .shelf import Shelf

_PAPERS_BY_KEYWORD = 2
_MOST_QUOTES = 2
_ENOUGH = 0.5  # of a question's terms, in the quotes of an answer that is not weak


class Holdings(BaseModel):
    """Papers and where they are. Equal holdings share one open index."""

    model_config = ConfigDict(frozen=True)

    shelf: Shelf
    papers: tuple[str, ...]
    edition: int = 0  # changes when the papers have been read anew
    qdrant: QdrantServer | None = None


def shelf_in(documents: Path, index: Path, model: EmbeddingModel) -> Shelf:
    """By keywords alone if the run's embedding model is not on this machine."""
    return Shelf(documents=documents, index=index, model=model if is_downloaded(model) else None)


class _OpenAnswerer(Answerer):
    def __init__(self, holdings: Holdings) -> None:
        super().__init__(holdings.papers, holdings.shelf)
        self._index.open(holdings.qdrant)


@lru_cache(maxsize=2)
def _answerer(holdings: Holdings) -> Answerer:
    return _OpenAnswerer(holdings)


def open_index(holdings: Holdings) -> None:
    """And load the models."""
    _answerer(holdings)
    if model := holdings.shelf.model:
        embed(model, [])
        load_reranker(model.folder)


def passages_on(holdings: Holdings, text: str, papers: Sequence[str]) -> list[FoundPassage]:
    return _answerer(holdings).search(text, papers=papers or None)


def by_meaning(holdings: Holdings, question: str, papers: Sequence[str], must_hold: str = "") -> Answer:
    answer = _answerer(holdings).answer(question, papers or None)
    if must_hold:
        quotes = [Citation(paper=found.paper, page=found.page, quote=found.text) for found in answer.passages]
        answer.citations = _holding(quotes, must_hold)
    return answer


def by_keyword(
    holdings: Holdings, question: str, papers: Sequence[str], must_hold: str = "", seen: Sequence[FoundPassage] = ()
) -> Answer:
    """A second try, made only if a sentence that the first has not `seen` has every one of the words.

    Its bar is higher than the first's: a quote must answer, and have all those words too.
    """
    answerer = _answerer(holdings)
    found = answerer.search(must_hold or question, by="keyword", papers=papers or None)
    wanted = set(read_question(must_hold or question).terms)
    complete = (
        passage.paper
        for passage in found
        for sentence in sentences_of(passage.text)
        if wanted <= set(terms_of(sentence)) and not any(sentence in old.text for old in seen)
    )
    likeliest = list(dict.fromkeys(complete))[:_PAPERS_BY_KEYWORD]
    if not likeliest:
        return Answer(answer="")
    answer = answerer.answer(question, likeliest)
    answer.citations = _holding(answer.citations, must_hold or question)
    return answer


def is_weak(question: str, citations: Sequence[Citation]) -> bool:
    wanted = set(read_question(question).terms)
    held = wanted.intersection(terms_of(" ".join(citation.quote for citation in citations)))
    return not citations or len(held) < _ENOUGH * len(wanted)


def _holding(citations: Sequence[Citation], words: str) -> list[Citation]:
    wanted = set(read_question(words).terms)
    return [citation for citation in citations if wanted and wanted <= set(terms_of(citation.quote))][:_MOST_QUOTES]
