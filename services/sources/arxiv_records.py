"""arXiv's Atom feed as Papers."""

import re
from typing import Any, NamedTuple

from ..markup import BeyondLimit, Malformed, parse_xml
from ..text import one_line
from .identifiers import arxiv_id_in, bare_doi
from .models import Paper
from .retractions import announces_withdrawal, marked_retracted

SOURCE = "arxiv"

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"


class Feed(NamedTuple):
    papers: list[Paper]
    entries: int  # usable or not
    total: int
    error: str | None  # arXiv sends it as an entry


def read_feed(content: bytes) -> Feed | None:
    """None for anything but a feed. arXiv's has no DOCTYPE, so one that could declare entities is refused."""
    try:
        root = parse_xml(content)
    except (BeyondLimit, Malformed):
        return None
    if root.tag != f"{_ATOM}feed" or root.getroottree().docinfo.internalDTD is not None:
        return None
    entries = root.findall(f"{_ATOM}entry")
    for entry in entries:
        if "/api/errors" in _text(entry, f"{_ATOM}id"):
            return Feed([], 0, 0, _text(entry, f"{_ATOM}summary") or "no reason given")
    total = re.fullmatch(r"[0-9]{1,12}", _text(root, _TOTAL))
    return Feed(list(filter(None, map(_paper, entries))), len(entries), int(total[0]) if total else len(entries), None)


def _paper(entry: Any) -> Paper | None:
    arxiv_id, title = arxiv_id_in(_text(entry, f"{_ATOM}id")), _text(entry, f"{_ATOM}title")
    if not arxiv_id or not title:
        return None
    abstract = _text(entry, f"{_ATOM}summary")
    year = re.match(r"[1-9][0-9]{3}", _text(entry, f"{_ATOM}published"))
    journal_doi = bare_doi(_text(entry, f"{_ARXIV}doi"))
    return Paper(
        id="arxiv-" + re.sub(r"[./]", "-", arxiv_id),
        source=SOURCE,
        title=title,
        abstract=abstract,
        authors=[
            name
            for author in entry.iterfind(f"{_ATOM}author")
            if any(map(str.isalpha, name := _text(author, f"{_ATOM}name")))  # a group's name is followed by ":"
        ],
        year=int(year[0]) if year else None,
        doi=journal_doi.rstrip(",;") if journal_doi else f"10.48550/arxiv.{arxiv_id}",
        url=f"https://arxiv.org/abs/{arxiv_id}",
        venue="arXiv",  # even with a journal's DOI: the year is the preprint's, and the journal's record should win
        open_access=True,
        arxiv_id=arxiv_id,
        pdf_urls=[f"https://arxiv.org/pdf/{arxiv_id}"],
        retracted=marked_retracted(title) or announces_withdrawal(abstract, _text(entry, f"{_ARXIV}comment")),
    )


def _text(element: Any, tag: str) -> str:
    return one_line(element.findtext(tag) or "")
