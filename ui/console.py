"""A console on which text from papers and users stays text."""

from rich.console import Console


def open_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
    if reconfigure := getattr(console.file, "reconfigure", None):
        reconfigure(errors="replace")  # a console with a narrow encoding cannot show every author's name
    return console
