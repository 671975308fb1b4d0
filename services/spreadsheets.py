"""Text that stays text in a spreadsheet."""

import re

from .text import one_line


def inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and in some countries starts one at each semicolon."""
    cell = re.sub(r';(?="*[=+@-])', "; ", one_line(cell))
    return f"'{cell}" if cell.startswith(tuple("=+-@＝＋－＠")) else cell
