"""A paper's record as citation styles and reference managers want it."""

import re
from typing import Any, Literal
from urllib.parse import quote

from ..sources.models import Paper
from ..text import one_line
from .names import Name, name_of

Kind = Literal["article", "conference", "preprint", "webpage", "other"]
CslItem = dict[str, Any]  # CSL-JSON, for citeproc alone

_SERVER = re.compile(r"\w*rxiv\b|\bssrn\b|research square|\bpreprints?\b", re.IGNORECASE)
_MEETING = re.compile(r"\b(?:conference|symposium|workshop|congress|annual meeting)\b", re.IGNORECASE)
_PAGE_RANGE = re.compile(r"(\w+) ?[-‐–—]{1,2} ?(\w+)")
_ARXIV_DOI = "10.48550/"
_CSL_TYPES: dict[Kind, str] = {
    "article": "article-journal",
    "conference": "paper-conference",
    "preprint": "article",
    "webpage": "webpage",
    "other": "article-journal",
}


def kind_of(paper: Paper) -> Kind:
    """Records do not say, so it is told from the venue and the identifiers."""
    if paper.web_page:
        return "webpage"
    if paper.venue:
        return (
            "preprint" if _SERVER.search(paper.venue) else "conference" if _MEETING.search(paper.venue) else "article"
        )
    if paper.doi:
        return "preprint" if paper.doi.startswith(_ARXIV_DOI) else "article"
    return "preprint" if paper.arxiv_id else "other"


def venue_of(paper: Paper) -> str:
    """The journal, the proceedings or the preprint server; empty if unknown."""
    venue = one_line(paper.venue or "")
    if kind_of(paper) == "preprint":
        return re.sub(r" \(.*\)$", "", venue) or "arXiv"  # "arXiv (Cornell University)"
    return venue


def link_of(paper: Paper) -> str | None:
    if paper.doi:
        return f"https://doi.org/{quote(one_line(paper.doi), safe='/:;()')}"
    return f"https://arxiv.org/abs/{paper.arxiv_id}" if paper.arxiv_id else paper.url


def pages_of(paper: Paper) -> list[str]:
    """The first and last page of a plain range; anything else, such as "e1234" or "1-3, 7", stays in one piece."""
    pages = one_line(paper.pages or "")
    if found := _PAGE_RANGE.fullmatch(pages):
        return list(dict.fromkeys(found.groups()))
    return [pages] if pages else []


def locator_of(paper: Paper) -> str:
    """'Heat & Light, 12(3), 45–67', as far as it is known."""
    volume = one_line(paper.volume or "") + (f"({one_line(paper.issue)})" if paper.issue else "")
    return ", ".join(filter(None, [paper.venue.rstrip("."), volume, "–".join(pages_of(paper))])) if paper.venue else ""


def authors_of(paper: Paper) -> list[Name]:
    return [name for name in map(name_of, paper.authors) if name.family]


def csl_item(paper: Paper, year_letter: str = "") -> CslItem:
    kind = kind_of(paper)
    title, on_arxiv = one_line(paper.title), bool(paper.arxiv_id) and venue_of(paper) == "arXiv"
    item: CslItem = {
        "id": "paper",
        "type": _CSL_TYPES[kind],
        "title": title.removesuffix("."),
        "author": [_csl_name(name) for name in authors_of(paper)],
        "issued": paper.year and {"date-parts": [[paper.year]]},
        "year-suffix": year_letter,
        "publisher" if kind == "preprint" else "container-title": venue_of(paper),
        "volume": one_line(paper.volume or ""),
        "issue": one_line(paper.issue or ""),
        "page": "-".join(pages_of(paper)),
        "number": on_arxiv and f"arXiv:{paper.arxiv_id}",
        "DOI": one_line(paper.doi or (f"{_ARXIV_DOI}arXiv.{paper.arxiv_id}" if on_arxiv else "")),
        "URL": one_line(link_of(paper) or ""),
    }
    return {field: value for field, value in item.items() if value}


def _csl_name(name: Name) -> dict[str, str]:
    # citeproc cannot take the initials of "Wen-tau".
    given = re.sub(r"(?<=-)\w", lambda letter: letter[0].upper(), name.given)
    parts = {"family": name.family, "given": given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}
