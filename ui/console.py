"""A console on which text from papers and users stays text."""

import re
import textwrap

from rich.console import Console

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LEAD = re.compile(r" *(\d+\. |- )?")
_WIDEST = 110


def open_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if reconfigure := getattr(console.file, "reconfigure", None):
        reconfigure(errors="replace")  # a console with a narrow encoding cannot show every author's name
    return console


def show_text(console: Console, text: str, style: str | None = None) -> None:
    """With no escape sequence that a paper may hold. A terminal gets hanging indents, and a pipe whole lines."""
    for line in _CONTROLS.sub("", text).split("\n"):
        if console.is_terminal and (lead := _LEAD.match(line)):
            width = min(console.width, _WIDEST)
            indent = " " * lead.end()
            line = textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
        console.print(line, style=style)
