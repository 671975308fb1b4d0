"""An outline as a PowerPoint file. The same input always gives the same bytes."""

from datetime import datetime, time
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..files import replacing
from ..text import one_line
from ..writing.citations import SAMPLE_NOTICE
from ..writing.models import Review
from .composing import Frame, compose
from .design import Design
from .models import Outline, Picture, Slide
from .panels import set_line
from .pieces import Drawing
from .tables import Grid
from .templates import open_template
from .theme import NAMESPACES, empty_deck

_LONGEST_PROPERTY = 255  # the format's limit


def render_deck(
    outline: Outline, review: Review, run_folder: Path, destination: Path, template: Path | None = None
) -> None:
    from pptx import Presentation

    from .adopting import design_for

    deck, design = open_template(template) if template else Presentation(empty_deck()), design_for(template)
    for number, slide in enumerate(outline.slides, 1):
        footer = SAMPLE_NOTICE if review.sample else "" if slide.kind == "title" else review.understanding.question
        _draw(deck, design, slide, number, footer, run_folder)
    _describe(deck, review)
    _save(deck, destination)


def _open_picture(picture: Picture, run_folder: Path) -> tuple[Path, tuple[int, int]] | None:
    from PIL import Image

    path = (run_folder / picture.image).resolve()
    if not path.is_relative_to(run_folder.resolve()):
        return None
    try:
        with Image.open(path, formats=["PNG", "JPEG"]) as image:
            size = image.size
            image.verify()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    return path, size


def _draw(deck: Any, design: Design, slide: Slide, number: int, footer: str, run_folder: Path) -> None:
    from . import shapes
    from .restyling import restyle

    picture = None
    if isinstance(slide.visual, Picture) and not (picture := _open_picture(slide.visual, run_folder)):
        slide = slide.model_copy(update={"visual": None})  # the inspection reports it as missing
    page = compose(slide, design, picture[1]) if picture else compose(slide, design)
    if origin := page.layout.origin:
        drawn = deck.slides.add_slide(deck.slide_masters[origin[0]].slide_layouts[origin[1]])
    else:
        drawn = deck.slides.add_slide(deck.slide_layouts.get_by_name(page.layout.name))
    for placeholder in list(drawn.placeholders):  # only those that get content are put back
        drawn.shapes.element.remove(placeholder.element)

    description = slide.visual.description if slide.visual else ""
    for role, slot in page.layout.slots.items():  # in reading order
        if text := page.texts.get(role):
            shapes.add_text(drawn, slot, role.capitalize(), text.box, text.paragraphs)
        elif role == "footer" and not slot.type and footer != SAMPLE_NOTICE:
            continue  # the template has no footer
        elif role == "footer" and one_line(footer) and (text := set_line(slot, footer)).fits:
            shapes.add_text(drawn, slot, "Footer", text.box, text.paragraphs)
        elif role == "number":
            shapes.add_number(drawn, slot, number)
        elif role == "visual" and isinstance(page.visual, Frame) and picture:
            shapes.add_picture(drawn, slot, page.visual.box, picture[0], description)
        elif role == "visual" and isinstance(page.visual, Grid):
            shapes.add_table(drawn, slot, page.visual, description)
        elif role == "visual" and isinstance(page.visual, Drawing):
            shapes.add_diagram(drawn, page.visual, description)
    for bar in page.bars:
        shapes.add_bar(drawn, *bar)
    if design.adopted:
        restyle(drawn, page.layout, design.scale)
    if slide.notes:
        shapes.add_notes(drawn, "\n".join(map(one_line, slide.notes.split("\n"))))


def _describe(deck: Any, review: Review) -> None:
    from pptx.oxml import parse_xml

    properties, question = deck.core_properties, one_line(review.understanding.question)
    properties.title = question if len(question) <= _LONGEST_PROPERTY else "Literature briefing"
    properties.last_modified_by = "litdeck"
    properties.subject = SAMPLE_NOTICE if review.sample else ""
    properties.created = properties.modified = datetime.combine(review.date, time())
    if deck.element.xpath("./p:notesMasterIdLst"):
        return
    for key, relation in deck.part.rels.items():
        if relation.reltype.endswith("/notesMaster"):  # python-pptx leaves it unlisted, which Keynote refuses
            listing = f'<p:notesMasterIdLst {NAMESPACES}><p:notesMasterId r:id="{key}"/></p:notesMasterIdLst>'
            deck.element.insert(1, parse_xml(listing))


def _save(deck: Any, destination: Path) -> None:
    stream = BytesIO()
    deck.save(stream)
    with replacing(destination) as scratch, ZipFile(stream) as dated, ZipFile(scratch, "w") as undated:
        for name in dated.namelist():
            undated.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)
