"""Write commands.md from the commands themselves: `uv run docs/write_commands.py`."""

from pathlib import Path

import typer

from litdeck.ui.cli import app

PAGE = Path(__file__).with_name("commands.md")


def page():
    lines = ["# Commands", "", "<!-- Written by write_commands.py. -->"]
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [part.name.upper() for part in command.params if part.param_type_name == "argument"]
        lines += ["", f"## `{' '.join(['litdeck', name, *arguments])}`", "", command.help, "", "| | |", "|---|---|"]
        for part in command.params:
            spelt = part.name.upper() if part.param_type_name == "argument" else part.opts[0]
            default = f" Default: {part.show_default}." if isinstance(part.show_default, str) else ""
            lines.append(f"| `{' '.join(filter(None, [spelt, part.metavar]))}` | {part.help}{default} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
