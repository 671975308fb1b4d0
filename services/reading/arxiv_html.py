"""Reading arXiv's HTML, which LaTeXML makes from the authors' source. It has no pages, so sections are cited."""

import re
import unicodedata
from collections.abc import Iterator

from lxml import etree

from ..markup import BeyondLimit, Malformed, parse_html
from ..text import one_line
from .inline_text import text_inside, write_inside
from .labels import label_of
from .models import Document, Figure, Paragraph, Section, Table, UnreadablePaper
from .scripts import lowered, raised

Element = etree._Element

FORMULA = "[formula]"  # stands for maths that has no plain form, so that a sentence shows its gap
LONGEST_MATHS = 200
WIDEST_SPAN = 50  # table columns

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SILENT_TAGS = {"script", "style", "nav", "button", "svg"}
_SILENT = {"ltx_note", "ltx_ERROR", "ltx_tag_item", "ltx_tag_bibitem", "ltx_bib_cited", "ltx_author_notes"}
_SILENT |= {"ltx_equation", "ltx_equationgroup", "ltx_listing"}
_NOT_PROSE = {"ltx_abstract", "ltx_authors", "ltx_bibliography", "ltx_keywords", "ltx_classification", "ltx_dates"}
_NOT_PROSE |= {"ltx_tabular", "ltx_figure", "ltx_table", "ltx_float", "ltx_acknowledgements"}
_APART = {"ltx_p", "ltx_td", "ltx_bibblock", "ltx_break"}
_STAMP = re.compile(r"arXiv:(\S{9,30}?)v\d{1,3} ")

_SIGNS = {"times": "×", "pm": "±", "cdot": "·", "approx": "≈", "sim": "∼", "infty": "∞", "circ": "°", "in": "∈"}
_SIGNS |= {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "ll": "≪", "gg": "≫", "lt": "<"}
_SIGNS |= {"gt": ">", "to": "→", "rightarrow": "→", "ldots": "…", "dots": "…", "ell": "ℓ", "%": "%", "$": "$"}
_SIGNS |= {"log": "log ", "max": "max ", "min": "min ", ",": " ", ";": " ", " ": " ", "!": ""}
_STYLE = re.compile(r"(?:math|text)(?:rm|bf|it|sf|tt|sc|cal|bb)?|operatorname|mbox|bm|boldsymbol|left|right|rm|bf")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|([^{}]))")


def read_arxiv_html(data: bytes) -> Document:
    try:
        root = parse_html(data)
    except BeyondLimit as error:
        raise UnreadablePaper(f"it {error}") from error
    except Malformed:
        root = None
    article = None if root is None else _first(root, "ltx_document")
    if root is None or article is None:
        raise UnreadablePaper("it is a web page without the paper in it")
    stamp = _STAMP.match(_text(root.find(".//*[@id='watermark-tr']")))
    document = Document(
        title=_text(_first(article, "ltx_title_document")) or None,
        authors=[name for person in _all(article, "ltx_personname") for name in _names(person)],
        arxiv_id=stamp[1] if stamp else None,
        references=[text for entry in _all(article, "ltx_bibitem") if (text := _text(entry))],
    )
    body = [Section(heading="")]
    _read_part(article, body, 0)
    if not any(section.paragraphs for section in body):
        raise UnreadablePaper("its conversion to HTML holds no body text")
    if (abstract := _first(article, "ltx_abstract")) is not None:
        document.sections.append(Section(heading="Abstract"))
        _read_part(abstract, document.sections, 0)
    document.sections += (section for section in body if section.heading or section.paragraphs)
    _read_floats(article, document)
    return document


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _all(element: Element, name: str) -> Iterator[Element]:
    return (inner for inner in element.iter(etree.Element) if name in _classes(inner))


def _first(element: Element, name: str) -> Element | None:
    return next(_all(element, name), None)


def _is_silent(element: Element) -> bool:
    return element.tag in _SILENT_TAGS or bool(_classes(element) & _SILENT)


def _names(person: Element) -> list[str]:
    """Authors often share one element, with their affiliations after a line break."""
    parts = [person.text or ""]
    for child in person:
        if child.tag == "br" and "".join(parts).strip():
            break
        parts += ["," if child.tag in ("sup", "math") or _is_silent(child) else _text(child), child.tail or ""]
    names = map(one_line, re.split(r"[,&\u2003]|\band\b", "".join(parts)))
    return [name for name in names if " " in name and "@" not in name]


