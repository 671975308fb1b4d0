"""The formats with a tag at the start of each line, and what their tags mean."""

import re
from dataclasses import dataclass, replace

from .models import Field, Layout


@dataclass(frozen=True)
class Dialect:
    name: str
    sign: re.Pattern[str]  # a line that only this format has
    line: re.Pattern[str]  # the tag and its value
    first: str  # the tags that start and end a record
    last: str | None
    layout: Layout
    listed: frozenset[str] = frozenset()  # tags whose further lines are further values
    once: frozenset[str] = frozenset()  # tags whose repeat shows that a record has lost its first line


def _layout(tags: dict[Field, str]) -> Layout:
    return {field: names.split() for field, names in tags.items()}


RIS = Dialect(
    "RIS",
    re.compile(r"^[^\S\n]*(?:TY[^\S\n]{2}[-–—]|(?:TI|T1)  - (?=(?:.*\n){1,80}ER  -))", re.M),
    re.compile(r"\s*([A-Z][A-Z0-9](?=\s\s)|(?:TY|ER|DOI|PMID|PMCID)(?=\s*-(?:\s|$)))\s*[-–—](.*)"),
    "TY",
    "ER",
    _layout(
        {
            "title": "TI T1 CT TT ST BT",
            "abstract": "AB N2",
            "authors": "AU A1",
            "year": "PY Y1 DA",
            "doi": "DO DOI DI L3 M3",
            "venue": "JF T2 JO BT JA J2 J1",
            "volume": "VL",
            "issue": "IS CP",
            "pages": "SP C7",
            "last_page": "EP",
            "pmid": "PMID PM",
            "pmcid": "PMCID C2",
            "url": "UR L2 LK L1",
            "kind": "M3 PT",
            "accession": "AN ID",
            "custom": "C2 C5",
            "database": "DB DP",
            "notes": "C3 N1 AN U2",
        }
    ),
    frozenset({"AU", "A1", "UR", "L1", "L2", "DO", "N1"}),
)
# Only a file that starts loosely is read loosely, or "UK - based" on an abstract's second line would be a tag.
_LOOSE_RIS = replace(
    RIS,
    sign=re.compile(r"^[^\S\n]*TY[^\S\n]*-[^\S\n]*[A-Za-z]", re.M),
    line=re.compile(r"\s*([A-Z][A-Z0-9]|DOI|PMID|PMCID)(?:\s+-|-(?!\S))(.*)"),
)
MEDLINE = Dialect(
    "MEDLINE",
    re.compile(r"^[ \t]*PMID ?[-–—] *\d|^OWN - ", re.M),
    re.compile(r"(?=.{2,4}[-–—]\s|.{4}-$)([A-Z]{2,4}) *[-–—](.*)"),
    "PMID",
    None,
    _layout(
        {
            "title": "TI BTI TT",
            "abstract": "AB OAB",
            "authors": "FAU AU CN",
            "year": "DP DEP",
            "doi": "LID AID",
            "venue": "JT TA BTI",
            "volume": "VI",
            "issue": "IP",
            "pages": "PG",
            "pmid": "PMID",
            "pmcid": "PMC",
            "kind": "PT",
        }
    ),
    once=frozenset({"OWN", "TI"}),
)
WEB_OF_SCIENCE = Dialect(
    "Web of Science",
    re.compile(r"^FN (?:Clarivate|Thomson|ISI)|^PT [A-Z] *$", re.M),
    re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)"),
    "PT",
    "ER",
    _layout(
        {
            "title": "TI",
            "abstract": "AB",
            "authors": "AF AU CA GP",
            "year": "PY EA",
            "doi": "DI",
            "venue": "SO",
            "volume": "VL",
            "issue": "IS",
            "pages": "BP AR",
            "last_page": "EP",
            "pmid": "PM",
            "kind": "DT",
            "notes": "UT",
        }
    ),
    frozenset({"AF", "AU", "CA", "GP"}),
    frozenset({"TI"}),
)
ENDNOTE = Dialect(
    "EndNote",
    re.compile(r"^%0 \w", re.M),
    re.compile(r"%(\S)(?:\s|$)(.*)"),
    "0",
    None,
    _layout(
        {
            "title": "T",
            "abstract": "X",
            "authors": "A",
            "year": "D 8",
            "doi": "R",
            "venue": "J B",
            "volume": "V",
            "issue": "N",
            "pages": "P",
            "pmcid": "2",
            "url": "U",
            "kind": "9",
            "accession": "M",
            "database": "~ W",
            "notes": "Z",
        }
    ),
    frozenset({"A", "U", "Z"}),
    frozenset({"T"}),
)
REFWORKS = Dialect(
    "RefWorks",
    re.compile(r"^RT [A-Z][a-z]+.*\n(?=[A-Z][A-Z0-9] )", re.M),
    re.compile(r"([A-Z][A-Z0-9]|PMID|PMCID)(?:\s|$)(.*)"),
    "RT",
    None,
    {**RIS.layout, **_layout({"year": "YR FD", "volume": "VO", "last_page": "OP", "url": "UL LK", "notes": "NO"})},
)
DIALECTS = (RIS, _LOOSE_RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE, REFWORKS)
