"""The year and citation limits that a question states, and the question without them."""

import re
from collections.abc import Callable

from ..errors import BadInput
from ..text import STOPWORDS
from .models import Limits

# With no word such as "published" before it, an earlier year is taken for part of the subject: "wages before 1914".
_EARLIEST_BARE_YEAR = 1990
HIGHLY_CITED = 50

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS, 1)} | {"fifteen": 15, "twenty": 20}
_WORKS = r"(?:papers?|studies|articles?|works?|research|literature|publications?|trials|reviews|evidence)"
_CUE = rf"(?P<cue>(?:only )?(?:{_WORKS} )?(?:published|written|dated) |(?:only )?{_WORKS} )?"
_YEAR = r"(?:1[89]|20)\d\d"
_COUNT = r"\d{1,3}(?:,\d{3})+|\d{1,7}"
_TO = r"(?: ?[-–—] ?| (?:to|and|until|through) )"
_MORE = r"(?P<more>at least|a minimum of|minimum(?: of)?|min\.?|no fewer than|>=|≥|more than|over|above|>)"

Rule = Callable[[re.Match[str], int], Limits]


def _span(found: re.Match[str], this_year: int) -> Limits:
    start, end = found["year"], found["end"]
    return Limits(from_year=int(start), to_year=int(start[: 4 - len(end)] + end))


def _from(found: re.Match[str], this_year: int) -> Limits:
    later = (found.groupdict().get("word") or "").casefold() in ("after", "newer than", "post")
    return Limits(from_year=int(found["year"]) + later)


def _until(found: re.Match[str], this_year: int) -> Limits:
    earlier = (found.groupdict().get("word") or "").casefold() in ("before", "prior to", "older than", "pre")
    return Limits(to_year=int(found["year"]) - earlier)


def _in_year(found: re.Match[str], this_year: int) -> Limits:
    return Limits(from_year=int(found["year"]), to_year=int(found["year"]))


def _recent(found: re.Match[str], this_year: int) -> Limits:
    count = (found["count"] or "1").casefold()
    years = (_NUMBERS.get(count) or int(count)) * (10 if found["unit"].casefold() == "decade" else 1)
    return Limits(from_year=this_year - years)


def _cited(found: re.Match[str], this_year: int) -> Limits:
    strictly = (found.groupdict().get("more") or "").casefold() in ("more than", "over", "above", ">")
    return Limits(min_citations=int(found["count"].replace(",", "")) + strictly)


def _quality(name: str) -> str:
    """Only where it is set apart or narrows the papers: "Does open access raise citations?" states no limit."""
    works = rf"(?: {_WORKS})?"
    apart = rf"(?:(?<=[,;(?.])|(?<=[,;?.] )|(?<= and )){name}{works}(?= ?[,;.)]| and\b|$)"
    asked = rf"(?P<cue>{name} {_WORKS})(?= (?:on|about)\b)"
    return rf"(?:only (?:{_WORKS} (?:that are|in) )?{name}{works}|{name}{works} only|{apart}|{asked})"


