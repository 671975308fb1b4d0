"""Formats with a tag at the start of each line: RIS, MEDLINE, Web of Science, EndNote and RefWorks."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .models import Entry, Field, Layout, by_field


@dataclass(frozen=True)
class Dialect:
    name: str
    sign: re.Pattern[str]  # a line that only this format has
    line: re.Pattern[str]  # the tag and its value
    first: str
    last: str | None
    layout: Layout
    listed: frozenset[str] = frozenset()  # tags whose further lines are further values


def _layout(tags: dict[Field, str]) -> Layout:
    return {field: names.split() for field, names in tags.items()}


RIS = Dialect(
    "RIS",
    re.compile(r"^[ \t]*(?:TY[^\S\n]{0,4}-(?!\S)|TY  -|(?:TI|T1)  - (?=(?:.*\n){1,80}ER  -))", re.M),
    re.compile(r"\s*([A-Z][A-Z0-9]|DOI|PMID|PMCID)(?:\s{1,4}-(?:\s|$)|  -|-(?:\s|$))(.*)"),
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
            "accession": "AN ID U2 C2 C5",
            "database": "DB DP",
            "notes": "C3 N1 AN U2",
        }
    ),
    frozenset({"AU", "A1", "UR", "L1", "L2", "DO", "N1"}),
)
MEDLINE = Dialect(
    "MEDLINE",
    re.compile(r"^[ \t]*PMID ?- *\d|^OWN - ", re.M),
    re.compile(r"(?=.{2,4}- |.{4}-$)([A-Z]{2,4}) *-(.*)"),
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
)
REFWORKS = Dialect(
    "RefWorks",
    re.compile(r"^RT [A-Z][a-z]+.*\n(?=[A-Z][A-Z0-9] )", re.M),
    re.compile(r"([A-Z][A-Z0-9]|PMID|PMCID)(?:\s|$)(.*)"),
    "RT",
    None,
    {**RIS.layout, **_layout({"year": "YR FD", "volume": "VO", "last_page": "OP", "url": "UL LK", "notes": "NO"})},
)
_DIALECTS = (RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE, REFWORKS)
_FILE_TAGS = frozenset({"FN", "VR", "EF"})  # Web of Science's, around the records
_TITLE_TAGS = frozenset({"TI", "T"})


def tagged_start(text: str) -> tuple[int, Dialect] | None:
    """The line on which a tagged format first shows, and which it is."""
    signs = [(sign.start(), dialect) for dialect in _DIALECTS if (sign := dialect.sign.search(text))]
    if not signs:
        return None
    start, dialect = min(signs, key=lambda sign: sign[0])
    return text.count("\n", 0, start) + 1, dialect


def tagged_entries(text: str, dialect: Dialect) -> Iterator[Entry]:
    tags: dict[str, list[list[str]]] = {}  # each value is a list of lines
    start, tag, after_gap = 0, "", False
    for number, line in enumerate(io.StringIO(text), 1):
        if not (line := line.rstrip()):
            after_gap = True
            continue
        if not (match := dialect.line.match(line)):
            if tags and tag in dialect.listed:
                tags[tag].append([line])
            elif tags:
                tags[tag][-1].append(line)
            continue
        tag = match[1]
        # Where records have no end tag, a gap parts them even if the first tag is missing.
        lacks_first = after_gap and not dialect.last and not _TITLE_TAGS.isdisjoint(tags) and dialect is not REFWORKS
        if tags and (_starts_another(tag, tags, dialect) or lacks_first or tag == dialect.last):
            yield _entry(start, tags, dialect, ended=tag == dialect.last)
            tags = {}
        after_gap = False
        if tag != dialect.last and (tags or tag not in _FILE_TAGS):
            start = start if tags else number
            tags.setdefault(tag, []).append([match[2]])
    if tags:
        yield _entry(start, tags, dialect, ended=False)


def _starts_another(tag: str, tags: dict[str, list[list[str]]], dialect: Dialect) -> bool:
    return tag == dialect.first and tag in tags


def _entry(line: int, tags: dict[str, list[list[str]]], dialect: Dialect, *, ended: bool) -> Entry:
    joined = {tag: [text for lines in values if (text := " ".join(lines).strip())] for tag, values in tags.items()}
    if dialect is MEDLINE:  # publishers' item numbers can look like DOIs
        joined |= {tag: [value for value in joined.get(tag, []) if "[pii]" not in value] for tag in ("LID", "AID")}
    values = by_field({tag: texts for tag, texts in joined.items() if texts}, dialect.layout)
    if dialect is MEDLINE and "RIN" in tags:  # "retraction in"
        values["retracted"] = [["yes"]]
    flaw = None if ended or not dialect.last else f"the record has no {dialect.last} line, so it may be cut short"
    return Entry(line, values, flaw, names_apart=True)