def _read_part(element: Element, sections: list[Section], level: int) -> None:
    for child in element.iterchildren(etree.Element):
        if _is_silent(child) or _classes(child) & _NOT_PROSE:
            continue
        if "ltx_p" in _classes(child):
            if text := _text(child):
                sections[-1].paragraphs.append(Paragraph(text=text))
        elif child.tag == "section" and (heading := _heading(child)):
            sections.append(Section(heading=heading, level=level + 1))
            _read_part(child, sections, level + 1)
        else:
            _read_part(child, sections, level)


def _heading(section: Element) -> str:
    title = next(section.iterchildren(*_HEADINGS), None)
    if title is None:
        return ""
    number = "" if "ltx_appendix" in _classes(section) else _text(_first(title, "ltx_tag"))
    return _text(title).removeprefix(number).strip().rstrip(".:")


def _read_floats(article: Element, document: Document) -> None:
    for caption in article.iter("figcaption"):
        text, holder = _text(caption), caption.getparent()
        label = label_of(text)  # a panel's own caption, "(a) ...", has none
        if label and label.kind == "Figure":
            document.figures.append(Figure(label=label.name, caption=text))
        elif label and label.kind == "Table" and holder is not None:
            document.tables.append(Table(label=label.name, caption=text, rows=_rows(_first(holder, "ltx_tabular"))))


def _rows(table: Element | None) -> list[list[str]]:
    rows = []
    covered: dict[int, int] = {}  # column: the last row that a cell from above reaches
    for number, row in enumerate(() if table is None else _own_rows(table)):
        cells: list[str] = []
        for cell in row.iterchildren(etree.Element):
            while covered.get(len(cells), -1) >= number:
                cells.append("")
            for extra in range(min(_span(cell, "colspan"), WIDEST_SPAN)):
                if len(cells) < WIDEST_SPAN:
                    covered[len(cells)] = number + _span(cell, "rowspan") - 1
                cells.append("" if extra else _text(cell))
        rows.append(cells)
    return rows


def _own_rows(element: Element) -> Iterator[Element]:
    """Not those of a table inside a cell."""
    for child in element.iterchildren(etree.Element):
        yield from [child] if "ltx_tr" in _classes(child) else _own_rows(child)


def _span(cell: Element, name: str) -> int:
    """A scaled table is made of spans, which carry the number in a class."""
    found = re.search(rf"ltx_{name}_([1-9][0-9]{{0,3}})", f"ltx_{name}_{cell.get(name)} {cell.get('class')}")
    return int(found[1]) if found else 1


def _text(element: Element | None) -> str:
    return text_inside(element, _write)


def _write(element: Element, parts: list[str]) -> None:
    """Not through `_text`: one more call at each level would overflow the stack within the limit on nesting."""
    if _is_silent(element):
        return
    if element.tag == "math":
        parts.append(plain_maths(element.get("alttext", "")))
    elif element.tag in ("sup", "sub"):
        parts.append(
            (raised if element.tag == "sup" else lowered)("".join(parts[-6:])[-24:], text_inside(element, _write))
        )
    else:
        space = " " * bool(_classes(element) & _APART)
        parts.append(space)
        write_inside(element, parts, _write)
        parts.append(space)


def plain_maths(latex: str) -> str:
    """`3.2\\times 10^{-4}` as "3.2×10⁻⁴"; FORMULA for what cannot be written on a line."""
    if len(latex) > LONGEST_MATHS:
        return FORMULA
    latex = re.sub(r"(?<!\\)%\s*\n", "", latex)  # LaTeXML breaks long lines with a comment sign
    text = _COMMAND.sub(lambda command: _symbol(command[1]), re.sub(r"(\\[A-Za-z]+) +", r"\1{}", latex))
    text = _SCRIPT.sub(_script, text.replace("{}", ""))
    return FORMULA if "\\" in text or not text else one_line(re.sub("[{}]", "", text).replace("~", " "))


def _symbol(name: str) -> str:
    if name in _SIGNS or _STYLE.fullmatch(name):
        return _SIGNS.get(name, "")
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}")
    except KeyError:
        return "\\"


def _script(found: re.Match[str]) -> str:
    mark = found[2] or found[3] or ""
    if not re.fullmatch(r"[-+]?\w*|°|\*", mark):
        return f"{found[1]}({mark})"
    return raised("", mark) if found[1] == "^" else f"_{mark}"
