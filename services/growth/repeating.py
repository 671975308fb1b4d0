"""Telling what a repeated search brings from what the run has seen."""

from collections.abc import Collection, Sequence

from ..screening.ledger import Assessment, Ledger
from ..sources.models import SearchResult
from ..sources.studies import first_records

_RETRACTED = "It has been retracted or withdrawn since it was screened."


def unseen(ledger: Ledger, replies: Sequence[SearchResult], round: int) -> list[SearchResult]:
    """The replies without the studies of earlier rounds, from which only word of a retraction is taken."""
    known = [candidate.paper for candidate in ledger.candidates if candidate.round < round]
    seen = {(paper.source, paper.id) for paper in known}
    papers = [paper for reply in replies for paper in reply.papers]
    firsts = iter(first_records([*known, *papers], settled=len(known))[len(known) :])
    results, retracted = [], set()
    for reply in replies:
        new = []
        for paper, first in zip(reply.papers, firsts, strict=False):
            if first >= len(known) and (paper.source, paper.id) not in seen:
                new.append(paper)
            elif first < len(known) and paper.retracted:
                retracted.add(known[first].id)
        results.append(SearchResult(search=reply.search.model_copy(update={"retrieved": len(new)}), papers=new))
    retract(ledger, retracted)
    return results


def retract(ledger: Ledger, papers: Collection[str]) -> None:
    """As in screening, only what the user supplied, named or kept is still read."""
    for candidate in ledger.candidates:
        if candidate.paper.id in papers and not candidate.paper.retracted:
            candidate.paper.retracted = True
            if not (candidate.paper.own or candidate.seed or candidate.by_user):
                candidate.chosen, candidate.paper.relevance_score = False, 0.0
                candidate.assessment = Assessment(score=0, verdict="exclude", reason=_RETRACTED, ground="retracted")
