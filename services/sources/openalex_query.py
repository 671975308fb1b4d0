"""A Query and its Limits in OpenAlex's syntax."""

import re

from ..questions.models import Limits, Query
from ..text import one_line

SCHOLARLY_TYPES = ("article", "review", "preprint", "conference-paper", "book-chapter", "dissertation", "report")

_SYNTAX = re.compile(r'["“”„«»()\[\]{}|!*?~^:\\/,<>=&]')
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")


def search_text(query: Query) -> str:
    """An AND of ORs. Nothing inside a term can act as an operator."""
    groups = (tuple(dict.fromkeys(filter(None, map(_term, group)))) for group in query.groups)
    return " AND ".join(
        terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})" for terms in dict.fromkeys(groups) if terms
    )


def _term(text: str) -> str:
    term = _OPERATOR.sub(lambda word: word[0].lower(), one_line(_SYNTAX.sub(" ", text)))
    if not any(character.isalnum() for character in term):
        return ""
    return term if term.isalnum() and term.lower() not in ("and", "or", "not") else f'"{term}"'


def title_query(title: str) -> str:
    """The title's words, which OpenAlex joins with AND."""
    return one_line(_SYNTAX.sub(" ", title)).lower()


def operator_count(text: str) -> int:
    return len(_OPERATOR.findall(text))


def filters_for(limits: Limits) -> dict[str, str]:
    """None of them names a retraction flag: that would make OpenAlex list retracted works again."""
    filters = {"type": "|".join(SCHOLARLY_TYPES)}
    if limits.from_year:
        filters["from_publication_date"] = f"{limits.from_year:04}-01-01"
    if limits.to_year:
        filters["to_publication_date"] = f"{limits.to_year:04}-12-31"
    if limits.min_citations:
        filters["cited_by_count"] = f">{limits.min_citations - 1}"
    return filters


def request_query(text: str, filters: dict[str, str], page: int, per_page: int) -> str:
    """The percent-encoded query string. It has no `select`, which fails whole when OpenAlex renames one field."""
    from pyalex import Works

    works = Works(params={"search.title_and_abstract": text, "per_page": per_page, "page": page})
    return str(works.filter(**filters).url).partition("?")[2]
