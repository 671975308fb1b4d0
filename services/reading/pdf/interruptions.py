"""What stands in the way of a sentence that runs on in another column."""

import re

from ..labels import ABSTRACT, REFERENCES, USUAL_HEADING, without_number
from .shapes import Block, Body, Line, Role

_FINISHED = re.compile(r"(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!Fig)(?<!Eq)(?<!\bvs)[.!?:][”’\")]?( ?\[[\d,–-]+\])?$")


def is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-40:]))


def without_interruptions(blocks: list[Block], body: Body) -> list[Block]:
    """Drop the notes and scraps between a sentence's start, low in one column, and its end in the next."""
    dropped: set[Block] = set()
    last, between = None, list[Block]()
    for block in blocks:
        footnote = block.text[0] in "¹²³⁴⁵⁶⁷⁸⁹*∗†‡"
        if block.role is Role.HEADING and without_number(block.text)[1]:
            last, between = None, []
        elif block.prose and not footnote:
            if last and block.text[0].islower() and not is_finished(last.text):
                cut_off = last.lines[-1].box.width > 0.85 * body.width
                moved_on = block.page == last.page + 1 or (block.page == last.page and block.box.top < last.box.top)
                if cut_off and moved_on:
                    dropped.update(b for b in between if _is_scrap(b, body))
            last, between = block, []
        else:
            between.append(block)
    return [block for block in blocks if block not in dropped]


def _is_scrap(block: Block, body: Body) -> bool:
    if block.role is Role.HEADING:
        return not (
            REFERENCES.fullmatch(block.text) or USUAL_HEADING.fullmatch(block.text) or ABSTRACT.match(block.text)
        )
    continues = block.text[0].islower() and block.font == body.font
    return body.has_size(block.size) and not continues and not any(map(has_relation, block.lines))


def has_relation(line: Line) -> bool:
    return bool(re.search("[=≈≤≥←∝]", line.text))
