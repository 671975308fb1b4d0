"""Writes a document as GitHub's Markdown, in which no text of a paper can become markup."""

import re
from collections.abc import Iterable
from itertools import groupby

from ..text import one_line
from .blocks import (
    Block,
    Bullets,
    Code,
    Emphasis,
    Heading,
    Line,
    Link,
    Notice,
    Paragraph,
    Picture,
    Reference,
    Span,
    Strong,
    Table,
    Tally,
    plain,
    spaced,
)

# Only what could take effect is escaped: "p < 0.05", "R&D" and "top_k" stay as they are.
_MARKUP = re.compile(r"[\\`*\[|~$]|<(?![ =\d])|<(?=[^ <>]{1,64}@)|&(?=#?\w{1,32};)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_OPENING = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+-]))")


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return "#" * level + " " + re.sub("#$", r"\\#", _escaped(one_line(text)))
        case Paragraph(line):
            return _opening(line)
        case Notice(line):
            return f"> {_opening(line)}"
        case Reference(_, line, number):
            return f"\\[{number}] {_line(line)}" if number else _opening(line)
        case Picture(file, _, description, line):
            return "![" + _escaped(one_line(description)).replace("]", "\\]") + f"]({file})\n\n{_opening(line)}"
        case Bullets(items):
            return "\n".join(f"- {_opening(item)}" for item in items)
        case Table(header, rows):
            cells = [
                [_line([name]) for name in header],
                ["---"] * len(header),
                *([_line(cell, in_table=True) for cell in row] for row in rows),
            ]
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _opening(line: Line) -> str:
    """A line that starts a block, where "# ", "- " and "1. " mean something too."""
    return _BLOCK_OPENING.sub(lambda found: found[0] + "\\", _line(line), count=1)


def _line(line: Line, in_table: bool = False) -> str:
    parts: list[str] = []
    for marked, spans in groupby(line, key=lambda span: isinstance(span, Strong | Emphasis | Tally | Code | Link)):
        if marked:
            parts.extend(_marked(span, in_table) for span in spans)
        else:  # neighbours are escaped as one, or "<" and "b>" would meet unseen
            parts.append(_escaped(spaced(plain(list(spans)))))
    return "".join(parts).strip()


def _marked(span: Span, in_table: bool) -> str:
    text = one_line(plain([span]))
    if not text:
        return ""
    if isinstance(span, Strong):
        return f"**{_escaped(text)}**"
    if isinstance(span, Emphasis | Tally):
        return f"*{_escaped(text)}*"
    if isinstance(span, Link):
        if span.address and span.text:
            return "[" + _escaped(text).replace("]", "\\]") + f"](<{span.address}>)"
        return f"<{span.address}>" if span.address else _escaped(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return fence + padding + (text.replace("|", "\\|") if in_table else text) + padding + fence


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
