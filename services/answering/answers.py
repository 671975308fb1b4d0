"""An answer made of the papers' own sentences."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal

from ..checking.pages import quote_is_in
from ..evidence.asked import Asked, read_question, terms_of
from ..evidence.names import names_of, papers_named, proper_names
from ..evidence.ranking import PaperTerms, RankedSentence, rank_sentences
from ..evidence.reranking import load_reranker, reranked
from ..evidence.search import PassageIndex
from ..evidence.sentences import Sentence, split_document
from ..runs.folder import RunFolder
from .declining import answers_it
from .models import Answer, Citation, FoundPassage
from .quoting import with_neighbours
from .shelf import Shelf

NO_ANSWER = "No answer to this question was found in the papers."
MOST_PASSAGES = 20
MOST_QUOTES = 3

_CHUNKS_SEARCHED = 20
_CHUNKS_READ = 4  # every sentence of these is weighed
_PAPERS_READ = 6
_PAPERS_IN_MEMORY = 200
_NEARLY_AS_GOOD = 1.0  # in the ranking's log odds
_NEARLY_AS_GOOD_REREAD = 3.0  # the reranker spreads the scores
_CONSIDERED = 5
_ALL_BUT_A_NAME = 0.8  # of a question's terms; in so close a match, a strange name is likelier a slip or a synonym


def answer_questions(questions: Sequence[str], papers: Sequence[str], shelf: Shelf) -> list[Answer]:
    """Embeds, so run it in a worker."""
    with Answerer(papers, shelf) as answerer:
        return [answerer.answer(question) for question in questions]


class Answerer:
    """Where a method takes `papers`, it looks in those alone; None stands for all."""

    def __init__(self, papers: Sequence[str], shelf: Shelf) -> None:
        self._papers = list(papers)
        self._shelf = shelf
        self._index = PassageIndex(papers, shelf.index, shelf.model)
        self._model = shelf.model if self._index.hybrid else None
        self._document = lru_cache(_PAPERS_IN_MEMORY)(shelf.document)
        self._terms = lru_cache(_PAPERS_IN_MEMORY)(self._terms_of)
        self._printed = lru_cache(_PAPERS_IN_MEMORY)(self._printed_terms)

    def evidence(self, question: str, papers: Sequence[str] | None = None) -> list[RankedSentence]:
        """The search picks the papers and the likeliest chunks, and the ranking picks the sentences."""
        text = read_question(question).text
        among = [paper for paper in self._papers if papers is None or paper in papers]
        named = papers_named(text, {paper: self._names[paper] for paper in among})
        chunks = self._index.search(text, _CHUNKS_SEARCHED, papers=papers)
        within = self._index.search(text, _CHUNKS_READ, papers=list(named)) if named else []
        read = (list(dict.fromkeys([*named, *(chunk.paper for chunk in chunks)])) or among)[:_PAPERS_READ]
        found = {(c.paper, number) for c in [*chunks[:_CHUNKS_READ], *within] for number in c.sentence_numbers}
        ranked = rank_sentences(text, [self._terms(paper) for paper in read], self._model, found, named)
        scorer = load_reranker(self._model.folder) if self._model and ranked else None
        return reranked(text, ranked, scorer, named) if scorer else ranked

    def search(
        self, text: str, by: Literal["meaning", "keyword"] = "meaning", papers: Sequence[str] | None = None
    ) -> list[FoundPassage]:
        """Whole passages, best first. A search by meaning weighs the words too, and alone if there are no vectors."""
        chunks = self._index.search(read_question(text).text, MOST_PASSAGES, papers=papers, words_only=by == "keyword")
        return [FoundPassage(paper=chunk.paper, page=chunk.page, text=chunk.text) for chunk in chunks]

    def answer(self, question: str, papers: Sequence[str] | None = None) -> Answer:
        asked, ranked = read_question(question), self.evidence(question, papers)
        passages = [FoundPassage(paper=r.paper, page=r.sentence.page, text=r.sentence.text) for r in ranked]
        best = self._knowing_the_names(asked, ranked[:_CONSIDERED])
        vocabulary = {term for paper in {r.paper for r in ranked} for term in self._printed(paper)}
        citations = self._citations(asked, best) if answers_it(asked, best, vocabulary, self._model) else []
        text = " ".join(map(_quoted, citations)) or NO_ANSWER
        return Answer(answer=text, citations=citations, passages=passages[:MOST_PASSAGES])

    def __enter__(self) -> "Answerer":
        return self

    def __exit__(self, *_: object) -> None:
        self._index.close()

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        relations = RunFolder(self._shelf.index.parent).relations  # only a run's shelf has them
        methods = relations.load().names if relations.exists() else {}
        return {paper: names_of(self._document(paper), methods.get(paper)) for paper in self._papers}

    def _terms_of(self, paper: str) -> PaperTerms:
        return PaperTerms(paper, split_document(self._document(paper)))

    def _printed_terms(self, paper: str) -> set[str]:
        """With those of its tables, its title and its names."""
        document = self._document(paper)
        tables = [" ".join([table.caption, *(cell for row in table.rows for cell in row)]) for table in document.tables]
        beside = [document.title or "", *document.authors, *self._names[paper], *tables]
        return self._terms(paper).vocabulary | set(terms_of(" ".join(beside)))

    def _knowing_the_names(self, asked: Asked, best: Sequence[RankedSentence]) -> list[RankedSentence]:
        """A paper that never mentions a thing cannot answer about it. Papers may be compared, so their names pass."""
        of_papers = terms_of(" ".join(papers_named(asked.text, self._names).values()))
        names = set(terms_of(" ".join(proper_names(asked.text)))) & set(asked.terms) - set(of_papers)
        return [r for r in best if r.coverage >= _ALL_BUT_A_NAME or names <= self._printed(r.paper)]

    def _citations(self, asked: Asked, best: Sequence[RankedSentence]) -> list[Citation]:
        sound = [r for r in best if self._is_on_its_page(r.paper, [r.sentence])]
        citations: list[Citation] = []
        quoted: set[tuple[str, int]] = set()
        for r in sound:
            margin = _NEARLY_AS_GOOD if r.relevance is None else _NEARLY_AS_GOOD_REREAD
            if r.score < sound[0].score - margin or (r.paper, r.sentence.number) in quoted:
                continue
            run = with_neighbours(asked, r.sentence, self._terms(r.paper).sentences, is_best=not citations)
            run = [sentence for sentence in run if (r.paper, sentence.number) not in quoted]
            run = run if self._is_on_its_page(r.paper, run) else [r.sentence]
            citations.append(_citation(r.paper, run))
            quoted |= {(r.paper, sentence.number) for sentence in run}
        return citations[:MOST_QUOTES]

    def _is_on_its_page(self, paper: str, run: Sequence[Sentence]) -> bool:
        citation = _citation(paper, run)
        return quote_is_in(self._document(paper), citation.quote, citation.page)


def _citation(paper: str, run: Sequence[Sentence]) -> Citation:
    return Citation(paper=paper, page=run[0].page, quote=" ".join(sentence.text for sentence in run))


def _quoted(citation: Citation) -> str:
    page = f", p. {citation.page}" if citation.page else ""
    return f"“{citation.quote}” ({citation.paper}{page})"
