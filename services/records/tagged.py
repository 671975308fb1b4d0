"""Reading RIS, MEDLINE, Web of Science, EndNote and RefWorks text."""

import io
from collections.abc import Iterator

from .dialects import DIALECTS, MEDLINE, Dialect
from .models import Entry, by_field

_FILE_TAGS = frozenset({"FN", "VR", "EF"})  # Web of Science's, around the records
_TITLE_TAGS = frozenset({"TI", "T1", "T"})


def tagged_start(text: str) -> tuple[int, Dialect] | None:
    """The line on which a tagged format first shows, and which it is."""
    signs = [(sign.start(), dialect) for dialect in DIALECTS if (sign := dialect.sign.search(text))]
    if not signs:
        return None
    start, dialect = min(signs, key=lambda sign: sign[0])
    return text.count("\n", 0, start) + 1, dialect


def tagged_entries(text: str, dialect: Dialect) -> Iterator[Entry]:
    tags: dict[str, list[list[str]]] = {}  # each value is a list of lines
    start, tag = 0, ""
    for number, line in enumerate(io.StringIO(text), 1):
        if not (line := line.rstrip()):
            continue
        if not (match := dialect.line.match(line)):
            if tags and tag in dialect.listed:
                tags[tag].append([line])
            elif tags:
                tags[tag][-1].append(line)
            continue
        tag = match[1]
        if tags and (tag == dialect.last or _starts_another(tag, tags, dialect)):
            yield _entry(start, tags, dialect, ended=tag == dialect.last)
            tags = {}
        if tag != dialect.last and (tags or tag not in _FILE_TAGS):
            start = start if tags else number
            tags.setdefault(tag, []).append([match[2]])
    if tags:
        yield _entry(start, tags, dialect, ended=False)


def _starts_another(tag: str, tags: dict[str, list[list[str]]], dialect: Dialect) -> bool:
    if tag == dialect.first:
        return tag in tags or not _TITLE_TAGS.isdisjoint(tags)
    return tag in dialect.once and tag in tags


def _entry(line: int, tags: dict[str, list[list[str]]], dialect: Dialect, *, ended: bool) -> Entry:
    joined = {tag: [text for lines in values if (text := " ".join(lines).strip())] for tag, values in tags.items()}
    if dialect is MEDLINE:  # publishers' item numbers can look like DOIs
        joined |= {tag: [value for value in joined.get(tag, []) if "[pii]" not in value] for tag in ("LID", "AID")}
    values = by_field({tag: texts for tag, texts in joined.items() if texts}, dialect.layout)
    if dialect is MEDLINE and "RIN" in tags:  # "retraction in"
        values["retracted"] = [["yes"]]
    flaw = None if ended or not dialect.last else f"the record has no {dialect.last} line, so it may be cut short"
    return Entry(line, values, flaw, names_apart=True)
