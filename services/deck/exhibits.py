"""A paper's figure or table as a slide shows it: whole, legible and under its own caption."""

import re

from ..claims.models import Claim
from ..claims.standing import sentences
from ..text import one_line
from ..writing.models import PaperFigure
from .composing import compose, suits
from .material import Material
from .models import Picture, Point, Slide, Table
from .ties import Tie, caption_of, ties_of

SMALLEST_PRINT = 7.0  # points, of the text inside a figure on the slide

_USUAL_PRINT = 6.5  # taken for a picture that has no text layer
_PIXELS_PER_POINT = 3
_MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS, _LONGEST_CELL = 12, 8, 56, 90
_MOST_COLUMNS_BESIDE = 5  # a quote
_LEAST_FILLED = 0.8
_CAPTION_WORDS = 7  # a caption that is shorter than this takes its next sentence too
_PANEL = re.compile(r"\(?(?:[a-h]\)|(?:left|right|middle|cent(?:er|re)|top|bottom)[:)])", re.IGNORECASE)


def exhibit_for(material: Material, claim: Claim) -> Picture | Table | None:
    """Evidence that the paper itself ties to the claim, and that is legible beside it."""
    for tie in ties_of(material, claim):
        if tie.tight and (exhibit := exhibit_of(material, tie)):
            slide = Slide(kind="finding", title="", points=[Point(text=one_line(claim.text))], visual=exhibit)
            if print_size(slide, tie.figure) >= SMALLEST_PRINT:
                return exhibit
    return None


def print_size(slide: Slide, figure: PaperFigure) -> float:
    """How large the text inside the slide's figure comes out, in points; 0 if the slide cannot hold it."""
    if slide.points and isinstance(slide.visual, Table) and len(slide.visual.header) > _MOST_COLUMNS_BESIDE:
        return 0
    if not (figure.image and figure.width and figure.height):
        return SMALLEST_PRINT * 2 * compose(slide).body_fits
    pixels = (round(figure.width * _PIXELS_PER_POINT) or 1, round(figure.height * _PIXELS_PER_POINT) or 1)
    page = compose(slide, pixels=pixels)
    if not page.body_fits or page.visual is None:
        return 0
    return (figure.text_size or _USUAL_PRINT) * page.visual.box.width / figure.width


def exhibit_of(material: Material, tie: Tie) -> Picture | Table | None:
    figure, paper = tie.figure, material.citations.label(tie.figure.paper)
    caption = _caption(figure, material)
    if caption is None and tie.link == "mention":  # the quote says what it shows
        caption = _caption(figure.model_copy(update={"caption": ""}), material)
    if caption is None:
        return None
    description = f"From {paper}. {one_line(figure.caption) or figure.label}"
    if figure.image:
        return Picture(image=figure.image, caption=caption, description=description)
    grid = _with_one_header(figure.rows)
    if not _is_tidy(grid):
        return None
    # Significance stars, which read as Markdown where they stand together.
    header, *rows = [[cell.replace("**", "* *") for cell in row] for row in grid]
    cells = [[Point(text=cell) for cell in row] for row in rows]
    return Table(header=header, rows=cells, caption=caption, description=description, borrowed=True)


def _with_one_header(rows: list[list[str]]) -> list[list[str]]:
    """Two header rows as one, where it is plain what each heading spans: every span opens with the same subheading."""
    if len(rows) < 3 or len(rows[0]) != len(rows[1]) or len(rows[0]) < 3 or one_line(rows[1][0]):
        return rows
    upper, lower = ([one_line(cell) for cell in row[1:]] for row in rows[:2])
    if not (upper[0] and all(lower)) or [bool(cell) for cell in upper] != [cell == lower[0] for cell in lower]:
        return rows
    spans = [next(filter(None, upper[column::-1])) for column in range(len(upper))]
    return [[rows[0][0], *(f"{span}: {cell}" for span, cell in zip(spans, lower, strict=True))], *rows[2:]]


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


def _caption(figure: PaperFigure, material: Material) -> str | None:
    """The credit, and as many of the caption's opening sentences as it needs; None if even one is too long."""
    credit = f"{one_line(figure.label)} of {material.citations.label(figure.paper)}"
    credit = material.citations.marked(figure.paper, credit + (f", p. {figure.page}" if figure.page else ""))
    caption, shown = None, ""
    for sentence in sentences(caption_of(figure)):
        if len(shown.split()) >= _CAPTION_WORDS and not _PANEL.match(sentence):
            break
        shown = f"{shown} {sentence}".strip()
        longer = f"{credit}: {shown}" if shown else credit
        if not suits("caption", longer):
            break
        caption = longer
    return caption
