"""One study once, however many sources and searches bring it."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from ..text import squeezed, words
from .identifiers import arxiv_id_in, bare_doi, family_name
from .models import Paper

SHORT_TITLE_WORDS = 3  # "Editorial" or "Deep learning" names many works, even by one author
LONG_TITLE_CHARACTERS = 30  # from here on, a title can stand in for missing authors

_BIBLIOGRAPHIC = ("title", "authors", "year", "doi", "venue", "url", "abstract")
_FILLED = (*_BIBLIOGRAPHIC, "openalex_id", "arxiv_id", "pmid", "pmcid", "cited_by", "referenced_works")
_SIGN = re.compile(r"[+#]")

_Key = tuple[str, ...]


class Merged(BaseModel):
    papers: list[Paper]  # the known ones in their order, then those that are new
    duplicates: int


def merge(known: list[Paper], new: list[Paper]) -> Merged:
    """Every known paper stays, since decisions and files refer to it. The arguments are left as they are."""
    papers = [*known, *new]
    leaders = list(range(len(papers)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    def join(one: int, other: int) -> None:
        first, second = sorted((leader(one), leader(other)))
        if second >= len(known):
            leaders[second] = first

    # Identifiers go first, so that a title never draws a record away from the paper that has its DOI.
    holders: dict[_Key, int] = {}
    for index, paper in enumerate(papers):
        for key in _identifiers(paper):
            join(holders.setdefault(key, index), index)
    for index, paper in enumerate(papers):
        for key in _title_keys(paper):
            holder = holders.setdefault(key, index)
            if not _namesakes(papers[holder], paper):
                join(holder, index)
    for index in sorted(range(len(papers)), key=lambda index: not papers[index].authors):
        if len(title := _title(papers[index])) >= LONG_TITLE_CHARACTERS:
            holder = holders.setdefault(("long title", title), index)
            if not papers[index].authors:
                join(holder, index)

    studies: dict[int, list[Paper]] = {}
    for index, paper in enumerate(papers):
        studies.setdefault(leader(index), []).append(paper)
    merged = [_combined(records, settled=index < len(known)) for index, records in studies.items()]
    return Merged(papers=merged, duplicates=len(papers) - len(merged))


def _identifiers(paper: Paper) -> Iterator[_Key]:
    values = {
        f"id at {paper.source}": paper.id,
        "openalex": paper.openalex_id,
        "doi": bare_doi(paper.doi),
        "arxiv": arxiv_id_in(paper.arxiv_id) or arxiv_id_in(paper.doi),
        "pmid": paper.pmid,
        "pmcid": paper.pmcid,
    }
    return ((kind, value) for kind, value in values.items() if value)


def _title(paper: Paper) -> str:
    """Signs count: a method's successor is often its name with "++"."""
    return "+".join(map(squeezed, _SIGN.split(paper.title)))


def _is_short(paper: Paper) -> bool:
    return len(words(paper.title)) <= SHORT_TITLE_WORDS and len(paper.title) < LONG_TITLE_CHARACTERS


def _title_keys(paper: Paper) -> Iterator[_Key]:
    if title := _title(paper):
        authors = paper.authors[:1] if _is_short(paper) else paper.authors
        yield from (("title", title, name) for name in map(family_name, authors) if name)


def _namesakes(one: Paper, other: Paper) -> bool:
    return _is_published(one) and _is_published(other) and one.doi != other.doi and _is_short(one)


def _is_published(paper: Paper) -> bool:
    return bool(paper.doi) and not arxiv_id_in(paper.doi)


def _combined(records: list[Paper], *, settled: bool) -> Paper:
    if len(records) == 1:
        return records[0]
    ranked = sorted(records, key=lambda record: (record.own, not _is_published(record)))
    base = records[0] if settled else next((record for record in records if record.own), ranked[0])
    # What was read off a user's file is a guess, until a source's record has once taken its place.
    guessed = base.own and not base.openalex_id
    changes: dict[str, object] = {}
    for field in _FILLED:
        order = ranked if guessed and field in _BIBLIOGRAPHIC else [base, *ranked]
        values = (getattr(record, field) for record in order)
        changes[field] = next((value for value in values if value not in (None, "", [])), getattr(base, field))
    if _is_published(base) and arxiv_id_in(str(changes["doi"])):
        changes |= {"doi": base.doi, "url": base.url, "venue": base.venue, "year": base.year or changes["year"]}
    changes["file"] = base.file or next((record.file for record in records if record.file), None)
    changes["pdf_urls"] = list(dict.fromkeys(url for record in (base, *ranked) for url in record.pdf_urls))
    changes["hosted_pdf"] = any(r.hosted_pdf for r in records if r.openalex_id == changes["openalex_id"])
    changes["retracted"] = any(record.retracted for record in records)
    return base.model_copy(update=changes)
