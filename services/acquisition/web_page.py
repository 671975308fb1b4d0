"""A web page's running text, without its menus, from the search engine's copy or from the page itself."""

import re
from pathlib import Path
from typing import Any

from ..decoding import decoded
from ..files import write_atomically
from ..markup import BeyondLimit, Malformed, parse_html
from ..reading.models import Document, UnreadablePaper
from ..reading.plain import lines_of, read_plain
from ..text import one_line

FEWEST_WORDS = 60  # a bot check or a plea to sign in has fewer
LINK_SHARE = 0.6  # a line with more of its letters in links is part of a menu
FIRST_HEADING = "Opening"  # a citation needs a section

_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_IMAGE = re.compile(rf"!\[[^\[\]\n]{{0,500}}\]{_TARGET}")
_LINK = re.compile(rf"\[([^\[\]\n]{{0,500}})\]{_TARGET}")
_HEADING = re.compile(r"#{1,6} ")
_SPACE = re.compile("[\\s\x00-\x1f\ufffe\uffff]+")  # lxml reads these control characters, but cannot write them
_FURNITURE = ("head", "script", "style", "noscript", "template", "svg", "nav", "footer", "aside", "button", "dialog")
_BLOCKS = ("p", "div", "li", "dd", "dt", "blockquote", "section", "figcaption", "tr", "br", "pre")


def read_web_page(path: Path, title: str, is_html: bool) -> Document:
    """Call it in a worker process. The file is rewritten as the text that was read: no script stays in a run."""
    data = path.read_bytes()
    lines = _running_text(_markdown_of(data) if is_html else decoded(data))
    if sum(len(line.split()) for line in lines if not _HEADING.match(line)) < FEWEST_WORDS:
        raise UnreadablePaper("the page has almost no text (a bot check, a login, or a page that scripts fill)")
    opening = [] if _HEADING.match(next(filter(None, lines))) else [f"## {FIRST_HEADING}", ""]
    text = "\n".join([f"# {title}", "", *opening, *lines]) + "\n"
    document = read_plain(text.encode())
    write_atomically(path, text)
    return document


def _running_text(markdown: str) -> list[str]:
    lines = []
    for line in lines_of(markdown):
        line = one_line(_IMAGE.sub("", line))
        text = _LINK.sub(r"\1", line)
        in_menu = _letters("".join(_LINK.findall(line))) > LINK_SHARE * _letters(text)
        if not in_menu or _HEADING.match(text):
            # Each line is a paragraph: a page's lines are not wrapped, and a label must not run into a sentence.
            lines += [text] if text.startswith("|") else ["", text, ""] if text else []
    return lines


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _markdown_of(data: bytes) -> str:
    from lxml import etree

    if b"%PDF-" in data[:1024]:
        raise UnreadablePaper("the link leads to a PDF, not a page")
    try:
        page = parse_html(decoded(data).encode())
    except BeyondLimit as error:
        raise UnreadablePaper(f"the page {error}") from None
    except Malformed:
        raise UnreadablePaper("the site sent no web page") from None
    etree.strip_elements(page, *_FURNITURE, with_tail=False)
    body = max(page.iter("main", "article"), key=lambda part: len(_text(part)), default=page)
    for element in body.iter(etree.Element):
        before, after = _marks(str(element.tag))
        element.text = before + _SPACE.sub(" ", element.text or "")
        element.tail = after + _SPACE.sub(" ", element.tail or "")
    return _text(body)


def _text(element: Any) -> str:
    return str(element.xpath("string()"))


def _marks(tag: str) -> tuple[str, str]:
    if re.fullmatch(r"h[1-6]", tag):
        return "\n" + "#" * int(tag[1]) + " ", "\n"
    if tag in _BLOCKS:
        return "\n", "\n"
    return {"a": ("[", "]()"), "td": (" ", " "), "th": (" ", " "), "sup": ("^", "")}.get(tag, ("", ""))
