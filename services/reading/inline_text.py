"""The text inside an XML or HTML element, where each format has its own rule for a child."""

from collections.abc import Callable

from lxml import etree

from ..text import one_line

WriteChild = Callable[[etree._Element, list[str]], None]


def text_inside(element: etree._Element | None, write_child: WriteChild) -> str:
    parts: list[str] = []
    if element is not None:
        write_inside(element, parts, write_child)
    return one_line("".join(parts))


def write_inside(element: etree._Element, parts: list[str], write_child: WriteChild) -> None:
    parts.append(element.text or "")
    for child in element:
        if isinstance(child.tag, str):  # not a comment or an entity
            write_child(child, parts)
        parts.append(child.tail or "")
