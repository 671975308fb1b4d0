"""Raised and lowered text, written on the line so that it neither fuses with a word nor changes a number."""

import re

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CITATIONS = re.compile(r"\d{1,3}(?:[,–−-]\d{1,3})*,?")
_TAKES_POWER = re.compile(r"(?:(?<![\d.,])\d{1,2}|(?<![^\W\d])(?:[kcdmnµμ]?m|ft|[^\W\d_]))$")
_TAKES_SQUARE = re.compile(r"(?:\d\.\d+|[=+−×/][^(]*\)|(?<![A-Za-z])(?:[Cc]hi|sec|sin|cos|tau|[A-Z]m|kWm))$")


def raised(before: str, mark: str) -> str:
    """What to write after `before` for the superscript `mark`: " [12]" for a citation, "⁻³" for a power."""
    mark, before = "".join(mark.split()), before[-24:]
    if not mark:
        return ""
    if mark in ("◦", "∘", "°") or (mark == "o" and before.rstrip()[-1:].isdigit()):
        return "°"
    if _CITATIONS.fullmatch(mark):
        power = _TAKES_POWER.search(before) or (mark == "2" and _TAKES_SQUARE.search(before))
        if mark.isdigit() and (power or not before or before[-1] in " ("):
            return mark.translate(_RAISED)
        return f" [{mark.rstrip(',')}]"
    if mark[0] == "°":
        return mark
    if re.fullmatch(r"[-−–+]\d*|\d[-−+]", mark):
        return mark.translate(_RAISED)
    if mark in ("st", "nd", "rd", "th") or not any(map(str.isalnum, mark)):
        return mark
    if mark[0] == "[" and mark[-1] == "]":
        return f" {mark}"
    return f"^{mark}"


def lowered(before: str, mark: str) -> str:
    """CO2 stays searchable as typed, but digits under a digit must not lengthen the number."""
    return mark.translate(_LOWERED) if before[-1:].isdigit() else mark
