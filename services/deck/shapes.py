"""Drawing text, pictures, tables and diagrams on a python-pptx slide."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.oxml import parse_xml

from ..text import one_line
from .design import DEEP, RULE, Slot
from .diagrams import Drawing, Piece
from .measuring import EMU_PER_POINT, Box, Paragraph, Run
from .tables import CELL_MARGIN_X, CELL_MARGIN_Y, Grid
from .theme import NAMESPACES, SLIDE_NUMBER_FIELD, solid

_PLAIN_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # Office's "No Style, No Grid"


def _xml(markup: str) -> Any:
    """An element from markup that uses the usual prefixes."""
    return parse_xml(f"<root {NAMESPACES}>{markup}</root>")[0]


def _emu(points: float) -> int:
    return round(points * EMU_PER_POINT)


def _run(run: Run, size: float, slot: Slot | None) -> str:
    # What the layout says already is left to it, so that a change to the master reaches the slides.
    attributes = "" if slot and slot.sizes[0] == size else f' sz="{round(size * 100)}"'
    attributes += "" if slot and slot.bold == run.bold else f' b="{run.bold:d}"'
    return (
        f"<a:r><a:rPr{attributes}>{solid(run.colour) if run.colour else ''}</a:rPr><a:t>{escape(run.text)}</a:t></a:r>"
    )


def _write(body: Any, paragraphs: Sequence[Paragraph], slot: Slot | None = None) -> None:
    for old in body.findall("{*}p"):
        body.remove(old)
    for paragraph in paragraphs:
        align = paragraph.align or (None if slot else "l")
        attributes = f' algn="{align}"' if align else ""
        space = f'<a:spcBef><a:spcPts val="{round(paragraph.before * 100)}"/></a:spcBef>'
        runs = "".join(_run(run, paragraph.size, slot) for run in paragraph.runs if run.text)
        end = "" if runs else f'<a:endParaRPr sz="{round(paragraph.size * 100)}"/>'
        body.append(_xml(f"<a:p><a:pPr{attributes}>{space}</a:pPr>{runs}{end}</a:p>"))


def _placeholder_tag(slot: Slot) -> str:
    return f'<p:ph type="{slot.type}" idx="{slot.index}"/>' if slot.index else f'<p:ph type="{slot.type}"/>'


def _add_placeholder(slide: Any, slot: Slot, name: str, content: str = "<a:p/>") -> Any:
    number = max((int(value) for value in slide.element.xpath("//p:cNvPr/@id")), default=0) + 1
    slide.shapes.element.append(
        _xml(
            f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="{name}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
            f"<p:nvPr>{_placeholder_tag(slot)}</p:nvPr></p:nvSpPr><p:spPr/>"
            f"<p:txBody><a:bodyPr><a:noAutofit/></a:bodyPr><a:lstStyle/>{content}</p:txBody></p:sp>"
        )
    )
    return slide.shapes[-1]


def add_text(slide: Any, slot: Slot, name: str, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    shape = _add_placeholder(slide, slot, name)
    _write(shape.element.txBody, paragraphs, slot)
    if box != slot.box:
        shape.left, shape.top, shape.width, shape.height = box.in_emu()


def add_number(slide: Any, slot: Slot, number: int) -> None:
    _add_placeholder(slide, slot, "Slide number", f"<a:p><a:fld {SLIDE_NUMBER_FIELD}><a:t>{number}</a:t></a:fld></a:p>")


def _label(shape: Any, name: str, description: str, slot: Slot | None = None) -> None:
    shape.name = name
    shape.element.xpath("./*/p:cNvPr")[0].set("descr", one_line(description) or name)
    if slot:
        shape.element.xpath("./*/p:nvPr")[0].insert(0, _xml(_placeholder_tag(slot)))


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
            cell.replace(cell.get_or_add_tcPr(), _xml(_cell_style(header=place == 0)))
    frame.height = _emu(grid.box.height)
    _label(frame, "Table", description, slot)


def _add_piece(shapes: Any, piece: Piece) -> None:
    left, top, width, height = piece.box.in_emu()
    fill = solid(piece.colour) if piece.colour else "<a:noFill/>"
    if piece.form in ("line", "arrow"):
        shape = shapes.add_connector(MSO_CONNECTOR.STRAIGHT, left, top, left + width, top + height)
        head = '<a:tailEnd type="triangle"/>' if piece.form == "arrow" else ""
        shape.element.spPr.append(_xml(f'<a:ln w="25400">{fill}{head}</a:ln>'))
        for end, (place, side) in zip(("stCxn", "endCxn"), piece.joins or (), strict=False):
            glue = _xml(f'<a:{end} id="{shapes[place].shape_id}" idx="{side}"/>')
            shape.element.xpath("./*/p:cNvCxnSpPr")[0].append(glue)
        return
    shape = shapes.add_shape(MSO_SHAPE.OVAL if piece.form == "dot" else MSO_SHAPE.RECTANGLE, left, top, width, height)
    shape.element.spPr.extend([_xml(fill), _xml("<a:ln><a:noFill/></a:ln>")])
    if piece.text:
        body = shape.element.txBody
        insets = " ".join(f'{side}Ins="{_emu(piece.inset)}"' for side in "ltrb")
        body.replace(
            body[0], _xml(f'<a:bodyPr wrap="square" {insets} anchor="{piece.anchor}"><a:noAutofit/></a:bodyPr>')
        )
        _write(body, piece.text)


def add_diagram(slide: Any, drawing: Drawing, description: str) -> None:
    group = slide.shapes.add_group_shape()
    for piece in drawing.pieces:
        _add_piece(group.shapes, piece)
    _label(group, "Diagram", description)
