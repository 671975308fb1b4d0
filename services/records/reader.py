"""Reading an export. Its content says what it is, since suffixes mislead (.txt, .xls, .ciw)."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..bounded import read_at_most
from ..decoding import decoded
from ..errors import BadInput
from ..sources.models import Paper
from .bibtex import bibtex_entries, bibtex_start
from .delimited import delimited_entries
from .models import Entry, Problem, RecordFile
from .papers import paper_from
from .tagged import tagged_entries, tagged_start
from .workbooks import workbook_entries

MAX_BYTES = 1_000_000_000
MAX_RECORDS = 500_000
LONGEST_FIELD = 1_000_000  # characters; the longest lists of authors have about half as many

_OPENING = 200_000  # characters in which the first record must start
_FORMATS = "RIS, BibTeX, CSV, TSV, .xlsx, MEDLINE (.nbib), EndNote (.enw) or Web of Science text"
_OTHER_FILES = {
    b"%PDF": "is a PDF. Give papers with --papers",
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Office file. Save it as .xlsx or CSV, with no password",
    b"\x1f\x8b": "is compressed. Unpack it first",
}
# Joined exports bring their byte order marks along, and pasted ones a terminal's colours or a code fence.
_DEBRIS = re.compile(r"[\ufeff\0\x1a]|\x1b\[[\d;]*m|^```\w*$", re.M)
_MARKED_UP = re.compile(r"\s*+(?:(?P<XML>(?:<\?xml|<xml))|(?P<HTML><!doctype|<html)|(?P<JSON>\[?\s*\{\s*\"))", re.I)

_SUM = re.compile(r"(?:grand |sub)?(?:totals?|sum)(?: records)?[:\d ,]*", re.I)


class _Format(NamedTuple):
    name: str
    entries: Callable[[], Iterable[Entry | Problem]]
    rough_count: int = 0


def read_records(path: Path) -> RecordFile:
    """Raises BadInput if the file is no export, or if none of its records can be read."""
    try:
        return _collected(_format_of(_content(path)))
    except BadInput as error:
        raise BadInput(f"{path.name or path} {error}.") from error


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise BadInput("is a folder. Name the export in it")
        if (data := read_at_most(path, MAX_BYTES)) is not None:
            return data
    except FileNotFoundError as error:
        raise BadInput(f"does not exist in {path.absolute().parent}") from error
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from error
    raise BadInput(f"is larger than {MAX_BYTES // 1_000_000:,} MB. Export it in parts")


def _format_of(data: bytes) -> _Format:
    if data.startswith(b"PK\x03\x04"):
        return _Format("Excel workbook", lambda: workbook_entries(data))
    for mark, advice in _OTHER_FILES.items():
        if data.startswith(mark):
            raise BadInput(advice)
    text = re.sub(r"\r\r\n|\r\n?", "\n", decoded(data).replace("\xa0", " "))
    text = _DEBRIS.sub("", text)
    if not text or text.isspace():
        raise BadInput("is empty. Export the records again")
    opening = text[:_OPENING]
    if marked_up := _MARKED_UP.match(opening):
        raise BadInput(f"is {marked_up.lastgroup}. Export the records as {_FORMATS}")

    # One format can quote another in a note, so the one that starts first counts.
    found: list[tuple[int, _Format]] = []
    if tagged := tagged_start(opening):
        dialect = tagged[1]
        starts = text.count(f"\n{dialect.first if len(dialect.first) > 1 else '%' + dialect.first}") + 1
        found.append((tagged[0], _Format(dialect.name, lambda: tagged_entries(text, dialect), starts)))
    if (line := bibtex_start(opening)) is not None:
        found.append((line, _Format("BibTeX", lambda: bibtex_entries(text), text.count("@"))))
    if table := delimited_entries(text, opening):
        found.append((table[0], _Format("table", lambda: _rows_of(text, opening), text.count("\n"))))
    if not found:
        raise BadInput(
            f"is not an export of records. It must be {_FORMATS}, and a table needs a column headed Title or Abstract"
        )
    return min(found, key=lambda candidate: candidate[0])[1]


def _rows_of(text: str, opening: str) -> Iterable[Entry | Problem]:
    return table[1] if (table := delimited_entries(text, opening)) else []


def _within_limit(entry: Entry) -> Entry:
    """The record is worth more than the end of one field."""
    for field, held in entry.values.items():
        if sum(len(text) for texts in held for text in texts) > LONGEST_FIELD:
            cut = "\n".join(held[0])[:LONGEST_FIELD]
            flaw = f"the field for {field} is longer than {LONGEST_FIELD:,} characters, and was cut there"
            values = {**entry.values, field: [cut.split("\n") if len(held[0]) > 1 else [cut]]}
            entry = replace(entry, values=values, flaw=flaw)
    return entry


def _collected(export: _Format) -> RecordFile:
    too_many = BadInput(f"holds more than {MAX_RECORDS:,} records. Export it in parts")
    # Counting takes a small part of the time and none of the memory that making papers does.
    if export.rough_count > MAX_RECORDS and next(islice(export.entries(), MAX_RECORDS, None), None):
        raise too_many
    papers: list[Paper] = []
    problems: list[Problem] = []
    seen: Counter[str] = Counter()
    for count, entry in enumerate(export.entries(), 1):
        if count > MAX_RECORDS:
            raise too_many
        if isinstance(entry, Problem):
            problems.append(entry)
            continue
        entry = _within_limit(entry)
        paper = paper_from(entry)
        if not paper.title and not paper.abstract:
            problems.append(Problem(line=entry.line, reason=entry.flaw or "the record has no title and no abstract"))
            continue
        if _SUM.fullmatch(paper.title) and not (paper.abstract or paper.doi):
            problems.append(Problem(line=entry.line, reason=f'"{paper.title}" is a sum, not a record'))
            continue
        if entry.flaw:
            problems.append(Problem(line=entry.line, reason=f"{entry.flaw}; what it holds was kept", kept=True))
        seen[paper.id] += 1
        if seen[paper.id] > 1:
            paper.id += f"-{seen[paper.id]}"
        papers.append(paper)
    if not papers:
        cause = f" that can be read ({problems[0]})" if problems else ""
        raise BadInput(f"holds no records{cause}. Export them again")
    return RecordFile(format=export.name, papers=papers, problems=problems)
