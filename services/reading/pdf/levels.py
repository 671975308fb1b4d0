"""How deep each heading lies."""

import re

from ..labels import ABSTRACT, BACK_MATTER, USUAL_HEADING, without_number
from .shapes import Block, Role

DEEPEST_UNNUMBERED = 3

Style = tuple[float, str, bool]


def heading_levels(blocks: list[Block]) -> dict[Block, int]:
    """A heading with no number has the level of the numbered ones that look like it, else its size's rank."""
    headings = [block for block in blocks if block.role is Role.HEADING]
    styles: dict[Style, int] = {}
    levels = {}
    roman = False  # in such papers, letters number the subsections
    for block in headings:
        words, level = without_number(block.text)
        roman = roman or block.text.startswith("I. ")
        if roman and re.match(r"[A-H]\. ", block.text):
            level = 2
        if level:
            levels[block] = level
            styles.setdefault(_style(block), level)
        elif BACK_MATTER.match(words):
            levels[block] = 1
        elif USUAL_HEADING.fullmatch(words) and (not styles or words.lower() == "introduction"):
            styles[_style(block)] = 1
    unknown = {_style(block) for block in headings if block not in levels and not ABSTRACT.fullmatch(block.text)}
    for style in sorted(unknown, key=lambda style: (-style[0], not style[2], style[1])):
        above = [level for known, level in styles.items() if known[0] >= style[0]]
        styles.setdefault(style, min(max(above, default=0) + 1, DEEPEST_UNNUMBERED))
    return {block: levels.get(block) or styles.get(_style(block), 1) for block in headings}


def _style(block: Block) -> tuple[float, str, bool]:
    return round(block.size * 2) / 2, block.font.name, block.text.isupper()
