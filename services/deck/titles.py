"""Slide titles: a claim that can stand as one, and titles that differ from each other."""

import re
from collections.abc import Sequence

from ..checking.edits import name_authors, tidy
from ..claims.models import Claim
from ..text import one_line, stems
from .composing import suits_title
from .models import Slide
from .typesetting import as_set

_FEWEST_WORDS, _SELF_EXPLAINING_WORDS, _MOST_WORDS = 4, 9, 22
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|I|[Mm]y)\b")
_LEANS_ON_CONTEXT = re.compile(
    r"^(?:It|Its|They|Their|Such|Both|That|Here|Then|And|But|So|As|Again|Instead|If)\b"
    r"|\b(?:[Tt]his|[Tt]hese|[Tt]hose|the (?:former|latter|other|same)|above|below|aforementioned)\b"
    r"|\b(?:Fig(?:ure)?|Table|Section|Eq(?:uation)?|Appendix|Algorithm)s?\.? ?\(?\d|\[\d|[=∈≤≥]"
)
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\bvs)(?<!\b[A-Za-z])(?<!\b[Ff]ig)(?<!\b[Ee]q)[.!?] (?=[A-Z(“])")
_NUMERALS = (("M", 1000), ("CM", 900), ("D", 500), ("CD", 400), ("C", 100), ("XC", 90), ("L", 50), ("XL", 40))
_SMALL_NUMERALS = (("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1))
_PART = re.compile(r" \([MDCLXVI]+\)$")


def sentences(text: str) -> list[str]:
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def statement(claim: Claim, authors: str, subject: str) -> str | None:
    """The whole claim as a title, if it is short and makes sense alone. A very short one must name its `subject`."""
    text = one_line(claim.text) if claim.written_by == "model" else tidy(claim.text)
    if len(sentences(text)) > 1 or text.endswith(("?", ":")):
        return None
    if _FIRST_PERSON.search(text):
        text = name_authors(text, authors) or text
    if _FIRST_PERSON.search(text) or _LEANS_ON_CONTEXT.search(text):
        return None
    if len(text.split()) < _SELF_EXPLAINING_WORDS and len(set(stems(text)) & set(stems(subject))) < 2:
        return None
    text = text if text.endswith("et al.") else text.removesuffix(".")
    return text if _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS and suits_title(text) else None


def adds_numbers(title: str, claims: Sequence[Claim]) -> bool:
    """Whether the title shows a number, other than a year, that none of its slide's quotes holds."""

    def numbers(text: str) -> set[str]:
        return set(re.findall(r"(?<![\w.])\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text)))

    extra = numbers(title) - numbers(" ".join(claim.quote for claim in claims))
    return any(not re.fullmatch(r"(?:19|20)\d\d", number) for number in extra)


def _roman(number: int) -> str:
    numeral = ""
    for letters, value in (*_NUMERALS, *_SMALL_NUMERALS):
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral


def with_unique_titles(slides: Sequence[Slide]) -> list[Slide]:
    """A repeated title gets (II), (III) and so on, which no one takes for a result or a citation mark."""
    seen: set[str] = set()
    parts: dict[str, int] = {}
    unique = []
    for slide in slides:
        title, base = as_set(slide.title), _PART.sub("", as_set(slide.title))
        while title in seen:
            parts[base] = parts.get(base, 1) + 1
            title = f"{base} ({_roman(parts[base])})"
        seen.add(title)
        unique.append(slide.model_copy(update={"title": title}))
    return unique
