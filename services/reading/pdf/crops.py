"""A figure as a picture."""

from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2

from .shapes import Box, Page

LONG_SIDE = 1800  # pixels: a full slide's width
LARGEST_SCALE = 7.0  # about 500 dots an inch
BORDER = 12  # pixels


def crop(pdf: Any, page: Page, box: Box, target: Path) -> str | None:
    """Save that part of the page, without readers' annotations. Gives the file's name, or None if it is blank."""
    from PIL import ImageOps

    scale = min(LONG_SIDE / max(box.width, box.height), LARGEST_SCALE)
    margins = (box.left, page.height - box.bottom, page.width - box.right, box.top)
    try:
        with closing(pdf[page.number - 1]) as source:
            source.set_rotation(page.rotation)
            bitmap = source.render(scale=scale, crop=[max(margin, 0) for margin in margins], draw_annots=False)
            image = bitmap.to_pil().convert("RGB")
    except (pypdfium2.PdfiumError, ValueError):
        return None
    inked = image.convert("L").point(lambda shade: 255 * (shade < 250)).getbbox()
    if inked is None or min(inked[2] - inked[0], inked[3] - inked[1]) < 10 * scale:
        return None
    target.parent.mkdir(parents=True, exist_ok=True)
    ImageOps.expand(image.crop(inked), BORDER, "white").save(target, compress_level=3)
    return target.name
