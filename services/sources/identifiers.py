"""One spelling for each of a paper's identifiers and author names."""

import re
from urllib.parse import unquote

from ..text import one_line, squeezed

_DOI = re.compile(r"10\.\d{4,9}/\S+|(?:^|(?<=doi\.org/))10\.\d+/\S+")
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z][a-z-]{1,15}(?:\.[a-z]{2})?/\d{7})(?!\d)"
_ARXIV_PLACE = r"^(?:arxiv:\s?)?|10\.48550/arxiv\.|^https?://(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/"
_ARXIV = re.compile(f"(?:{_ARXIV_PLACE}){_ARXIV_ID}", re.ASCII)
_NAME_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd"})


def bare_doi(text: str | None) -> str | None:
    match = _DOI.search(one_line(unquote(text or "")).lower())
    return match[0] if match else None


def arxiv_id_in(text: str | None) -> str | None:
    """The id, without its version, in an arXiv id, DOI or link."""
    match = _ARXIV.search((text or "").strip().lower())
    return re.sub(r"\.[a-z]{2}/", "/", match[1]) if match else None


def family_name(author: str) -> str:
    """The folded last word of the family name, from "Jo van Roe", "van Roe, Jo" or "Roe JA"."""
    parts = [part for part in author.split(",")[0].split() if squeezed(part)]
    while len(parts) > 1 and (squeezed(parts[-1]) in _NAME_SUFFIXES or _is_initials(parts[-1], parts[0])):
        parts.pop()
    return squeezed(parts[-1]) if parts else ""


def _is_initials(part: str, first: str) -> bool:
    return part.isupper() and len(squeezed(part)) <= 2 and not first.isupper()
