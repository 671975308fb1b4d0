"""Figures that stand on another page than their caption."""

from dataclasses import dataclass

from ..labels import label_of
from ..models import Figure
from .shapes import Box, Page, Role, around

SMALLEST_PLATE = 0.1  # of the page's area


@dataclass
class Placed:
    figure: Figure
    page: Page
    box: Box | None


def with_plates(found: list[Placed], pages: list[Page]) -> list[Placed]:
    """Give captions that have no picture the one that is certainly theirs. The figure's page is then the picture's."""
    kept: list[Placed] = []
    waiting: dict[str, Placed] = {}
    for placed in found:
        label = label_of(placed.figure.caption)
        if label and not label.rest and placed.box and (legend := waiting.pop(placed.figure.label, None)):
            _move(legend, placed.page, placed.box)  # a manuscript repeats the bare label beside the picture
            continue
        kept.append(placed)
        if placed.box is None:
            waiting[placed.figure.label] = placed
    legends = list(waiting.values())
    plates = {page.number: (page, box) for page in pages if legends and (box := _plate(page))}
    later = [plate for number, plate in plates.items() if number > legends[-1].page.number]
    if len(legends) > 1 and len(later) == len(legends) and len(plates) == len(later):
        for legend, plate in zip(legends, later, strict=True):
            _move(legend, *plate)
        return kept
    for legend in legends:
        near = [number for number in (legend.page.number - 1, legend.page.number + 1) if number in plates]
        if len(near) == 1 and sum(abs(other.page.number - near[0]) == 1 for other in legends) == 1:
            _move(legend, *plates.pop(near[0]))
    return kept


def _move(legend: Placed, page: Page, box: Box) -> None:
    legend.page, legend.box, legend.figure.page = page, box, page.number
    for block in page.blocks:
        if box.holds_centre_of(block.box):
            block.role = Role.FLOAT


def _plate(page: Page) -> Box | None:
    """The picture on a page that holds no running text, caption or table."""
    if page.number == 1 or any(block.prose or block.role in (Role.CAPTION, Role.FLOAT) for block in page.blocks):
        return None
    if not (shapes := [box for box in page.drawings if min(box.width, box.height) > 3.5]):
        return None
    box = around(shapes)
    box = around([box, *(block.box for block in page.blocks if box.grown(25).holds_centre_of(block.box))])
    return box.grown(3) if box.width * box.height > SMALLEST_PLATE * page.width * page.height else None
