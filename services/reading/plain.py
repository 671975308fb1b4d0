"""Reading Markdown and plain text."""

import re
import unicodedata
from collections.abc import Iterator

from ..bounded import line_count
from ..decoding import decoded
from ..text import one_line
from .labels import ABSTRACT, FRONT_MATTER, REFERENCES, USUAL_HEADING, label_of, without_number
from .models import Document, Figure, Paragraph, Section, Table, UnreadablePaper
from .people import names_in

LONGEST_HEADING = 100  # characters, for one that no mark shows
MOST_LINES = 1_000_000
MOST_FACTS = 50  # lines such as "Year: 2020" under the title
BINARY = "it holds binary data, not text; save it as UTF-8 text or give it its true suffix"

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in text copied from a terminal
_ITEM = re.compile(r" {0,8}(?:[-*+•]|\d{1,3}[.)]|\[\d{1,3}\]) +")
_FACT = re.compile(r"(?i)(title|authors?|year|date|doi|arxiv) ?: *(.*)")
_LINK = re.compile(r"(!?)\[([^\[\]\n]{0,500})\]\([^()\s]{0,2000}\)")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,2}|`)(?=\S)([^*_`\n]{1,500})(?<=\S)\1(?![\w*])")


def read_plain(data: bytes) -> Document:
    document = Document()
    lines = _without_front_matter(lines_of(_text_of(data)), document)
    blocks = list(_blocks(lines))
    _take_title(blocks, document)
    document.sections.append(Section(heading=""))
    in_references = False
    for level, block in blocks:
        text = _clean(" ".join(block))
        if level:
            heading = without_number(text)[0].rstrip(":")
            in_references = bool(REFERENCES.fullmatch(heading))
            if not in_references:
                document.sections.append(
                    Section(heading="Abstract" if heading.lower() == "abstract" else heading, level=level)
                )
        elif in_references:
            document.references += filter(None, [text])
        elif block[0].lstrip().startswith("|"):
            _add_table(block, document)
        elif text:
            _add_text(text, document)
    document.sections = [section for section in document.sections if section.heading or section.paragraphs]
    top = min((s.level for s in document.sections if s.heading not in ("", "Abstract")), default=1)
    for section in document.sections:
        section.level = 1 if section.heading == "Abstract" else max(section.level - top + 1, 1)
    if not any(map(str.isalpha, document.text)):
        raise UnreadablePaper("it has no running text; give the paper's full text instead")
    return document


def lines_of(text: str) -> list[str]:
    if line_count(text) > MOST_LINES:
        raise UnreadablePaper(f"it has more than {MOST_LINES:,} lines; split it into parts")
    return text.splitlines()


def _text_of(data: bytes) -> str:
    if data.startswith((b"%PDF-", b"PK\x03\x04")):
        raise UnreadablePaper(BINARY)
    text = _COLOUR.sub("", decoded(data))
    if len(text) - len(_CONTROL.sub("", text)) > 0.02 * len(text):
        raise UnreadablePaper(BINARY)
    return unicodedata.normalize("NFC", text)


def _without_front_matter(lines: list[str], document: Document) -> list[str]:
    top = [line.rstrip() for line in lines[:200]]
    if not top or top[0].strip() != "---" or "---" not in top[1:]:
        return lines
    end = top.index("---", 1)
    joined = re.sub(r"\n *- +(name: *)?", "; ", "\n".join(top[1:end]))
    for line in joined.splitlines():
        _take_fact(line, document)
    return lines[end + 1 :]


