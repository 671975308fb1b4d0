"""A figure as a picture."""

import re
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import pypdfium2

from ..models import Figure
from .shapes import Box, Page

LONG_SIDE = 1800  # pixels: a full slide's width
LARGEST_SCALE = 5.0  # 360 dots an inch. For a patterned fill, pdfium's memory grows with the square of this
BORDER = 12  # pixels
FEWEST_CHARACTERS = 8

_PANEL = re.compile(r"\(?[a-zA-Z]\)|[a-zA-Z]$")


def crop(figure: Figure, pdf: Any, page: Page, box: Box, target: Path) -> None:
    """Save that part of the page, without readers' annotations. Unless it is blank, note it on the figure."""
    from PIL import ImageOps

    scale = min(LONG_SIDE / max(box.width, box.height), LARGEST_SCALE)
    margins = (box.left, page.height - box.bottom, page.width - box.right, box.top)
    try:
        with closing(pdf[page.number - 1]) as source:
            source.set_rotation(page.rotation)
            bitmap = source.render(scale=scale, crop=[max(margin, 0) for margin in margins], draw_annots=False)
            image = bitmap.to_pil().convert("RGB")
    except (pypdfium2.PdfiumError, ValueError):
        return
    inked = image.convert("L").point(lambda shade: 255 * (shade < 250)).getbbox()
    if inked is None or min(inked[2] - inked[0], inked[3] - inked[1]) < 10 * scale:
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    image = ImageOps.expand(image.crop(inked), BORDER, "white")
    image.save(target, compress_level=3)
    figure.image, figure.text_size = target.name, _text_size(page, box)
    figure.width, figure.height = round(image.width / scale, 1), round(image.height / scale, 1)


def _text_size(page: Page, box: Box) -> float | None:
    """The median over its characters. Panel letters under a bitmap say nothing of the text drawn in it."""
    lines = [line for line in page.lines if box.holds_centre_of(line.box) and not _PANEL.match(line.text)]
    sizes = [line.size for line in lines for _ in line.text]
    return round(median(sizes), 1) if len(sizes) >= FEWEST_CHARACTERS else None
