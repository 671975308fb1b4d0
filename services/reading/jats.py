"""Reading JATS, the XML in which publishers and PubMed Central hold articles.

Docling's reader is not used: it needs a particular DOCTYPE, and gives no year, DOI or separate authors.
"""

import html
import re
from collections.abc import Iterator

from lxml import etree

from ..markup import BeyondLimit, Malformed, parse_xml
from ..text import one_line
from .inline_text import text_inside, write_inside
from .labels import label_of
from .models import Document, Figure, Paragraph, Section, Table, UnreadablePaper
from .scripts import lowered, raised

Element = etree._Element

WIDEST_SPAN = 50  # table columns

NOT_JATS = "it is XML but not a JATS article; give the paper's PDF or its JATS full text instead"
_NOT_PROSE = {
    "fig",
    "fig-group",
    "table-wrap",
    "table-wrap-group",
    "ref-list",
    "supplementary-material",
    "fn",
    "fn-group",
}
_NOT_PROSE |= {"tex-math", "annotation", "graphic", "media", "object-id", "alt-text", "glossary"}
_BLOCKS = {"p", "list", "list-item", "disp-formula", "disp-quote", "def-list", "boxed-text", "statement"}
_APART = _BLOCKS | {"title", "label", "break", "surname", "given-names"}
_SECTIONS = {"sec", "app", "ack", "notes"}


def read_jats(data: bytes) -> Document:
    article = _article(data)
    document = _metadata(article)
    abstracts = sorted(article.iterfind("front/article-meta/abstract"), key=lambda a: bool(a.get("abstract-type")))
    if abstracts:
        paragraphs = [Paragraph(text=text) for p in abstracts[0].iter("p") if (text := _text(p))]
        whole = [Paragraph(text=text)] if (text := _text(abstracts[0])) else []
        document.sections.append(Section(heading="Abstract", paragraphs=paragraphs or whole))
    for part in (*article.iterfind("body"), *article.iterfind("back")):
        document.sections.append(Section(heading=""))
        _read_part(part, document.sections, 0)
    document.sections = [section for section in document.sections if section.heading or section.paragraphs]
    if not document.text:
        raise UnreadablePaper("it is a JATS record with neither abstract nor text; give the paper's full text instead")
    for part in article.iterchildren("body", "back", "floats-group"):
        for element in part.iter("fig"):
            label, caption = _captioned(element, f"Figure {len(document.figures) + 1}")
            document.figures.append(Figure(label=label, caption=caption))
        for element in part.iter("table-wrap"):
            label, caption = _captioned(element, f"Table {len(document.tables) + 1}")
            document.tables.append(Table(label=label, caption=caption, rows=_rows(element)))
        document.references += filter(None, map(_reference, part.iter("ref")))
    return document


def read_metadata(data: bytes) -> Document:
    return _metadata(_article(data))


def _article(data: bytes) -> Element:
    try:
        root: Element = parse_xml(_with_plain_entities(data))
    except BeyondLimit as error:
        raise UnreadablePaper(f"it {error}; give the paper's PDF instead") from error
    except Malformed as error:
        if re.search(rb"(?i)<html[\s>]", data[:4096]):
            raise UnreadablePaper(NOT_JATS) from error
        raise UnreadablePaper(f"it {error}; download it again") from error
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    article = next((element for element in root.iter("article") if element.find("front") is not None), None)
    if article is None:
        raise UnreadablePaper(NOT_JATS)
    return article


def _with_plain_entities(data: bytes) -> bytes:
    """The DTD is never loaded, so the standard names that it would define become character numbers."""

    def numbered(match: re.Match[bytes]) -> bytes:
        name = match.group().decode()
        text = html.unescape(name)
        return match.group() if len(text) > 2 else "".join(f"&#{ord(character)};" for character in text).encode()

    return re.sub(rb"&[A-Za-z][A-Za-z0-9]{1,30};", numbered, data)


def _metadata(article: Element) -> Document:
    meta = article.find("front/article-meta")
    if meta is None:
        return Document()
    ids = {element.get("pub-id-type"): _text(element) for element in meta.iterfind("article-id")}
    years = [int(text) for year in meta.iterfind("pub-date/year") if re.fullmatch("[0-9]{4}", text := _text(year))]
    groups = (group for group in meta.iterfind("contrib-group") if group.get("content-type") != "editor")
    people = (c for group in groups for c in group.iterfind("contrib") if c.get("contrib-type", "author") == "author")
    return Document(
        title=_text(meta.find("title-group/article-title")) or None,
        authors=[name for person in people if (name := _name(person))],
        year=min(years, default=None),
        doi=ids.get("doi") or None,
        arxiv_id=ids.get("arxiv") or None,
    )


