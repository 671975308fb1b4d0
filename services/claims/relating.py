"""What a run's papers say of each other. Whether they agree is left to the reader."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..checking.edits import tidy
from ..checking.pages import quote_is_in
from ..evidence.sentences import Sentence, split_document
from ..reading.models import Document
from ..sources.models import Paper
from . import cues
from .citing import Catalogue, Marks, count_marks
from .focus import Focus
from .models import Cites, Claim, Relations
from .naming import NAME, method_name, own_votes
from .placing import place
from .quoting import Quote, quote_around

MOST_PER_PAIR = 2
MOST_PER_PAPER = 6

_TELLING = 3.0
_MOST_WORKS_CITED = 2  # more make a list
_NAME_BEFORE_MARK = re.compile(rf"(?<![\w-])({NAME})(?: algorithm| model| method)?[);,]? ?[(\[]?(?:van |de )?$")
_LOOK_BACK = 60


def relate(papers: Sequence[Paper], documents: Mapping[str, Document], topic: str) -> Relations:
    """Runs in a worker, and holds one document at a time."""
    catalogue = Catalogue(papers)
    marks: dict[str, Marks] = {}
    votes: dict[str, Counter[str]] = {}
    cited_as: dict[str, Counter[str]] = defaultdict(Counter)
    for paper in papers:
        document = documents[paper.id]
        sentences, marks[paper.id] = split_document(document), Marks(paper, document, catalogue)
        votes[paper.id] = own_votes(sentences, paper.title)
        for other, name in set(_names_at_marks(sentences, marks[paper.id])):
            cited_as[other][name] += 1
    names = {
        paper.id: chosen
        for paper in papers
        if (votes[paper.id] or cited_as[paper.id])
        and (chosen := method_name(votes[paper.id], cited_as[paper.id], documents[paper.id].text))
    }
    return Relations(
        names=names,
        cites=[Cites(paper=paper.id, cited=other) for paper in papers for other in marks[paper.id].cited],
        remarks=[
            remark
            for paper in papers
            if marks[paper.id].cited
            for remark in _remarks(paper, documents[paper.id], marks[paper.id], names, topic)
        ],
    )


def _names_at_marks(sentences: Sequence[Sentence], marks: Marks) -> Iterator[tuple[str, str]]:
    for sentence in sentences if marks.cited else []:
        for other, at in marks.found_in(sentence.text):
            if found := _NAME_BEFORE_MARK.search(sentence.text, max(at - _LOOK_BACK, 0), at):
                yield other, found[1]


def _remarks(paper: Paper, document: Document, marks: Marks, names: Mapping[str, str], topic: str) -> list[Claim]:
    sentences = split_document(document)
    placed, focus = place(sentences, paper.title), Focus(topic, [sentence.text for sentence in sentences])
    test_beds = {
        name
        for other in marks.cited
        if (name := names.get(other)) and "benchmark" in marks.cited[other].title.casefold()
    }
    # A name stands for a paper only in one that cites it, and that has not taken the name for itself.
    owners = {names[other]: other for other in marks.cited if other in names and names[other] != names.get(paper.id)}
    scored: list[tuple[float, str, Quote]] = []
    for position, it in enumerate(placed):
        text = it.sentence.text
        about = {other for other, _ in marks.found_in(text)} | set(_named(text, owners))
        # A score on a benchmark says nothing about the benchmark.
        about -= {other for name, other in owners.items() if name in test_beds and not it.has(cues.FAULTS)}
        if about and count_marks(text) <= _MOST_WORKS_CITED and (quote := quote_around(placed, position)):
            merit = _merit(quote, focus) - 0.5 * (len(about) - 1)
            scored += [(merit, other, quote) for other in sorted(about) if merit >= _TELLING]
    remarks: list[Claim] = []
    # Each cited paper gets its best remark before any gets a second.
    for most in range(1, MOST_PER_PAIR + 1):
        for _, other, quote in sorted(scored, key=lambda entry: -entry[0]):
            first = quote.sentences[0]
            if (
                len(remarks) < MOST_PER_PAPER
                and sum(remark.about == other for remark in remarks) < most
                and not any(quote.core.sentence.text in remark.quote for remark in remarks)
                and quote_is_in(document, quote.text, first.page)
            ):
                remarks.append(
                    Claim(
                        id=f"{paper.id}-r{len(remarks) + 1}",
                        paper=paper.id,
                        kind="remark",
                        about=other,
                        text=tidy(quote.text),
                        quote=quote.text,
                        page=first.page,
                        section=first.section,
                        on_question=focus.is_met_by(quote.text),
                    )
                )
    return remarks


def _named(text: str, owners: Mapping[str, str]) -> Iterator[str]:
    """Whole names only: "Double DQN" and "DQN-lite" are not DQN."""
    for found in re.finditer(rf"(?<![\w-]){NAME}(?![\w-])", text) if owners else []:
        name = found[0]
        if name not in owners and found.start() == 0 and re.match(r"(?:The|While|Although|Both|Since|Unlike) ", name):
            name = name.split()[-1]
        if name in owners:
            yield owners[name]


def _merit(quote: Quote, focus: Focus) -> float:
    it = quote.core
    result = it.has(cues.OUTCOME) + it.has(cues.COMPARES) + 0.5 * it.has(cues.REPORTS)
    wording = max(
        5.0 * it.has(cues.WEIGHS_UP),
        3.5 * (it.own and it.has(cues.BUILDS_ON)),
        3.5 * it.has(cues.FAULTS),
        1.6 * result * (it.sentence.part not in ("related_work", "methods") or it.own),
    )
    if not wording:
        return 0
    place = {"abstract": 0.7, "conclusion": 0.5, "discussion": 0.5, "results": 0.3, "appendix": -1.5}
    doubts = quote.awkwardness + it.has(cues.HOPES) + 0.3 * count_marks(quote.text)
    return wording + place.get(it.sentence.part, 0) + 0.3 * it.own + 1.2 * focus.is_met_by(quote.text) - doubts
