"""A design made from a user's template. Layouts are chosen by their placeholders and geometry, never by name."""

from math import sqrt
from pathlib import Path
from typing import Any

from .design import LITDECK, Design, Purpose
from .measuring import EMU_PER_POINT, Box
from .offers import Offer
from .templates import open_template, refusal

_LEAST_ROOM = (400, 180)
_MOST_COMPARED = 12  # layouts whose artwork is drawn


def design_for(template: Path | None) -> Design:
    if template is None:
        return LITDECK
    deck = open_template(template)
    try:
        design = _adopt(deck)
    except (LookupError, ValueError, SyntaxError, AttributeError, TypeError, ArithmeticError):
        raise refusal(template, "has a damaged theme or layout. Open it in PowerPoint, and save it again.") from None
    if design is None:
        cause = "has no layout with a title and room for content. Add one in PowerPoint, under View > Slide Master."
        raise refusal(template, cause)
    return design


def _adopt(deck: Any) -> Design | None:
    width, height = (deck.slide_width or 9144000) / EMU_PER_POINT, (deck.slide_height or 6858000) / EMU_PER_POINT
    # A slide is shown at the screen's size whatever its own, so type keeps its proportion to the slide.
    scale = min(height / 540, width / 720, max(sqrt(width * height / LITDECK.canvas.area), 1))
    canvas = Box(0, 0, width / scale, height / scale)
    offers = [
        Offer(layout, (first, second), canvas, scale)
        for first, master in enumerate(deck.slide_masters)
        for second, layout in enumerate(master.slide_layouts)
    ]
    offers = [offer for offer in offers if offer.titles]
    plainest = sorted(offers, key=lambda offer: offer.oddness)[:_MOST_COMPARED]
    usable = [offer for offer in plainest if offer.room.width >= _LEAST_ROOM[0] and offer.room.height >= _LEAST_ROOM[1]]
    if not usable:
        return None
    usable = [offer for offer in usable if offer.oddness[0] == usable[0].oddness[0]]
    most = max(offer.space for offer in usable)
    main = next(offer for offer in usable if offer.space >= 0.75 * most)
    # The template's usual text layout may be too narrow for a figure, and still suit a lone quote.
    narrow = next(offer for offer in usable if offer.space >= 0.5 * most)
    twin = next((offer for offer in offers if offer.has_two_columns_like(main)), main)
    layouts = main.content()
    two_parts: tuple[Purpose, ...] = ("pair", "two_rows", "beside", "below", "explained")
    layouts |= {purpose: layout for purpose, layout in twin.content(main).items() if purpose in two_parts}
    layouts["quote"] = narrow.content()["quote"]
    kin = sorted(offers, key=lambda offer: offer.origin[0] != main.origin[0])
    cover = next((offer for offer in kin if offer.is_cover), None) or main
    section = next((offer for offer in kin if offer.type == "secHead"), cover)
    return Design(canvas, {"cover": cover.opening(), "section": section.opening(), **layouts}, scale, adopted=True)
