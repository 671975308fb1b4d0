"""One study once, however many sources and searches bring it."""

from collections.abc import Sequence

from pydantic import BaseModel

from .models import Paper
from .studies import first_records
from .versions import is_preprint, journal_doi

_PLACE = ("doi", "venue", "volume", "issue", "pages", "url")
_BIBLIOGRAPHIC = ("title", "authors", "year", "abstract", *_PLACE)
_FILLED = (*_BIBLIOGRAPHIC, "openalex_id", "arxiv_id", "pmid", "pmcid", "cited_by", "referenced_works")


class Merged(BaseModel):
    papers: list[Paper]  # the known ones in their order, then those that are new
    duplicates: int


def merge(known: list[Paper], new: list[Paper]) -> Merged:
    """Every known paper stays, since decisions and files refer to it. The arguments are left as they are."""
    papers = [*known, *new]
    studies: dict[int, list[Paper]] = {}
    for paper, first in zip(papers, first_records(papers, settled=len(known)), strict=True):
        studies.setdefault(first, []).append(paper)
    merged = [_combined(records, settled=index < len(known)) for index, records in studies.items()]
    return Merged(papers=merged, duplicates=len(papers) - len(merged))


def duplicate_of(papers: Sequence[Paper]) -> list[int | None]:
    """For each record, the index of the first record of the same study, or None if it is the first."""
    return [None if first == index else first for index, first in enumerate(first_records(papers))]


def _combined(records: list[Paper], *, settled: bool) -> Paper:
    if len(records) == 1:
        return records[0]
    # A page about a paper adds nothing to its record: its text is not the paper's.
    scholarly = [record for record in records if not record.web_page] or records
    ranked = sorted(scholarly, key=lambda record: (record.own, not journal_doi(record), is_preprint(record)))
    base = records[0] if settled else next((record for record in records if record.own), ranked[0])
    if base.web_page and not ranked[0].web_page:
        if base.read_from:  # what was read is the page, and must be cited as such
            return base.model_copy(update={"retracted": any(record.retracted for record in records)})
        base = ranked[0].model_copy(update={"id": base.id, "relevance_score": base.relevance_score})

    cited = ranked if _gives_way(base, ranked[0]) else [base, *ranked]
    published = [record for record in cited if not is_preprint(record)]
    changes: dict[str, object] = {}
    for field in _FILLED:
        order = cited if field in _BIBLIOGRAPHIC else [base, *ranked]
        if field in _PLACE and field != "url" and published and journal_doi(cited[0]):
            order = [cited[0], *published]  # or a journal's DOI would stand beside "arXiv"
        values = (getattr(record, field) for record in order)
        changes[field] = next((value for value in values if value not in (None, "", [])), getattr(order[0], field))
    if cited[0] is not base and is_preprint(base):
        changes["cited_by"] = max((r.cited_by for r in ranked if r.cited_by is not None), default=None)
    changes["file"] = base.file or next((record.file for record in scholarly if record.file), None)
    changes["pdf_urls"] = list(dict.fromkeys(url for record in (base, *ranked) for url in record.pdf_urls))
    changes["hosted_pdf"] = any(r.hosted_pdf for r in records if r.openalex_id == changes["openalex_id"])
    changes["open_access"] = max((r.open_access for r in scholarly if r.open_access is not None), default=None)
    changes["retracted"] = any(record.retracted for record in records)
    return base.model_copy(update=changes)


def _gives_way(base: Paper, best: Paper) -> bool:
    """Whether the best record says how the study is cited, rather than the one that is kept."""
    if base.own:
        # What was read off a user's file is a guess, until a source's record has once taken its place.
        return not base.openalex_id
    return is_preprint(base) and not is_preprint(best) and bool(best.doi or best.venue)
