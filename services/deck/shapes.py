"""Drawing text, pictures, tables and diagrams on a python-pptx slide."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.oxml import parse_xml

from ..text import one_line
from .design import DEEP, INK, RULE, Slot
from .measuring import EMU_PER_POINT, Box, Paragraph, Run
from .pieces import Drawing, Piece
from .tables import CELL_MARGIN_X, CELL_MARGIN_Y, Grid
from .theme import NAMESPACES, SLIDE_NUMBER_FIELD, geometry, solid

_PLAIN_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # Office's "No Style, No Grid"
_NOTES = Box(54, 342, 432, 324)
_DECORATIVE = (
    '<a:extLst><a:ext uri="{C183D7F6-B498-43B3-948B-1728B52AA6E4}"><adec:decorative val="1" '
    'xmlns:adec="http://schemas.microsoft.com/office/drawing/2017/decorative"/></a:ext></a:extLst>'
)


def element_from(markup: str) -> Any:
    """An element from markup that uses the usual prefixes."""
    return parse_xml(f"<root {NAMESPACES}>{markup}</root>")[0]


def _emu(points: float) -> int:
    return round(points * EMU_PER_POINT)


def _run(run: Run, size: float, slot: Slot | None) -> str:
    # What the layout says already is left to it, so that a change to the master reaches the slides.
    said = slot if slot and not slot.stated else None
    attributes = "" if said and said.sizes[0] == size else f' sz="{round(size * 100)}"'
    attributes += "" if said and said.bold == run.bold else f' b="{run.bold:d}"'
    colour = run.colour or (None if said else slot.colour if slot else INK)
    return f"<a:r><a:rPr{attributes}>{solid(colour) if colour else ''}</a:rPr><a:t>{escape(run.text)}</a:t></a:r>"


def _reads_leftwards(paragraph: Paragraph) -> bool:
    ways = [unicodedata.bidirectional(character) for run in paragraph.runs for character in run.text]
    return ways.count("R") + ways.count("AL") > ways.count("L")


def _write(body: Any, paragraphs: Sequence[Paragraph], slot: Slot | None = None) -> None:
    for old in body.findall("{*}p"):
        body.remove(old)
    for paragraph in paragraphs:
        align = paragraph.align or (None if slot and not slot.stated else slot.align if slot else "l")
        if leftwards := _reads_leftwards(paragraph):
            align = "ctr" if align == "ctr" else "r"
        attributes = (f' algn="{align}"' if align else "") + (' rtl="1"' if leftwards else "")
        space = f'<a:spcBef><a:spcPts val="{round(paragraph.before * 100)}"/></a:spcBef>'
        runs = "".join(_run(run, round(paragraph.size * run.scale, 2), slot) for run in paragraph.runs if run.text)
        end = "" if runs else f'<a:endParaRPr sz="{round(paragraph.size * 100)}"/>'
        body.append(element_from(f"<a:p><a:pPr{attributes}>{space}</a:pPr>{runs}{end}</a:p>"))


def _placeholder_tag(slot: Slot) -> str:
    return f'<p:ph type="{slot.type}" idx="{slot.index}"/>' if slot.index else f'<p:ph type="{slot.type}"/>'


def _next_id(slide: Any) -> int:
    return max((int(value) for value in slide.element.xpath("//p:cNvPr/@id")), default=0) + 1


def _add_placeholder(slide: Any, slot: Slot, name: str, content: str = "<a:p/>", stated: Box | None = None) -> Any:
    """With a `stated` box, the shape spells out its place and look. A slot with no type gives a text box."""
    kind = '<p:cNvSpPr txBox="1"/><p:nvPr/>'
    if slot.type:
        kind = f'<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr>{_placeholder_tag(slot)}</p:nvPr>'
    look = frame = ""
    if stated:
        look = geometry(stated) + (solid(slot.fill) if slot.fill else "" if name == "Title" else "<a:noFill/>")
        insets = " ".join(f'{side}Ins="{_emu(slot.inset)}"' for side in "ltrb")
        frame = f' wrap="square" numCol="1" {insets} anchor="{slot.anchor}" anchorCtr="0"'
    slide.shapes.element.append(
        element_from(
            f'<p:sp><p:nvSpPr><p:cNvPr id="{_next_id(slide)}" name="{name}"/>{kind}</p:nvSpPr><p:spPr>{look}</p:spPr>'
            f"<p:txBody><a:bodyPr{frame}><a:noAutofit/></a:bodyPr><a:lstStyle/>{content}</p:txBody></p:sp>"
        )
    )
    return slide.shapes[-1]


def add_text(slide: Any, slot: Slot, name: str, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    shape = _add_placeholder(slide, slot, name, stated=box if slot.stated else None)
    _write(shape.element.txBody, paragraphs, slot)
    if box != slot.box:
        shape.left, shape.top, shape.width, shape.height = box.in_emu()


def add_bar(slide: Any, box: Box, colour: str) -> None:
    slide.shapes.element.append(
        element_from(
            f'<p:sp><p:nvSpPr><p:cNvPr id="{_next_id(slide)}" name="Rule">{_DECORATIVE}</p:cNvPr><p:cNvSpPr/><p:nvPr/>'
            f"</p:nvSpPr><p:spPr>{geometry(box)}{solid(colour)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>"
        )
    )


def add_number(slide: Any, slot: Slot, number: int) -> None:
    _add_placeholder(slide, slot, "Slide number", f"<a:p><a:fld {SLIDE_NUMBER_FIELD}><a:t>{number}</a:t></a:fld></a:p>")


def add_notes(slide: Any, notes: str) -> None:
    page = slide.notes_slide
    if page.notes_placeholder is None:  # a template's notes master may have no place for them
        _add_placeholder(page, Slot(1, "body", _NOTES, (12,)), "Notes", stated=_NOTES)
    page.notes_text_frame.text = notes


def _label(shape: Any, name: str, description: str, slot: Slot | None = None) -> None:
    shape.name = name
    shape.element.xpath("./*/p:cNvPr")[0].set("descr", one_line(description) or name)
    if slot and slot.type:
        shape.element.xpath("./*/p:nvPr")[0].insert(0, element_from(_placeholder_tag(slot)))


def add_picture(slide: Any, slot: Slot, box: Box, image: Path, description: str) -> None:
    _label(slide.shapes.add_picture(str(image), *box.in_emu()), "Figure", description, slot)


def _cell_style(header: bool) -> str:
    sides = "".join(f'<a:ln{side} w="0"><a:noFill/></a:ln{side}>' for side in "LR")
    rules = "".join(f'<a:ln{side} w="9525">{solid(DEEP if header else RULE)}</a:ln{side}>' for side in "TB")
    x, y = _emu(CELL_MARGIN_X), _emu(CELL_MARGIN_Y)
    fill = solid(DEEP) if header else "<a:noFill/>"
    return f'<a:tcPr marL="{x}" marR="{x}" marT="{y}" marB="{y}" anchor="ctr">{sides}{rules}{fill}</a:tcPr>'


def add_table(slide: Any, slot: Slot, grid: Grid, description: str) -> None:
    frame = slide.shapes.add_table(len(grid.heights), len(grid.widths), *grid.box.in_emu())
    frame.table.horz_banding = False
    frame.element.xpath(".//a:tableStyleId")[0].text = _PLAIN_TABLE_STYLE
    for column, width in zip(frame.table.columns, grid.widths, strict=True):
        column.width = _emu(width)
    for place, row in enumerate(frame.element.xpath(".//a:tr")):
        row.set("h", str(_emu(grid.heights[place])))
        for cell, paragraphs in zip(row.tc_lst, grid.cells[place], strict=True):
            _write(cell.get_or_add_txBody(), paragraphs)
            cell.replace(cell.get_or_add_tcPr(), element_from(_cell_style(header=place == 0)))
    frame.height = _emu(grid.box.height)
    _label(frame, "Table", description, slot)


def _add_piece(shapes: Any, piece: Piece) -> None:
    left, top, width, height = piece.box.in_emu()
    fill = solid(piece.colour) if piece.colour else "<a:noFill/>"
    if piece.form in ("line", "arrow"):
        shape = shapes.add_connector(MSO_CONNECTOR.STRAIGHT, left, top, left + width, top + height)
        head = '<a:tailEnd type="triangle"/>' if piece.form == "arrow" else ""
        shape.element.spPr.append(element_from(f'<a:ln w="25400">{fill}{head}</a:ln>'))
        for end, (place, side) in zip(("stCxn", "endCxn"), piece.joins or (), strict=False):
            glue = element_from(f'<a:{end} id="{shapes[place].shape_id}" idx="{side}"/>')
            shape.element.xpath("./*/p:cNvCxnSpPr")[0].append(glue)
        return
    shape = shapes.add_shape(MSO_SHAPE.OVAL if piece.form == "dot" else MSO_SHAPE.RECTANGLE, left, top, width, height)
    shape.element.spPr.extend([element_from(fill), element_from("<a:ln><a:noFill/></a:ln>")])
    if piece.text:
        body = shape.element.txBody
        insets = " ".join(f'{side}Ins="{_emu(piece.inset)}"' for side in "ltrb")
        body.replace(
            body[0], element_from(f'<a:bodyPr wrap="square" {insets} anchor="{piece.anchor}"><a:noAutofit/></a:bodyPr>')
        )
        _write(body, piece.text)


def add_diagram(slide: Any, drawing: Drawing, description: str) -> None:
    group = slide.shapes.add_group_shape()
    for piece in drawing.pieces:
        _add_piece(group.shapes, piece)
    _label(group, "Diagram", description)
