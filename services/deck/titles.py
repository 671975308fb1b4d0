"""Slide titles: a claim that can stand as one, and titles that differ from each other."""

import re
from collections.abc import Sequence

from ..checking.edits import name_authors
from ..claims.models import Claim
from ..claims.standing import MOST_WORDS, bare, is_brief
from ..text import one_line, stems
from ..writing.citations import short_authors
from .composing import suits_title
from .material import Material
from .models import Slide
from .typesetting import as_set

_FEWEST_WORDS, _SELF_EXPLAINING_WORDS = 4, 9
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|I|[Mm]y)\b")
_OWN_METHOD = re.compile(
    r"\b(?:[Oo]ur(?: proposed)?|[Tt]he proposed) (?:method|algorithm|approach|model|system|framework|technique)"
    r"(?= (?:\w+ly|is|was|has|can|on|to|[a-z]+(?:s|ed))\b|[,.])"
)
_THIS_PAPER = re.compile(r"^(?:This|The present) (?:paper|work|study|article)\b")
_NUMERALS = (("M", 1000), ("CM", 900), ("D", 500), ("CD", 400), ("C", 100), ("XC", 90), ("L", 50), ("XL", 40))
_SMALL_NUMERALS = (("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1))
_PART = re.compile(r" \([MDCLXVI]+\)$")


def title_from(material: Material, claim: Claim) -> str | None:
    if claim.id not in material.titles:
        paper = material.papers[claim.paper]
        subject = f"{paper.title} {material.review.understanding.topic}"
        material.titles[claim.id] = statement(claim, short_authors(paper), subject, material.method_names.get(paper.id))
    return material.titles[claim.id]


def statement(claim: Claim, authors: str, subject: str, method: str | None = None) -> str | None:
    """The whole claim as a title, if it is short and makes sense alone. A very short one must name its `subject`."""
    text = one_line(claim.text) if claim.written_by != "extraction" else bare(claim.quote)
    if not is_brief(text):
        return None
    text = _in_third_person(text, authors, method)
    if _FIRST_PERSON.search(text) or adds_numbers(text, [claim]):
        return None
    named = bool(method and method in text) or len(set(stems(text)) & set(stems(subject))) >= 2
    if len(text.split()) < _SELF_EXPLAINING_WORDS and not named:
        return None
    text = text if text.endswith("et al.") else text.removesuffix(".")
    return text if _FEWEST_WORDS <= len(text.split()) <= MOST_WORDS + 2 and suits_title(text, squeezed=True) else None


def _in_third_person(text: str, authors: str, method: str | None) -> str:
    """'Our algorithm' as the method's name, 'we' as the authors', and any other 'our' as "the authors’"."""
    if method and method in text:
        text = re.sub(rf"\b([Oo])ur (?={re.escape(method)} (?:\w+ )?(?:model|method|algorithm))", _article, text)
        text = re.sub(rf"\b[Oo]ur (?={re.escape(method)})", "", text)
    elif method:
        text = _OWN_METHOD.sub(lambda _: method, text, count=1)
    text = _THIS_PAPER.sub("The paper", text)
    first = _FIRST_PERSON.search(text)
    if first and first[0] == "our" and not re.search(r"\b(?:[Ww]e|us|our (?:own|knowledge|best))\b", text):
        return re.sub(r"\bour\b", "their", text.replace(" our ", " the authors’ ", 1))
    return name_authors(text, authors) or text


def _article(found: re.Match[str]) -> str:
    return "The " if found[1] == "O" else "the "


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
