"""Advance widths: Arial's, which ship with litdeck, or those of an installed font."""

import json
import os
import re
import shutil
import subprocess
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from ..text import squeezed

ARIAL = "Arial"
_LIKE_ARIAL = {"arial", "helvetica", "liberationsans", "arimo"}
_TWINS = {  # free fonts with the same widths, which LibreOffice takes in their place
    "timesnewroman": "Liberation Serif",
    "couriernew": "Liberation Mono",
    "arialnarrow": "Liberation Sans Narrow",
    "calibri": "Carlito",
    "cambria": "Caladea",
}
_UNKNOWN_WIDTH = 0.85  # of an em: generous, since some other font will stand in
# A missing font may be replaced by one as wide as DejaVu Sans or Verdana.
_STAND_IN_MARGIN = {False: 1.16, True: 1.23}
_MONOSPACED, _MONOSPACED_WIDTH = re.compile(r"mono(?!type)|courier|consol|typewriter", re.IGNORECASE), 0.61
_FOLDERS = ("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts", "/usr/share/fonts", "~/.local/share/fonts")
_SUFFIXES = (".ttf", ".otf", ".ttc")
_SEARCH_SECONDS = 20


@cache
def _shipped(bold: bool) -> dict[str, float]:
    table = json.loads(files(__package__).joinpath("arial_widths.json").read_text(encoding="utf-8"))
    by_width = table["bold" if bold else "regular"]
    return {character: int(width) / 1000 for width, characters in by_width.items() for character in characters}


def unlisted_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    return 1 if unicodedata.east_asian_width(character) in "WF" else _UNKNOWN_WIDTH


def _candidates(family: str, bold: bool) -> list[Path]:
    """The files that may hold the font: fontconfig's answer or, without it, those with a like name."""
    if matcher := shutil.which("fc-match"):
        pattern = ":family=" + re.sub(r"([\\:,=_-])", r"\\\1", family) + (":bold" if bold else "")
        with suppress(OSError, ValueError, subprocess.SubprocessError):
            found = subprocess.run([matcher, "-f", "%{file}", pattern], capture_output=True, timeout=_SEARCH_SECONDS)
            return [Path(os.fsdecode(found.stdout))]
    windows = [f"{os.environ.get('WINDIR')}/Fonts", f"{os.environ.get('LOCALAPPDATA')}/Microsoft/Windows/Fonts"]
    paths = (path for folder in (*_FOLDERS, *windows) for path in Path(os.path.expanduser(folder)).rglob("*"))
    start = squeezed(family)[:4]
    return sorted(path for path in paths if path.suffix.lower() in _SUFFIXES and squeezed(path.stem).startswith(start))


def _installed(family: str, bold: bool) -> dict[str, float] | None:
    from fontTools.ttLib import TTCollection, TTFont

    for path in _candidates(family, bold):
        with suppress(Exception), path.open("rb") as file:  # a damaged font raises anything
            for font in TTCollection(file, lazy=True) if path.suffix.lower() == ".ttc" else [TTFont(file, lazy=True)]:
                named = squeezed(font["name"].getDebugName(1) or "") == squeezed(family)
                if named and font["head"].macStyle & 3 == bold:
                    advances, em = font["hmtx"], font["head"].unitsPerEm
                    return {chr(code): advances[glyph][0] / em for code, glyph in font.getBestCmap().items()}
    return None


@cache
def widths_of(family: str, bold: bool) -> dict[str, float]:
    """In ems, by character."""
    if squeezed(family) in _LIKE_ARIAL:
        return _shipped(bold)
    for name in filter(None, (family, _TWINS.get(squeezed(family)))):
        if installed := _installed(name, bold):
            return installed
    least = _MONOSPACED_WIDTH if _MONOSPACED.search(family) else 0
    return {character: max(width * _STAND_IN_MARGIN[bold], least) for character, width in _shipped(bold).items()}
