"""Findings that a paper states in the caption of the figure that shows them."""

import re
from collections.abc import Iterator
from itertools import islice

from ..checking.pages import quote_is_in
from ..evidence.sentences import Sentence, sentence_spans
from ..reading.models import Document, Figure
from . import cues, fitness
from .candidates import Candidate
from .focus import Focus
from .scoring import SURE
from .standing import bare, is_brief

CAPTION = "Caption of "  # opens the section of such a claim

_MOST = 3
_SMALLEST_PRINT = 4.5  # points; no slide enlarges smaller text enough
_MAIN_TEXT = re.compile(r"\w+\.? ?\d+")  # not "Figure S5"
_GRADED = cues.cue(r"\b(?:is|are|was|were) (?:much |far )?(?:more|less|most|least) \w+")
_READS_THE_PLOT = cues.cue(
    r"\b(?:left|right|top|bottom|middle|bars?|lines?|curves?|plots?|ax[ie]s|dots?|panels?|rows?|columns?|shaded|dashed"
    r"|red|blue|green|orange|purple|gr[ae]y|black|bold|shown|denotes?|indicates?|represents?|reprinted)\b|^\(|^\w+:"
)


def captioned_findings(document: Document, focus: Focus, first_number: int) -> list[tuple[Sentence, Candidate]]:
    """They are only offered, never sure: a caption tells of one figure, and seldom of the paper's main result."""
    found = ((figure, text) for figure in document.figures for text in _statements(figure))
    found = ((figure, text) for figure, text in found if fitness.names_subject(text, document.title or ""))
    checked = ((figure, text) for figure, text in found if quote_is_in(document, text, figure.page))
    return [
        (
            Sentence(
                number=number, text=text, page=figure.page, section=CAPTION + figure.label, part="results", paragraph=0
            ),
            Candidate(
                kind="finding",
                sentences=[number],
                score=SURE - 2,
                sure=False,
                on_question=focus.is_met_by(text),
                figure=figure.label,
            ),
        )
        for number, (figure, text) in enumerate(islice(checked, _MOST), first_number)
    ]


def _statements(figure: Figure) -> Iterator[str]:
    if not (figure.image and _MAIN_TEXT.fullmatch(figure.label)) or (figure.text_size or 99) < _SMALLEST_PRINT:
        return
    caption = figure.caption.removeprefix(figure.label).lstrip(".:| ")
    for start, end in islice(sentence_spans(caption), 1, None):  # the first only names what is drawn
        text = caption[start:end]
        tells = _GRADED.search(text) or (cues.OUTCOME.search(text) and cues.COMPARES.search(text))
        if tells and fitness.is_statement(text) and is_brief(bare(text)) and not _READS_THE_PLOT.search(text):
            yield text
