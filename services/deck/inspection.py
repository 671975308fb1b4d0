"""Finding faults in a saved deck: by measuring its text and, where there is a PDF, in the real render."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from zipfile import BadZipFile

from ..text import one_line, squeezed
from .measuring import EMU_PER_POINT, Box
from .models import Fault, FaultKind, Outline, Slide, Table
from .readback import Found, Word, printed_by_layout, rendered_words, shapes_on

_TOLERANCE = 1.5  # points
_WORDS_NAMED = 6

Flaw = tuple[FaultKind, str]


def inspect_deck(pptx: Path, pdf: Path | None, outline: Outline) -> list[Fault]:
    """Call it in a worker process if there is a PDF."""
    from pptx import Presentation
    from pptx.exc import PackageNotFoundError

    try:
        deck = Presentation(str(pptx))
    except (PackageNotFoundError, BadZipFile, KeyError, SyntaxError):
        return [Fault(slide=1, kind="missing", detail=f"{pptx.name} is missing or cannot be opened")]
    planned, pages = len(outline.slides), _pages(pdf) if pdf else None
    for name, count in (("deck", len(deck.slides)), ("PDF", planned if pages is None else len(pages))):
        if count != planned:
            detail = f"the {name} has {count} of the outline's {planned} slides"
            return [Fault(slide=min(count + 1, planned), kind="missing", detail=detail)]

    canvas = Box(0, 0, (deck.slide_width or 0) / EMU_PER_POINT, (deck.slide_height or 0) / EMU_PER_POINT)
    faults = []
    for number, (drawn, slide) in enumerate(zip(deck.slides, outline.slides, strict=True), 1):
        shapes = list(shapes_on(drawn))
        flaws = [*_absent(slide, shapes), *_misplaced(shapes, canvas)]
        if pages is not None:
            flaws += _misrendered(shapes, pages[number - 1], printed_by_layout(drawn))
        faults += [Fault(slide=number, kind=kind, detail=detail) for kind, detail in flaws]
    return faults


def _pages(pdf: Path) -> list[list[Word]]:
    from pypdfium2 import PdfiumError

    try:
        return rendered_words(pdf)
    except (PdfiumError, OSError):
        return []


def _opening(words: Sequence[str]) -> str:
    return f"“{' '.join(words[:_WORDS_NAMED])}”"


def _absent(slide: Slide, shapes: Sequence[Found]) -> Iterator[Flaw]:
    present = squeezed("".join(shape.text for shape in shapes))
    cells = [cell for row in slide.visual.rows for cell in row] if isinstance(slide.visual, Table) else []
    wanted = [slide.title, *(text for point in (*slide.points, *cells) for text in (point.text, point.source))]
    for text in map(one_line, wanted):
        if squeezed(text) not in present:
            yield "missing", f"the text that begins {_opening(text.split())} is not on the slide"
    if slide.visual and not any(shape.is_visual for shape in shapes):
        yield "missing", f"its {slide.visual.type} is not on the slide"
    yield from (("missing", f"{shape.name} is empty") for shape in shapes if shape.is_empty_placeholder)


def _misplaced(shapes: Sequence[Found], canvas: Box) -> Iterator[Flaw]:
    shown = [shape for shape in shapes if (shape.text or shape.is_picture) and not shape.is_number]
    for shape in shown:
        width, height = shape.box.shared_with(canvas)
        if shape.excess > _TOLERANCE:
            yield "too_long", f"{shape.name} needs {shape.excess:.0f} pt more height than it has"
        elif max(shape.box.width - width, shape.box.height - height) > _TOLERANCE:
            yield "too_long", f"{shape.name} runs off the slide"
    for first, second in combinations(shown, 2):
        if min(first.box.shared_with(second.box)) > _TOLERANCE:
            yield "overlap", f"{first.name} overlaps {second.name}"


def _collide(first: Word, second: Word) -> bool:
    width, height = first.box.shared_with(second.box)
    return width > min(first.box.width, second.box.width) / 2 and height > min(first.box.height, second.box.height) / 2


def _misrendered(shapes: Sequence[Found], words: Sequence[Word], printed: str) -> Iterator[Flaw]:
    rendered = squeezed("".join(word.text for word in words))
    if printed:  # where the template puts its own words is its own affair
        frames = [shape.box for shape in shapes if shape.text and not shape.is_number]
        words = [
            word
            for word in words
            if squeezed(word.text) not in squeezed(printed) or any(frame.holds_centre_of(word.box) for frame in frames)
        ]
    # A glyph from a stand-in font may come out of order, so a word is lost only if its letters are too.
    lacking = Counter(squeezed("".join(shape.text for shape in shapes))) - Counter(rendered)
    for shape in (shape for shape in shapes if not shape.is_number):
        unseen = [word for word in shape.text.split() if squeezed(word) not in rendered]
        if lost := [word for word in unseen if lacking.keys() & set(squeezed(word))]:
            yield "missing", f"the PDF lacks {_opening(lost)} of {shape.name}"
    frames = [shape.box for shape in shapes if shape.text]
    if astray := [word.text for word in words if not any(frame.holds_centre_of(word.box) for frame in frames)]:
        yield "too_long", f"in the PDF, {_opening(astray)} falls outside its box"
    pictures = [shape.box for shape in shapes if shape.is_picture]
    if covered := [word.text for word in words if any(picture.holds_centre_of(word.box) for picture in pictures)]:
        yield "overlap", f"in the PDF, {_opening(covered)} runs into a picture"
    for first, second in combinations([word for word in words if len(word.text) > 1], 2):
        if _collide(first, second):
            yield "overlap", f"in the PDF, “{first.text}” runs into “{second.text}”"
            break
