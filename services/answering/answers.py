"""An answer made of the papers' own sentences."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from ..checking.pages import quote_is_in
from ..evidence.asked import read_question
from ..evidence.ranking import PaperTerms, RankedSentence, rank_sentences
from ..evidence.search import PassageIndex
from ..evidence.sentences import split_document
from .models import Answer, Citation, FoundPassage
from .shelf import Shelf

NO_ANSWER = "No answer to this question was found in the papers."
MOST_PASSAGES = 20
MOST_QUOTES = 3

_CHUNKS_SEARCHED = 20
_CHUNKS_READ = 4  # every sentence of these is weighed
_PAPERS_READ = 6
_PAPERS_IN_MEMORY = 200
_NEARLY_AS_GOOD = 1.0  # in the ranking's log odds
_CONSIDERED = 5
_SOME, _MOST, _NEARLY_ALL = 0.2, 0.6, 0.8  # shares of a question's terms


def answer_questions(questions: Sequence[str], papers: Sequence[str], shelf: Shelf) -> list[Answer]:
    """Embeds, so run it in a worker."""
    with Answerer(papers, shelf) as answerer:
        return [answerer.answer(question) for question in questions]


class Answerer:
    def __init__(self, papers: Sequence[str], shelf: Shelf) -> None:
        self._papers = list(papers)
        self._index = PassageIndex(papers, shelf.index, shelf.model)
        self._model = shelf.model if self._index.hybrid else None
        self._document = lru_cache(_PAPERS_IN_MEMORY)(shelf.document)
        self._terms = lru_cache(_PAPERS_IN_MEMORY)(self._terms_of)

    def evidence(self, question: str, papers: Sequence[str] | None = None) -> list[RankedSentence]:
        """The search picks the papers and the likeliest chunks, and the ranking picks the sentences."""
        chunks = self._index.search(read_question(question).text, _CHUNKS_SEARCHED, papers=papers)
        among = [paper for paper in self._papers if papers is None or paper in papers]
        papers = (list(dict.fromkeys(chunk.paper for chunk in chunks)) or among)[:_PAPERS_READ]
        found = {(chunk.paper, number) for chunk in chunks[:_CHUNKS_READ] for number in chunk.sentence_numbers}
        return rank_sentences(question, [self._terms(paper) for paper in papers], self._model, found)

    def search(
        self, text: str, by: Literal["meaning", "keyword"] = "meaning", papers: Sequence[str] | None = None
    ) -> list[FoundPassage]:
        """Whole passages, best first. A search by meaning weighs the words too, and alone if there are no vectors."""
        chunks = self._index.search(read_question(text).text, MOST_PASSAGES, papers=papers, words_only=by == "keyword")
        return [FoundPassage(paper=chunk.paper, page=chunk.page, text=chunk.text) for chunk in chunks]

    def answer(self, question: str, papers: Sequence[str] | None = None) -> Answer:
        ranked = self.evidence(question, papers)[:MOST_PASSAGES]
        passages = [FoundPassage(paper=r.paper, page=r.sentence.page, text=r.sentence.text) for r in ranked]
        citations = self._citations(ranked[:_CONSIDERED])
        return Answer(answer=" ".join(map(_quoted, citations)) or NO_ANSWER, citations=citations, passages=passages)

    def __enter__(self) -> "Answerer":
        return self

    def __exit__(self, *_: object) -> None:
        self._index.close()

    def _terms_of(self, paper: str) -> PaperTerms:
        return PaperTerms(paper, split_document(self._document(paper)))

    def _citations(self, best: Sequence[RankedSentence]) -> list[Citation]:
        if not any(map(_is_on_the_question, best)):
            return []
        sound = [r for r in best if quote_is_in(self._document(r.paper), r.sentence.text, r.sentence.page)]
        close = [r for r in sound if r.score >= sound[0].score - _NEARLY_AS_GOOD][:MOST_QUOTES]
        return [Citation(paper=r.paper, page=r.sentence.page, quote=r.sentence.text) for r in close]


def _is_on_the_question(ranked: RankedSentence) -> bool:
    """Judged by words, since the nearest vector is near whether or not it answers."""
    return ranked.coverage >= _MOST or (ranked.known > _NEARLY_ALL and ranked.coverage >= _SOME)


def _quoted(citation: Citation) -> str:
    page = f", p. {citation.page}" if citation.page else ""
    return f"“{citation.quote}” ({citation.paper}{page})"
