"""The conventional words by which papers label their parts."""

import re
from typing import NamedTuple

_LABEL = re.compile(
    r"(?P<prefix>(?i:supplementary|supplemental|extended data|appendix) )?"
    r"(?P<kind>(?i:f ?i ?g(?: ?u ?r ?e)?|t ?a ?b ?l ?e|tab|scheme|algorithm|listing))\.? ?"
    r"(?P<number>(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2})?|[IVXL]{1,6})(?![\w,)])(?P<mark> ?[.:|—–-])? ?"
)
_KINDS = {"f": "Figure", "t": "Table", "s": "Scheme", "a": "Algorithm", "l": "Listing"}
_SECTION_NUMBER = re.compile(
    r"(?:(?P<digits>\d{1,2}(?:\.\d{1,2}){0,4})(?:\.? ?\| ?|\.? |\.(?=[A-Z][a-z]))|(?P<roman>[IVX]{1,5})\. "
    r"|(?P<letter>[A-Z](?:\.\d{1,2}){1,3})\.? |(?P<capital>[A-Z])\. )(?=\S)"
)

ABSTRACT = re.compile(r"(?i:a ?b ?s ?t ?r ?a ?c ?t|s ?u ?m ?m ?a ?r ?y)(?:\s*[.:—–-]+\s*|$| (?=[A-Z]))")
REFERENCES = re.compile(
    r"(?i)((list of|supplementary|additional) )?(r ?e ?f ?e ?r ?e ?n ?c ?e ?s?( and notes?| list| cited)?"
    r"|bibliography|literature( cited)?|works cited|notes and references)[.:]?"
)
FRONT_MATTER = re.compile(
    r"(?=[A-Z])(?i:(key ?words?( and phrases)?|index terms|ccs concepts|\w+ reference format"
    r"|additional key words and phrases"
    r"|categories and subject descriptors|general terms|article (info|history)|a r t i c l e.{0,12}|citation|copyright"
    r"|(academic )?editors?|received|accepted|published|jel (codes?|classifications?)|correspond\w+( author| to)?"
    r"|e-?mails?( address(es)?)?|publisher.s note|open access|(table of )?contents"
    r"|nomenclature|(list of )?(abbreviations|symbols)|glossary|greek (letters|symbols)|su(b|per)scripts)\s*([.:—–]|$))"
    r"|Key ?words [A-Z]"
)
BACK_MATTER = re.compile(
    r"(?i)acknowledg|funding|author.{0,3} contrib|appendi|competing interest|conflicts? of interest|data availab"
    r"|informed consent statement|institutional review board"
)
USUAL_HEADING = re.compile(
    r"(?i)(introduction|background|related work|(materials? and )?methods?|methodology|results( and discussion)?"
    r"|discussion|conclusions?|limitations|acknowledge?ments?|appendix( [A-Z\d]\b.{0,80})?|appendices)"
)


class Label(NamedTuple):
    kind: str  # "Figure"
    name: str  # "Figure 2"
    mark: str  # what stands between the label and the caption
    rest: str


def label_of(text: str) -> Label | None:
    if not (match := _LABEL.match(text)):
        return None
    kind = _KINDS[match["kind"][0].lower()]
    name = f"{(match['prefix'] or '').title()}{kind} {match['number']}"
    return Label(kind, name, (match["mark"] or "").strip(), text[match.end() :])


def without_number(heading: str) -> tuple[str, int | None]:
    """A heading's words, and the level that its number shows."""
    if not (match := _SECTION_NUMBER.match(heading)):
        return heading, None
    number = match["digits"] or match["letter"] or ""
    return heading[match.end() :], number.count(".") + 1
