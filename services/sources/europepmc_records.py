"""Europe PMC's records as Papers."""

import re
from typing import Any

from .identifiers import arxiv_id_in, bare_doi
from .models import Paper
from .openalex_records import plain_text
from .retractions import marked_retracted
from .values import as_count, as_items, as_link, as_mapping, as_string

SOURCE = "europepmc"

_RETRACTED_TYPES = {"retracted publication", "retraction of publication", "retraction notice", "retraction"}
_RETRACTED_TYPES |= {"preprint-withdrawal", "preprint-removal"}
_NO_STUDY_TYPES = {"published erratum", "correction", "editorial", "news"}
_HEADING = re.compile(r"<(h[1-6]|title)>([^<>]{1,80}?)[:. ]{0,3}</\1>")
_INITIALS_LAST = re.compile(r"(.+) ([A-Z]{1,3})")


def paper_from(value: object) -> Paper | None:
    """None for a record with no usable id or title."""
    record = as_mapping(value)
    origin, number = _matching(r"[A-Z]{3}", record.get("source")), _matching(r"[A-Za-z0-9-]{1,40}", record.get("id"))
    title = re.sub(
        r"(?<!\.)\.$", "", plain_text(record.get("title"))
    ).strip()  # MEDLINE ends each title with a full stop
    if not (origin and number and title):
        return None
    doi, journal = bare_doi(as_string(record.get("doi"))), as_mapping(record.get("journalInfo"))
    year = _matching(r"[1-9][0-9]{3}", str(as_count(record.get("pubYear")) or as_string(record.get("pubYear"))))
    free = [link for link in _listed(record, "fullTextUrl") if as_mapping(link).get("availabilityCode") in ("OA", "F")]
    return Paper(
        id=f"epmc-{origin}-{number}",
        source=SOURCE,
        title=title,
        abstract=plain_text(_HEADING.sub(r" \2: ", as_string(record.get("abstractText")))),
        authors=_authors(record),
        year=int(year) if year else None,
        doi=doi,
        url=f"https://doi.org/{doi}" if doi else f"https://europepmc.org/article/{origin}/{number}",
        venue=plain_text(as_mapping(journal.get("journal")).get("title"))
        or plain_text(as_mapping(record.get("bookOrReportDetails")).get("publisher"))
        or None,
        volume=plain_text(journal.get("volume")) or None,
        issue=plain_text(journal.get("issue")) or None,
        pages=plain_text(record.get("pageInfo")) or None,
        open_access=bool(free) or {"Y": True, "N": False}.get(as_string(record.get("isOpenAccess"))),
        arxiv_id=arxiv_id_in(doi),
        pmid=_matching(r"[0-9]{1,12}", record.get("pmid")),
        pmcid=_matching(r"PMC[0-9]{1,12}", record.get("pmcid")),
        cited_by=as_count(record.get("citedByCount")),
        pdf_urls=[url for link in free if link.get("documentStyle") == "pdf" and (url := as_link(link.get("url")))],
        retracted=marked_retracted(title) or _listed_as_retracted(record),
    )


def is_study(value: object) -> bool:
    """An erratum repeats its paper's title, and would pass for a second study."""
    return not _types(as_mapping(value)) & _NO_STUDY_TYPES


def _types(record: dict[str, Any]) -> set[str]:
    return {as_string(kind).lower() for kind in _listed(record, "pubType")}


def _listed_as_retracted(record: dict[str, Any]) -> bool:
    notes = {as_string(as_mapping(note).get("type")).lower() for note in _listed(record, "commentCorrection")}
    return bool(_types(record) & _RETRACTED_TYPES) or "retraction in" in notes


def _authors(record: dict[str, Any]) -> list[str]:
    names = [_author(as_mapping(author)) for author in _listed(record, "author")]
    names = names or [_given_first(name) for name in plain_text(record.get("authorString")).rstrip(".").split(", ")]
    return list(filter(None, names))


def _author(author: dict[str, Any]) -> str:
    first, last = plain_text(author.get("firstName")), plain_text(author.get("lastName"))
    if first and last:
        return f"{first} {last}"
    return _given_first(plain_text(author.get("fullName"))) or plain_text(author.get("collectiveName")) or last


def _given_first(name: str) -> str:
    """'J. A. Doe' for 'Doe JA'."""
    parts = _INITIALS_LAST.fullmatch(name)
    return f"{'. '.join(parts[2])}. {parts[1]}" if parts else name


def _listed(record: dict[str, Any], name: str) -> list[Any]:
    return as_items(as_mapping(record.get(f"{name}List")).get(name))


def _matching(pattern: str, value: object) -> str | None:
    return text if re.fullmatch(pattern, text := as_string(value)) else None
