"""OpenAlex's works as Papers. Any value in a work may be null, absent or of another shape."""

import re
from datetime import MAXYEAR
from typing import Any

from ..text import one_line
from .identifiers import arxiv_id_in, bare_doi
from .models import Paper
from .retractions import marked_retracted
from .values import as_count, as_items, as_link, as_mapping, as_string, unescaped

SOURCE = "openalex"

_WORK_ID = re.compile(r"(?:https?://openalex\.org/)?(W[0-9]{1,20})")
_PMID = re.compile(r"(?:^|/)([0-9]{1,12})/?$")
_PMCID = re.compile(r"(?:^|/)(?:PMC)?([0-9]{1,12})/?$", re.IGNORECASE)
# Tags by name, so that "p<0.05 and n>30" and "a<b and c>d" stay whole.
_ATTRIBUTES = r"""(?:\s{1,9}[\w:-]{1,40}=(?:"[^"<>]{0,300}"|'[^'<>]{0,300}'|[^\s"'<>]{1,300})){0,12}\s?/?>"""
_BLOCK_TAG = re.compile(
    r"</?(?:\w{2,8}:)?(?:p|br|div|h[1-6]|sec|title|abstract|list|list-item|li|ul|ol|table|tr|td|th)" + _ATTRIBUTES,
    re.IGNORECASE,
)
_INLINE_TAG = re.compile(
    r"</?(?:[a-z]{2,8}:[a-z-]{1,30}|[abiu]|em|strong|su[bp]|inf|scp?|span|font|small|tt|italic|bold|underline|xref"
    r"|ext-link|inline-formula|formula|tex|tex-math|math|m[inos]|mrow|msu[bp]|mtext|img|script|style)" + _ATTRIBUTES,
    re.IGNORECASE,
)
_NUMERIC_POWER = re.compile(r"(?<=\d) ?<(?:\w{2,8}:)?sup>([-−+]?[0-9]{1,4})</(?:\w{2,8}:)?sup>", re.IGNORECASE)
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


def plain_text(value: object) -> str:
    """Text on one line, without markup or control characters."""
    if not isinstance(value, str):
        return ""
    text = one_line(value)
    for _ in range(2):  # publishers often escape twice
        text = unescaped(text)
    text = _NUMERIC_POWER.sub(lambda power: power[1].translate(_RAISED), text)  # 10 to the 5th must not read 105
    return one_line(_INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text)))


def paper_from(record: object) -> Paper | None:
    """None for a record with no usable id or title."""
    work = as_mapping(record)
    work_id = _work_id(work.get("id"))
    title = plain_text(work.get("title")) or plain_text(work.get("display_name"))
    if not work_id or not title:
        return None
    ids = as_mapping(work.get("ids"))
    doi = bare_doi(as_string(work.get("doi")) or as_string(ids.get("doi")))
    primary = as_mapping(work.get("primary_location"))
    locations = [as_mapping(work.get("best_oa_location")), primary, *map(as_mapping, as_items(work.get("locations")))]
    access, biblio = as_mapping(work.get("open_access")), as_mapping(work.get("biblio"))
    oa_url = as_link(access.get("oa_url"))
    pages = dict.fromkeys(filter(None, [plain_text(biblio.get("first_page")), plain_text(biblio.get("last_page"))]))
    links = [as_link(place.get(key)) for place in locations for key in ("landing_page_url", "pdf_url")]
    arxiv_id = next(filter(None, map(arxiv_id_in, [doi, *links, oa_url])), None)
    pmid, pmcid = _PMID.search(as_string(ids.get("pmid"))), _PMCID.search(as_string(ids.get("pmcid")))
    return Paper(
        id=work_id,
        openalex_id=work_id,
        source=SOURCE,
        title=title,
        abstract=_abstract(work.get("abstract_inverted_index")),
        authors=[name for entry in as_items(work.get("authorships")) if (name := _author(as_mapping(entry)))],
        year=year if 0 < (year := as_count(work.get("publication_year")) or 0) <= MAXYEAR else None,
        doi=doi,
        url=(doi and f"https://doi.org/{doi}")
        or as_link(primary.get("landing_page_url"))
        or f"https://openalex.org/{work_id}",
        venue=plain_text(as_mapping(primary.get("source")).get("display_name")) or None,
        volume=plain_text(biblio.get("volume")) or None,
        issue=plain_text(biblio.get("issue")) or None,
        pages="-".join(pages) or None,
        open_access=is_open if isinstance(is_open := access.get("is_oa"), bool) else None,
        arxiv_id=arxiv_id,
        pmid=pmid[1] if pmid else None,
        pmcid=f"PMC{pmcid[1]}" if pmcid else None,
        cited_by=as_count(work.get("cited_by_count")),
        referenced_works=list(filter(None, map(_work_id, as_items(work.get("referenced_works"))))),
        pdf_urls=_pdf_urls(locations, arxiv_id, oa_url),
        hosted_pdf=as_mapping(work.get("has_content")).get("pdf") is True,
        retracted=work.get("is_retracted") is True or work.get("is_pulled") is True or marked_retracted(title),
    )


def _pdf_urls(locations: list[dict[str, Any]], arxiv_id: str | None, oa_url: str | None) -> list[str]:
    """OpenAlex's choice and the other open copies, then arXiv, then links that may well lead to a web page."""
    open_copies = [as_link(place.get("pdf_url")) for place in locations if place.get("is_oa") is not False]
    closed_copies = [as_link(place.get("pdf_url")) for place in locations if place.get("is_oa") is False]
    on_arxiv = arxiv_id and f"https://arxiv.org/pdf/{arxiv_id}"
    unique: dict[str, str] = {}
    for link in filter(None, [*open_copies, on_arxiv, oa_url, *closed_copies]):
        url = f"https://arxiv.org/pdf/{found}" if (found := arxiv_id_in(link)) else link
        unique.setdefault(url.partition("://")[2], url)
    return list(unique.values())


def _abstract(index: object) -> str:
    placed = [
        (at, word) for word, places in as_mapping(index).items() for at in as_items(places) if isinstance(at, int)
    ]
    return plain_text(" ".join(word for _, word in sorted(placed)))


def _author(authorship: dict[str, Any]) -> str:
    known = plain_text(as_mapping(authorship.get("author")).get("display_name"))
    name = known or plain_text(authorship.get("raw_author_name"))
    family, _, given = (part.strip() for part in name.partition(","))
    inverted = name.count(",") == 1 and given.rstrip(".") not in ("Jr", "Sr", "II", "III")
    return f"{given} {family}".strip() if inverted else name


def _work_id(value: object) -> str | None:
    match = _WORK_ID.fullmatch(as_string(value))
    return match[1] if match else None
