"""Parsing XML and HTML from outside: nothing is fetched, no entity is expanded, and the tree's size is bounded."""

from typing import Any

MOST_TAGS = 3_000_000  # each costs over 100 bytes in a tree, however short it is
DEEPEST = 256  # libxml2's own

_LIMIT_BY_SIGN = {
    "excessive depth": f"nests its elements more than {DEEPEST} deep",
    "amplification": "declares entities that expand to many times its size",
    "entity reference loop": "declares entities that expand to many times its size",
    "entity nesting": "declares entities that expand to many times its size",
    "xml_parse_huge": "holds a single text or attribute of over 10 MB",
}


class BeyondLimit(Exception):
    """The message is the cause, worded to follow "it" or a file's name."""


class Malformed(Exception):
    def __init__(self, line: int | None) -> None:
        super().__init__(f"is not well-formed XML (line {line or 1})")


def parse_xml(data: bytes) -> Any:
    """The root, without comments. Raises BeyondLimit or Malformed."""
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    return _parsed(data.lstrip(), parser)


def parse_html(data: bytes) -> Any:
    """The same for a page in UTF-8."""
    from lxml import etree

    return _parsed(data, etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True))


def _parsed(data: bytes, parser: Any) -> Any:
    from lxml import etree

    if data.count(b"<") > MOST_TAGS:
        raise BeyondLimit(f"has more than {MOST_TAGS:,} tags")
    root = line = None
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        line = error.lineno
    # At a limit, the HTML parser raises nothing, and returns the page up to there as if it were all.
    said = " ".join(entry.message.lower() for entry in parser.error_log.filter_from_fatals())
    if cause := next((cause for sign, cause in _LIMIT_BY_SIGN.items() if sign in said), None):
        raise BeyondLimit(cause)
    if root is None:
        raise Malformed(line)
    return root
