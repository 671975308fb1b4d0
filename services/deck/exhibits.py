"""Which of a paper's figures and tables may go beside a claim, and under what caption."""

import re
from collections.abc import Sequence

from ..claims.models import Claim
from ..text import one_line, squeezed, stems
from ..writing.models import PaperFigure
from .composing import suits
from .material import Material
from .models import Picture, Point, Table
from .titles import sentences

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 12, 8, 90
_LEAST_FILLED = 0.8
_CAPTION_WORDS = 14  # a caption that is shorter than this takes its next sentence too
_LABEL = re.compile(r"^(?:fig(?:ure)?|tab(?:le)?|scheme)\.? ?[A-Z]?\.?[\dIVX]+(?:\.\d+)?[.:|—–\- ]*", re.IGNORECASE)
_RESULTS = re.compile(
    r"\b(?:results?|performance|compar\w+|versus|vs|accuracy|scores?|effects?|improve\w*|curves?|outperform\w*"
    r"|efficiency|reduc\w+|increas\w+|savings?|outcomes?|rates?|risk|survival|change|differences?)\b",
    re.IGNORECASE,
)
_DESIGN = re.compile(
    r"\b(?:overview|architecture|schemat\w+|framework|diagram|pipeline|illustrat\w+|workflow|concept\w*|proposed)\b",
    re.IGNORECASE,
)
_INCIDENTAL = re.compile(
    r"\b(?:screen ?shots?|hyper-?parameters?|settings|notations?|nomenclature|abbreviations|photo\w*|statistics"
    r"|examples? (?:of|from)|parameters|characteristics|learning rates?|list of|continued)\b",
    re.IGNORECASE,
)


def _is_tidy(rows: list[list[str]]) -> bool:
    """A table that was misread shows it by ragged rows, gaps, run-on cells or a missing header."""
    if not 2 <= len(rows) <= _MOST_ROWS or not 2 <= len(rows[0]) <= _MOST_COLUMNS:
        return False
    cells = [one_line(cell) for row in rows for cell in row]
    return (
        all(len(row) == len(rows[0]) for row in rows)
        and all(map(one_line, rows[0][1:]))
        and sum(map(bool, cells)) >= _LEAST_FILLED * len(cells)
        and max(map(len, cells)) <= _LONGEST_CELL
    )


def _caption(figure: PaperFigure, paper: str) -> str | None:
    """The credit, and as many of the caption's opening sentences as it needs; None if even one is too long."""
    credit = f"{one_line(figure.label)} of {paper}" + (f", p. {figure.page}" if figure.page else "")
    caption, shown = None, ""
    for sentence in sentences(_LABEL.sub("", one_line(figure.caption))):
        shown = f"{shown} {sentence}".strip()
        longer = f"{credit}: {shown}" if shown else credit
        if not suits("caption", longer):
            break
        caption = longer
        if len(shown.split()) >= _CAPTION_WORDS:
            break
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


def _telling(figure: PaperFigure, claims: Sequence[Claim], place: int) -> float:
    """Above zero if the caption suggests that the figure is worth showing beside these claims."""
    caption = _LABEL.sub("", one_line(figure.caption))
    opening = sentences(caption)[0]
    said, shown = set(stems(" ".join(claim.text for claim in claims))), set(stems(caption))
    shared = len(said & shown) / (len(shown) + 4) ** 0.5
    about_results = any(claim.kind == "finding" for claim in claims)
    about_method = any(claim.kind != "finding" for claim in claims)
    cue = 0.7 * bool(about_results and _RESULTS.search(opening)) + 0.6 * bool(about_method and _DESIGN.search(opening))
    return shared + cue - 1.5 * bool(_INCIDENTAL.search(opening)) - 0.04 * place - 0.3 * (not figure.image) - 0.2


def exhibits_for(material: Material, claims: Sequence[Claim], unlinked: bool = True) -> list[Picture | Table]:
    """Those that the claims point to, then, if `unlinked`, the paper's others, the most telling first."""
    paper = claims[0].paper
    figures, label = material.figures[paper], material.citations.label(paper)
    pointers = [squeezed(claim.figure) for claim in claims if claim.figure]
    linked = [figure for pointer in pointers for figure in figures if squeezed(figure.label) == pointer]
    scored = [
        (_telling(figure, claims, place), figure)
        for kind in (True, False)
        for place, figure in enumerate(figure for figure in figures if bool(figure.image) is kind)
        if unlinked and figure not in linked
    ]
    others = [figure for score, figure in sorted(scored, key=lambda pair: -pair[0]) if score > 0]
    exhibits = [_exhibit(figure, label, figure in linked) for figure in (*linked, *others)]
    return [exhibit for exhibit in exhibits if exhibit]
