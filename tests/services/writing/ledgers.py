"""An invented search with something in every box of the flow."""

from datetime import UTC, datetime

from litdeck.services.screening.ledger import Assessment, Candidate, Ledger
from litdeck.services.sources.models import Paper, Search
from litdeck.services.writing.flow_counts import count_flow
from litdeck.services.writing.models import Account, Skipped


def search(source, query="roof AND cool*", **fields):
    return Search(source=source, query=query, round=1, date=datetime(2026, 3, 2, tzinfo=UTC), **fields)


def candidates(count, source, verdict="exclude", chosen=False, by_user=None, **assessed):
    assessment = Assessment(score=0.5, verdict=verdict, reason="Because.", **assessed)
    paper = Paper(id="x", title="Roofs", source=source)
    return [Candidate(paper=paper, assessment=assessment, chosen=chosen, by_user=by_user)] * count


def searched(review):
    """The review, with the account of a wide search that led to its papers."""
    ledger = Ledger(
        candidates=[
            *(Candidate(paper=paper, chosen=True) for paper in review.papers),
            *candidates(1040, "openalex"),
            *candidates(30, "europepmc", ground="criteria", by="model"),
            *candidates(12, "records", ground="limits"),
            *candidates(2, "citations", ground="retracted"),
            *candidates(25, "citations", "include"),
            *candidates(3, "web", "include", by_user="drop"),
            *candidates(2, "seed", "include", chosen=True),
        ],
        duplicates=[Paper(id="y", title="Roofs", source="europepmc")] * 9,
        unreadable=[Skipped(name="locked.pdf", reason="it is encrypted")],
    )
    searches = [
        search("openalex", hits=5000, retrieved=1040),
        search("arxiv", error="arXiv did not answer."),
        search("europepmc", hits=39, retrieved=39),
        search("web", "cool roofs", kind="web", retrieved=3),
        search("records", "scopus.ris", kind="export", retrieved=12),
        search("openalex", "references of 5 papers", kind="citations", retrieved=27),
    ]
    flow = count_flow(ledger, searches, review.papers, {claim.paper for claim in review.claims})
    account = Account(searches=searches, found=flow.identified - 1, own=1, included=len(review.papers), flow=flow)
    return review.model_copy(update={"account": account})
