"""A concept through a run's papers, by date."""

from ..claims import cues, fitness
from ..errors import NoEvidence
from ..evidence.sentences import Sentence
from ..runs.folder import RunFolder
from ..text import one_line
from .concepts import Concept
from .corpus import Corpus, refuse_if_long
from .links import builds_on
from .models import ConceptTrace, ConceptUse, Excerpt, Use

_CREDITS = cues.cue(r"\b(?:proposed|introduced|developed) (?:by|in (?!this))")
_WORTH: dict[Use, float] = {"proposes": 4, "uses": 3.5, "reports": 3, "faults": 2, "mentions": 0}
_PLACE = {"abstract": 1.5, "introduction": 0.7, "conclusion": 0.7, "methods": 0.5, "related_work": -1, "appendix": -2}


def trace_concept(folder: RunFolder, concept: str) -> ConceptTrace:
    refuse_if_long(concept, "The concept")
    corpus = Corpus(folder)
    sought = Concept(corpus, one_line(concept))
    uses = []
    for paper in sorted(sought.found, key=corpus.date):
        for sentence in most_telling(sought.found[paper]):
            if excerpt := corpus.first_quotable(paper, [sentence]):
                uses.append(use_in(corpus, excerpt, how_used(sentence), len(sought.found[paper])))
                break
    if not uses:
        raise NoEvidence(f"No paper of this review has a sentence on “{sought.text}”. {sought.advice()}")
    notes = corpus.dating_notes(use.paper for use in uses)
    if sought.loose:
        notes.append("No paper has this very phrase. These sentences hold all of its words.")
    notes += sought.near_misses()
    earliest = uses[0].paper
    return ConceptTrace(
        concept=sought.text,
        also_as=sought.also_as,
        first=corpus.first_quotable(earliest, sought.found[earliest]),
        uses=uses,
        absent_from=[paper for paper in sorted(corpus.papers, key=corpus.date) if paper not in sought.found],
        notes=notes + corpus.notices,
    )


def use_in(corpus: Corpus, excerpt: Excerpt, how: Use, mentions: int) -> ConceptUse:
    paper = corpus.papers[excerpt.paper]
    return ConceptUse(**dict(excerpt), title=paper.title, year=paper.year, how=how, mentions=mentions)


def most_telling(sentences: list[Sentence]) -> list[Sentence]:
    def merit(sentence: Sentence) -> float:
        text = sentence.text
        flaws = 6 * (not fitness.is_statement(text)) + fitness.points_back(text) + max(0, len(text.split()) - 40) / 15
        return _WORTH[how_used(sentence)] + bool(cues.OWN_VOICE.search(text)) + _PLACE.get(sentence.part, 0) - flaws

    return sorted(sentences, key=merit, reverse=True)


def how_used(sentence: Sentence) -> Use:
    """What the sentence does, which may be less than the paper does."""
    text = sentence.text
    voiced = bool(cues.OWN_VOICE.search(text))
    own = voiced or (sentence.part != "related_work" and not fitness.tells_of_others(text) and not fitness.cites(text))
    if own and cues.PROPOSES.search(text) and not _CREDITS.search(text):
        return "proposes"
    concludes = sentence.part in ("abstract", "results", "conclusion") and not fitness.cites(text)
    if own and (cues.REPORTS.search(text) or (concludes and cues.OUTCOME.search(text))):
        return "reports"
    if (own and cues.USES.search(text)) or builds_on(text) or cues.WE_ACTED.search(text):
        return "uses"
    return "faults" if cues.FAULTS.search(text) or cues.NAMES_LIMIT.search(text) else "mentions"
