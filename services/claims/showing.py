"""A claim's text as it may stand between quotation marks."""

import re

from ..checking.edits import tidy
from ..text import words
from .models import Claim


def as_quoted(claim: Claim) -> str:
    """Words added to spell out an acronym go in square brackets, as in "DH [district heating]" for "DH"."""
    text = claim.text
    for found in reversed(list(re.finditer(r" \(([\w-]{2,12})\)", text))):
        if found[0] in claim.quote:
            continue
        short = found[1]
        openings = [word.start() for word in re.finditer(r"\S+", text[: found.start()])][-len(short) - 3 :]
        for start in reversed(openings):
            long, lead = text[start : found.start()], " ".join([*words(text[:start])[-1:], *words(short)])
            fits = long[0].casefold() == short[0].casefold() and (not start or lead in " ".join(words(claim.quote)))
            if fits and len(long) > len(short):
                text = f"{text[:start]}{short} [{long}]{text[found.end() :]}"
                break
    quoted = iter(words(claim.quote))
    return text if all(word in quoted for word in words(re.sub(r"\[[^][]*\]", "", text))) else tidy(claim.quote)


def spelt_out(claim: Claim) -> dict[str, str]:
    """The acronyms that were spelt out in the claim's text, with their long forms."""
    found = re.findall(r"([\w-]+) \[([^][]+)\]", as_quoted(claim))
    return {short: long for short, long in found if f"[{long}]" not in claim.quote}