def _name(person: Element) -> str:
    if (group := person.find("collab")) is not None:
        return one_line(group.text or "")
    name = f"{_text(person.find('.//given-names'))} {_text(person.find('.//surname'))}".strip()
    return name or _text(person.find("string-name"))


def _read_part(element: Element, sections: list[Section], level: int) -> None:
    for child in element.iterchildren(etree.Element):
        if child.tag in _SECTIONS:
            if heading := _text(child.find("title")):
                heading = re.sub(r"^\d{1,2}(\.\d{1,2})*\.? ", "", heading).rstrip(".:")
                sections.append(Section(heading=heading, level=level + 1))
            _read_part(child, sections, level + bool(heading))
        elif child.tag == "p":
            sections[-1].paragraphs += (Paragraph(text=text) for text in _paragraphs(child) if text)
        elif child.tag not in _NOT_PROSE and child.tag != "disp-formula":
            _read_part(child, sections, level)


def _paragraphs(element: Element) -> Iterator[str]:
    """A display formula or a list ends a paragraph, as it does on the page."""
    parts = [element.text or ""]
    for child in element:
        if child.tag in _BLOCKS:
            yield one_line("".join(parts))
            parts = []
            if child.tag != "disp-formula":
                yield from _paragraphs(child)
        elif child.tag != "label":
            _write(child, parts)
        parts.append(child.tail or "")
    yield one_line("".join(parts))


def _text(element: Element | None) -> str:
    return text_inside(element, _write)


def _write(element: Element, parts: list[str]) -> None:
    """Not through `_text`: one more call at each level would overflow the stack within the limit on nesting."""
    if not isinstance(element.tag, str) or element.tag in _NOT_PROSE:  # entities are left unexpanded
        return
    before = "".join(parts[-6:])[-24:] if element.tag in ("sup", "sub", "xref") else ""
    if element.tag == "sup":
        cites = element.find("xref") is not None
        parts.append(
            f" [{text_inside(element, _write).strip('[]')}]" if cites else raised(before, text_inside(element, _write))
        )
    elif element.tag == "sub":
        parts.append(lowered(before, text_inside(element, _write)))
    elif element.tag == "xref" and element.get("ref-type") == "fn":
        return
    elif element.tag == "xref" and element.get("ref-type") == "bibr" and _is_bare_number(element, before):
        parts.append(f" [{''.join(map(str, element.itertext()))}]")
    elif element.tag in ("msup", "msub", "mfrac") and len(element) == 2:
        first, second = text_inside(element[0], _write), text_inside(element[1], _write)
        if element.tag == "mfrac":
            parts.append("/".join(part if part.isalnum() else f"({part})" for part in (first, second)))
        elif element.tag == "msup":
            parts.append(first + raised("x", second))
        else:
            parts.append(first + lowered(first, second))
    else:
        space = " " * (element.tag in _APART)
        parts.append(space)
        write_inside(element, parts, _write)
        parts.append(space)


def _is_bare_number(citation: Element, before: str) -> bool:
    inside_marks = any(parent.tag == "sup" for parent in citation.iterancestors())
    fused = before[-1:].isalnum() or before[-1:] == "."
    return not inside_marks and (citation.find("sup") is not None or (fused and (citation.text or "").isdigit()))


def _captioned(element: Element, fallback: str) -> tuple[str, str]:
    printed = _text(element.find("label")).rstrip(".:")
    label = found.name if (found := label_of(printed)) else printed if len(printed) > 3 else fallback
    return label, f"{label}. {_text(element.find('caption'))}".strip()


def _rows(table: Element) -> list[list[str]]:
    rows = []
    covered: dict[int, int] = {}  # column: the last row that a cell from above reaches
    for number, row in enumerate(table.iter("tr")):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while covered.get(len(cells), -1) >= number:
                cells.append("")
            for extra in range(min(_span(cell, "colspan"), WIDEST_SPAN)):
                if len(cells) < WIDEST_SPAN:
                    covered[len(cells)] = number + _span(cell, "rowspan") - 1
                cells.append("" if extra else _text(cell))
        rows.append(cells)
    return rows


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "")
    return int(value) if re.fullmatch("[1-9][0-9]{0,3}", value) else 1


def _reference(entry: Element) -> str:
    citation = next(
        entry.iter("mixed-citation"), next(entry.iter("element-citation", "citation", "nlm-citation"), None)
    )
    if citation is None:
        return _text(entry)
    if citation.tag == "mixed-citation":
        return re.sub(r" (?=[,.;])", "", _text(citation))
    fields = (
        ", ".join(map(_text, child)) if child.tag == "person-group" else _text(child)
        for child in citation.iterchildren(etree.Element)
    )
    return ". ".join(field.rstrip(".") for field in fields if field)
