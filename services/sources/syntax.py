"""What the sources' query languages share: an AND of ORs, in which nothing inside a term can act as an operator."""

import re

from ..questions.models import Query
from ..text import one_line

_SYNTAX = re.compile(r'["“”„«»()\[\]{}|!*?~^:\\/,<>=&]')
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT|ANDNOT)\b")


def inert(text: str) -> str:
    """Empty if no word is left."""
    term = _OPERATOR.sub(lambda word: word[0].lower(), one_line(_SYNTAX.sub(" ", text)))
    return term if any(character.isalnum() for character in term) else ""


def boolean_text(query: Query, field: str = "") -> str:
    """`field` goes before each term."""
    groups = (
        tuple(dict.fromkeys(field + _quoted(term) for text in group if (term := inert(text)))) for group in query.groups
    )
    return " AND ".join(
        terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})" for terms in dict.fromkeys(groups) if terms
    )


def operator_count(text: str) -> int:
    return len(_OPERATOR.findall(text))


def _quoted(term: str) -> str:
    return term if term.isalnum() and not _OPERATOR.fullmatch(term.upper()) else f'"{term}"'