def _take_fact(line: str, document: Document) -> bool:
    if not (match := _FACT.fullmatch(line[:2000])):
        return False
    name, value = match[1].lower(), one_line(match[2]).strip("\"'[]; ")
    if name == "title":
        document.title = value or None
    elif name.startswith("author"):
        parts = re.split(r";| and " if ";" in value else r",| and ", value)
        people = (" ".join(reversed(part.strip("\"' ").split(", "))) for part in parts)
        document.authors = [person for person in people if person]
    elif name == "doi" and (doi := re.search(r"10\.\d{4,9}/\S+", value)):
        document.doi = doi.group()
    elif name == "arxiv" and (number := re.search(r"\d{4}\.\d{4,5}", value)):
        document.arxiv_id = number.group()
    elif name in ("year", "date") and (year := re.search(r"\b(19|20)\d\d\b", value)):
        document.year = int(year.group())
    return True


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Headings with their levels, and the lines of each paragraph or list item with level 0."""
    marked = any(re.match(r"#{1,6} ", line) for line in lines)
    unwrapped = sum(len(line) > 200 for line in lines) > 0.2 * sum(map(bool, lines))
    block: list[str] = []
    fenced = False
    for line in [*lines, ""]:
        line = line.rstrip()
        if line.lstrip().startswith(("```", "~~~")):
            fenced, line = not fenced, ""
        elif fenced:
            line = ""
        if re.fullmatch(r"={3,}|-{3,}", line):
            if block:
                yield (0 if len(block) > 1 else 1 if line[0] == "=" else 2), block
            block = []
            continue
        ended = not block or block[-1].endswith((".", "?", "!"))
        level = _heading_level(line, marked, ended)
        item = _ITEM.match(line) if ended or not line[:1].isdigit() or len(block) == 1 else None
        in_table = line.startswith("|") and block and block[0].startswith("|")
        if block and not in_table and (not line or level or item or unwrapped or _FACT.match(_clean(line[:40]))):
            yield 0, block
            block = []
        if level:
            yield level, [line.strip("# ")]
        elif line:
            block.append(line[item.end() :] if item else line.lstrip("> "))


def _heading_level(line: str, marked: bool, after_end: bool) -> int:
    if match := re.match(r"(#{1,6}) +\S", line):
        return len(match[1])
    if marked or len(line) > LONGEST_HEADING:
        return 0
    words, level = without_number(line.strip("* "))
    if USUAL_HEADING.fullmatch(words.rstrip(":")) or REFERENCES.fullmatch(words) or ABSTRACT.fullmatch(words):
        return (level or 1) if words[0].isupper() else 0
    plain = words[:1].isupper() and len(words.split()) <= 10 and not re.search(r"[.,;]", words)
    return level if level and plain and after_end else 0


def _take_title(blocks: list[tuple[int, list[str]]], document: Document) -> None:
    """The title, and the line of authors and "Year: 2020" lines under it."""
    if blocks and not _FACT.match(_clean(blocks[0][1][0])):
        level, lines = blocks[0]
        text = _clean(lines[0])
        words, number = without_number(text)
        section = number or USUAL_HEADING.fullmatch(words) or ABSTRACT.match(text)
        alone = len(lines) == 1 or bool(names_in(_clean(lines[1][:1000])))
        if not section and (level == 1 or (not level and alone and len(text) < 250 and not text.endswith("."))):
            document.title = document.title or text or None
            blocks[:1] = [(0, lines[1:])] if lines[1:] else []
    for _ in range(MOST_FACTS):
        if not blocks or blocks[0][0]:
            return
        text = _clean(" ".join(blocks[0][1]))
        if document.title and not document.authors and len(text) < 1000 and (names := names_in(text)):
            document.authors = names
        elif len(text) > 1000 or not _take_fact(text, document):
            return
        del blocks[0]


def _add_text(text: str, document: Document) -> None:
    label = label_of(text)
    if label and label.mark and label.kind == "Figure":
        document.figures.append(Figure(label=label.name, caption=text))
    elif label and label.mark and label.kind == "Table":
        if document.tables and not document.tables[-1].caption:
            document.tables[-1].label, document.tables[-1].caption = label.name, text
        else:
            document.tables.append(Table(label=label.name, caption=text))
    elif len(document.sections) == 1 and (match := ABSTRACT.match(text)) and text[match.end() :]:
        abstract = Section(heading="Abstract", paragraphs=[Paragraph(text=text[match.end() :])])
        document.sections += [abstract, Section(heading="")]
    elif not (FRONT_MATTER.match(text) and len(text) < 300):
        document.sections[-1].paragraphs.append(Paragraph(text=text))


def _add_table(lines: list[str], document: Document) -> None:
    rows = [[_clean(cell) for cell in line.strip().strip("|").split("|")] for line in lines if line.strip("|-: ")]
    if not document.tables or document.tables[-1].rows:
        document.tables.append(Table(label=f"Table {len(document.tables) + 1}", caption=""))
    document.tables[-1].rows = rows


def _clean(text: str) -> str:
    text = re.sub(r"<!--[^<>]{0,2000}-->", "", text)
    text = _LINK.sub(lambda match: "" if match[1] else match[2], text)
    return one_line(re.sub(r"\\([\\`*_#<>()\[\]|])", r"\1", _EMPHASIS.sub(r"\2", text)))
