"""Which of a paper's figures and tables may go beside a claim, and under what caption."""

import re
from collections import Counter
from collections.abc import Sequence

from ..claims.models import Claim
from ..text import one_line, squeezed, stems
from ..writing.models import PaperFigure
from .composing import suits
from .material import Material
from .models import Picture, Point, Table
from .titles import sentences

_MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS, _LONGEST_CELL = 12, 8, 56, 90
_LEAST_FILLED = 0.8
_LEAST_TELLING = 0.45
_CAPTION_WORDS = 14  # a caption that is shorter than this takes its next sentence too
_LABEL = re.compile(r"^(?:fig(?:ure)?|tab(?:le)?|scheme)\.? ?[A-Z]?\.?[\dIVX]+(?:\.\d+)?[.:|—–\- ]*", re.IGNORECASE)
_RESULTS = re.compile(
    r"\b(?:results?|performance|accuracy|scores?|effects?|curves?"
    r"|efficiency|reduc\w+|increas\w+|savings?|outcomes?|rates?|risk|survival|change|differences?)\b",
    re.IGNORECASE,
)
_COMPARISON = re.compile(r"\b(?:compar\w+|versus|vs|improve\w*|outperform\w*)\b", re.IGNORECASE)
_DESIGN = re.compile(
    r"\b(?:overview|architecture|schemat\w+|framework|diagram|pipeline|illustrat\w+|workflow|concept\w*|proposed)\b",
    re.IGNORECASE,
)
_INCIDENTAL = re.compile(
    r"\b(?:screen ?shots?|hyper-?parameters?|settings|notations?|nomenclature|abbreviations|photo\w*|statistics"
    r"|examples? (?:of|from)|parameters|characteristics|learning rates?|list of|continued|set-?up|frames|snapshots?"
    r"|all \d\d+)\b",
    re.IGNORECASE,
)
_PANEL = re.compile(r"\(?(?:[a-h]\)|(?:left|right|middle|cent(?:er|re)|top|bottom)[:)])", re.IGNORECASE)
_SUPPLEMENTARY = re.compile(r" [A-Z]\.?\d")  # "Figure S5", "Table A.1"


def _is_tidy(rows: list[list[str]]) -> bool:
    """A table that was misread shows it by ragged rows, gaps, run-on cells or a missing header."""
    if not 2 <= len(rows) <= _MOST_ROWS or not 2 <= len(rows[0]) <= _MOST_COLUMNS:
        return False
    cells = [one_line(cell) for row in rows for cell in row]
    return (
        all(len(row) == len(rows[0]) for row in rows)
        and len(cells) <= _MOST_CELLS
        and all(map(one_line, [*rows[0][1:], *(row[0] for row in rows[1:])]))
        and sum(map(bool, cells)) >= _LEAST_FILLED * len(cells)
        and max(map(len, cells)) <= _LONGEST_CELL
    )


def _caption(figure: PaperFigure, paper: str) -> str | None:
    """The credit, and as many of the caption's opening sentences as it needs; None if even one is too long."""
    credit = f"{one_line(figure.label)} of {paper}" + (f", p. {figure.page}" if figure.page else "")
    caption, shown = None, ""
    for sentence in sentences(_LABEL.sub("", one_line(figure.caption))):
        if len(shown.split()) >= _CAPTION_WORDS and not _PANEL.match(sentence):
            break
        shown = f"{shown} {sentence}".strip()
        longer = f"{credit}: {shown}" if shown else credit
        if not suits("caption", longer):
            break
        caption = longer
    return caption


def _exhibit(figure: PaperFigure, paper: str, pointed_to: bool) -> Picture | Table | None:
    caption = _caption(figure, paper)
    if caption is None and pointed_to:
        caption = _caption(figure.model_copy(update={"caption": ""}), paper)
    if caption is None:
        return None
    description = f"From {paper}. {one_line(figure.caption) or figure.label}"
    if figure.image:
        return Picture(image=figure.image, caption=caption, description=description)
    if not _is_tidy(figure.rows):
        return None
    # Significance stars, which read as Markdown where they stand together.
    header, *rows = [[cell.replace("**", "* *") for cell in row] for row in figure.rows]
    cells = [[Point(text=cell) for cell in row] for row in rows]
    return Table(header=header, rows=cells, caption=caption, description=description, borrowed=True)


def _terms(text: str) -> set[str]:
    return {term for term in stems(text) if term[0].isalpha()}


def _most_telling(figures: Sequence[PaperFigure], claims: Sequence[Claim]) -> list[PaperFigure]:
    """Those whose captions suggest that they are worth showing beside these claims, the best first."""
    said, kinds = _terms(" ".join(claim.text for claim in claims)), {claim.kind for claim in claims}
    spread = Counter(term for figure in figures for term in _terms(figure.caption))
    earlier: Counter[bool] = Counter()
    scores = []
    for figure in figures:
        caption = _LABEL.sub("", one_line(figure.caption))
        opening, shown = sentences(caption)[0], _terms(caption)
        # A word that every caption has says little about any one of them.
        score = 1.4 * sum(spread[term] ** -0.4 for term in sorted(said & shown)) / (len(shown) + 4) ** 0.5
        result = 0.8 if _COMPARISON.search(opening) else 0.6 if _RESULTS.search(opening) else 0
        if result and "finding" in kinds:
            score += result
        elif _DESIGN.search(opening) and not result:
            score += 0.3 if kinds - {"finding"} else -0.5
        elif figure.image and "finding" not in kinds:
            score -= 1  # a plot is kept for the slide on the results
        if kinds - {"finding"} and figure.image and not earlier[True]:
            score += 0.25  # a paper's first figure tends to show its idea
        score -= 1.5 * bool(_INCIDENTAL.search(opening)) + 0.5 * bool(_SUPPLEMENTARY.search(figure.label))
        score -= 0.06 * earlier[bool(figure.image)] + 0.2 * (not figure.image)
        earlier[bool(figure.image)] += 1
        scores.append(score)
    ranked = sorted(zip(scores, figures, strict=True), key=lambda pair: -pair[0])
    return [figure for score, figure in ranked if score >= _LEAST_TELLING]


def exhibits_for(material: Material, claims: Sequence[Claim], unlinked: bool = True) -> list[Picture | Table]:
    """Those that the claims point to, then, if `unlinked`, the paper's others, the most telling first."""
    paper = claims[0].paper
    figures, label = material.figures[paper], material.citations.label(paper)
    pointers = [squeezed(claim.figure) for claim in claims if claim.figure]
    linked = [figure for pointer in pointers for figure in figures if squeezed(figure.label) == pointer]
    others = [figure for figure in _most_telling(figures, claims) if figure not in linked] if unlinked else []
    exhibits = [_exhibit(figure, label, figure in linked) for figure in (*linked, *others)]
    return [exhibit for exhibit in exhibits if exhibit]