_RECENT = rf"(?:last|past) (?:(?P<count>\d{{1,2}}|{'|'.join(_NUMBERS)}) )?(?P<unit>year|decade)s?(?! of\b)"
_RULES: list[tuple[re.Pattern[str], Rule]] = [
    (re.compile(rf"(?<![\w-]){pattern}(?![\w'’])", re.IGNORECASE), rule)
    for pattern, rule in [
        (rf"{_CUE}(?:(?:from|between|in|during) )?(?P<year>{_YEAR}){_TO}(?P<end>{_YEAR})", _span),
        (rf"{_CUE}(?:(?:from|between|in|during) )?(?P<year>{_YEAR})[-–—](?P<end>\d\d)", _span),
        (rf"{_CUE}(?:from |in )?(?P<year>{_YEAR})(?:\+| onwards?| (?:or|and) (?:later|newer|after)(?! \d))", _from),
        (rf"{_CUE}(?:from )?(?P<year>{_YEAR})(?: on(?! \w)|{_TO}(?:now|today|date|(?:the )?present))", _from),
        (rf"{_CUE}(?:from |in )?(?P<year>{_YEAR}) (?:or|and) (?:earlier|older|before)(?! \d)", _until),
        (rf"{_CUE}(?:from )?(?P<word>not before|since|after|newer than|post)[ -](?P<year>{_YEAR})", _from),
        (rf"{_CUE}(?:from )?(?P<word>before|prior to|older than|pre|until|up to)[ -](?P<year>{_YEAR})", _until),
        (rf"(?P<cue>(?:only )?(?:{_WORKS} )?published in |(?:only )?{_WORKS} in )(?P<year>{_YEAR})", _in_year),
        (rf"{_CUE}from (?P<year>{_YEAR})", _from),
        (rf"{_CUE}(?:(?:in|from|over|within|during|of) )?(?:the )?{_RECENT}", _recent),
        (rf"(?:(?:with|having) )?(?:{_MORE} ?)?(?P<count>{_COUNT})(?:\+| or more)? (?:citations|cites)", _cited),
        (rf"cited (?:{_MORE} ?)?(?P<count>{_COUNT})(?:\+| or more)? times", _cited),
        (rf"(?:with )?citations ?{_MORE} ?(?P<count>{_COUNT})", _cited),
        (_quality("(?:highly|well|widely|most)[ -]cited"), lambda *_: Limits(min_citations=HIGHLY_CITED)),
        (_quality("(?:open[ -]access|free full[ -]text)"), lambda *_: Limits(open_access=True)),
    ]
]


def _is_subject(found: re.Match[str], this_year: int) -> bool:
    """True of "after 2008 crisis", "wages before 1914" and "emissions until 2050"."""
    parts = found.groupdict()
    if not parts.get("year") or parts.get("cue"):
        return False
    if not _EARLIEST_BARE_YEAR <= int(parts["year"]) <= this_year or int(parts.get("end") or 0) > this_year + 1:
        return True
    following = re.match(r" ([^\W\d]+)", found.string[found.end() :])
    opens_sentence = found.start() == 0
    if following is None or opens_sentence:
        return False
    return following[1].casefold() not in STOPWORDS | {"cited", "having", "please"}


def _needed_noun(found: re.Match[str]) -> str:
    """In "What do studies since 2020 say", the sentence still needs "studies"."""
    noun = re.search(_WORKS, found.groupdict().get("cue") or "", re.IGNORECASE)
    goes_on = re.match(r" (?!and\b|with\b|cited\b|only\b)\w", found.string[found.end() :])
    return noun[0] if noun and goes_on else ""


def take_limits(question: str, this_year: int) -> tuple[Limits, str]:
    stated: dict[str, int] = {}
    for pattern, rule in _RULES:
        for found in reversed(list(pattern.finditer(question))):
            if not _is_subject(found, this_year):
                stated = rule(found, this_year).model_dump(exclude_defaults=True) | stated
                question = f"{question[: found.start()]}{_needed_noun(found)}{question[found.end() :]}"
    return possible(Limits.model_validate(stated), this_year), _without_leftovers(question) if stated else question


def possible(limits: Limits, this_year: int) -> Limits:
    if limits.from_year and limits.from_year > (limits.to_year or this_year + 1):
        raise BadInput(f"No paper can be {limits.describe()}. Check the years that you gave.")
    return limits


def _without_leftovers(text: str) -> str:
    text = " ".join(re.sub(r"[(\[](?:[\s,;]|and|only)*[)\]]", "", text).split())
    text = re.sub(r"(?:[ ,;]+(?:and|but|only|with|using|in))*[ ,;]*(?=[?.!]|$)", "", text)
    return re.sub(r"^(?:on|about) |(?<=[?.!])[.]+$", "", re.sub(r" ,|,,", ",", text)).strip(" ,;:")
