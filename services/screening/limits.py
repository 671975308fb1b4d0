"""Whether a record lies outside the limits that the user stated. What a record does not say never counts against it."""

from ..questions.models import Limits
from ..sources.models import Paper
from ..text import counted


def breach(paper: Paper, limits: Limits) -> str | None:
    if paper.year and not (limits.from_year or paper.year) <= paper.year <= (limits.to_year or paper.year):
        fact = f"It was published in {paper.year}"
    elif limits.min_citations and paper.cited_by is not None and paper.cited_by < limits.min_citations:
        fact = f"It has {counted(paper.cited_by, 'citation')}"
    elif limits.open_access and paper.open_access is False:
        fact = "It is not open access"
    else:
        return None
    return f"{fact}, outside your limits ({limits.describe()})."
