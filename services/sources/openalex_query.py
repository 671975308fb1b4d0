"""A Query and its Limits in OpenAlex's syntax."""

from ..questions.models import Limits, Query
from .syntax import boolean_text, inert

SCHOLARLY_TYPES = ("article", "review", "preprint", "conference-paper", "book-chapter", "dissertation", "report")


def search_text(query: Query) -> str:
    return boolean_text(query)


def title_query(title: str) -> str:
    """The title's words, which OpenAlex joins with AND."""
    return inert(title).lower()


def filters_for(limits: Limits) -> dict[str, str]:
    """None of them names a retraction flag: that would make OpenAlex list retracted works again."""
    filters = {"type": "|".join(SCHOLARLY_TYPES)}
    if limits.from_year:
        filters["from_publication_date"] = f"{limits.from_year:04}-01-01"
    if limits.to_year:
        filters["to_publication_date"] = f"{limits.to_year:04}-12-31"
    if limits.min_citations:
        filters["cited_by_count"] = f">{limits.min_citations - 1}"
    if limits.open_access:
        filters["is_oa"] = "true"
    return filters


def request_query(text: str, filters: dict[str, str], page: int, per_page: int) -> str:
    """The percent-encoded query string. It has no `select`, which fails whole when OpenAlex renames one field."""
    from pyalex import Works

    works = Works(params={"search.title_and_abstract": text, "per_page": per_page, "page": page})
    return str(works.filter(**filters).url).partition("?")[2]
