"""Which part of a paper each section is, whatever its authors call it."""

import re
from collections.abc import Sequence
from typing import Literal

from ..reading.models import Section

Part = Literal[
    "abstract",
    "introduction",
    "related_work",
    "methods",
    "results",
    "discussion",
    "conclusion",
    "appendix",
    "boilerplate",
]

_LONGEST_HEADING = 200
_NUMBERING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\.|[A-Z](?:\.\d{1,2})+\.?|[A-Z]\.)\s+")
_WORDINGS: list[tuple[Part, str]] = [  # the first that fits decides
    (
        "abstract",
        r"^(?:abstract|(?:author|simple|executive|plain language) summary|(?:article )?highlights|key points)$",
    ),
    (
        "boilerplate",
        r"^(?:acknowledge?ments?|references|bibliography|literature cited|key ?words|index terms|ccs concepts"
        r"|acm reference|funding(?: sources?| statement| information)?$|role of the fund|financial (?:support|discl)"
        r"|abbreviations|nomenclature|glossary|list of|contents$|table of contents|declarations?\b|disclosures?$"
        r"|checklist|disclaimer|copyright$|licen[cs]e$|footnotes$|notes$|publisher.s note|pre-publication|peer review$"
        r"|credit author|authors?.{0,2} (?:contrib|inform|details|statement)|contribut(?:ors|or information)"
        r"|about the author|biograph|ethic(?:s|al) (?:approval|statement|declar)|consent|informed consent"
        r"|institutional review|(?:data|code)(?: and \w+)? (?:availab|sharing statement)|availability of"
        r"|additional information|associated data|trial registration)|conflicts? of interest|competing interest",
    ),
    ("appendix", r"^(?:appendix|appendices|annex|supplement(?:ary|al)|supporting information)\b"),
    ("conclusion", r"\bconclu|^summary\b|^(?:final|closing) remarks|\boutlook\b|\bfuture (?:work|direction|research)"),
    ("related_work", r"\b(?:related|previous|prior) (?:works?|research|studies)|literature review|state of the art"),
    ("introduction", r"^(?:introduction|motivation|objectives?$|aims?$|purpose$)"),
    ("related_work", r"^(?:background|preliminaries)\b"),
    ("results", r"\b(?:results?|findings)\b"),
    ("discussion", r"\b(?:discussions?|limitations?|threats to validity|implications)\b|^(?:comment|interpretation)$"),
    (
        "methods",
        r"\b(?:methods?|methodology|materials|set-?up|settings?|participants|study design|procedures?|protocol"
        r"|implementation|details|hyper-?parameters|data ?sets?|baselines|metrics)\b|^experimental(?: section)?$",
    ),
    ("results", r"\b(?:experiments?|evaluations?|analysis|ablations?|case stud(?:y|ies)|validation)\b"),
]
_PATTERNS = [(part, re.compile(wording)) for part, wording in _WORDINGS]
_METHODS_AT_THE_END = re.compile(r"\b(?:methods|experimental section)\b", re.IGNORECASE)
_NAMES_RESULTS = re.compile(r"\b(?:results|findings)\b", re.IGNORECASE)

# A section with a heading of its own making takes its part from the one before it.
_FOLLOWS: dict[Part, Part] = {
    "abstract": "introduction",
    "introduction": "methods",
    "related_work": "methods",
    "conclusion": "appendix",
}


def named_part(heading: str) -> Part | None:
    """The part that a heading's own words name, if any."""
    name = heading[:_LONGEST_HEADING].strip()
    if numbering := _NUMBERING.match(name):
        name = name[numbering.end() :]
    name = name.casefold().strip(" .:")
    return next((part for part, pattern in _PATTERNS if pattern.search(name)), None)


def parts_of(sections: Sequence[Section]) -> list[Part]:
    parts: list[Part] = []
    enclosing: list[tuple[int, Part]] = []
    previous: Part = "abstract"
    introduced = False
    for section in sections:
        while enclosing and enclosing[-1][0] >= section.level:
            enclosing.pop()
        if enclosing:
            part = _subsection_part(section.heading, enclosing[-1][1])
        else:
            part = _section_part(section.heading, previous, introduced)
            introduced = introduced or (part == "introduction" and bool(section.heading))
            if part == "boilerplate":
                previous = "appendix" if previous in ("discussion", "conclusion") else previous
            elif section.heading and previous != "appendix" and (previous, part) != ("conclusion", "discussion"):
                previous = part
        if section.heading:
            enclosing.append((section.level, part))
        parts.append(part)
    return parts


def _section_part(heading: str, previous: Part, introduced: bool) -> Part:
    named = named_part(heading)
    if named == "related_work" and not introduced:
        return "introduction"  # medical papers open with "Background"
    if named == "conclusion" and previous == "abstract" and "summary" in heading.casefold():
        return "abstract"
    if previous in ("conclusion", "appendix") and named in ("methods", "results", "related_work", "introduction"):
        return "methods" if previous == "conclusion" and _METHODS_AT_THE_END.search(heading) else "appendix"
    return named or _FOLLOWS.get(previous, previous)


def _subsection_part(heading: str, parent: Part) -> Part:
    named = named_part(heading)
    if named == "boilerplate":
        return named
    if named is None or parent in ("abstract", "appendix", "boilerplate", "related_work"):
        return parent
    if parent == "methods":  # "Statistical analysis" and "Evaluation" are still methods
        return "results" if _NAMES_RESULTS.search(heading) else named if named == "related_work" else parent
    if parent == "introduction":
        return named if named == "related_work" else parent
    if parent in ("discussion", "conclusion"):
        return named if named in ("conclusion", "related_work") else parent
    return named if named in ("methods", "discussion", "related_work") else parent
