"""Counting the flow from the ledger, of which screening.csv is the other view."""

from collections import Counter
from collections.abc import Collection, Sequence

from ..screening.ledger import Candidate, Ground, Ledger
from ..sources.models import CITATIONS_SOURCE, OWN_SOURCE, RECORDS_SOURCE, SEED_SOURCE, WEB_SOURCE, Paper, Search
from ..text import one_line
from .flow import Count, PrismaFlow, present

_OTHER_METHODS = {
    CITATIONS_SOURCE: "Citation searching",
    SEED_SOURCE: "Seed papers",
    WEB_SOURCE: "Websites",
    OWN_SOURCE: "Reviewer’s files",
}
_SOURCE_OF_KIND = {"citations": CITATIONS_SOURCE, "seeds": SEED_SOURCE, "web": WEB_SOURCE, "export": RECORDS_SOURCE}
_GROUNDS: dict[Ground, str] = {
    "off_topic": "Off topic",
    "criteria": "Criteria not met",
    "limits": "Outside the limits",
    "retracted": "Retracted or withdrawn",
}
_BEYOND, _UNSCREENED = "Relevant, but beyond the number asked for", "Not assessed"
_MOST_EXPORTS_NAMED, _LONGEST_NAME = 4, 36
_END_OF_LATIN = "\u017f"  # the picture's font may have nothing beyond it


def source_name(source: str) -> str:
    from ..sources.clients import SOURCE_NAMES  # late: it brings the HTTP clients

    return SOURCE_NAMES.get(source, source)


def count_flow(ledger: Ledger, searches: Sequence[Search], read: Sequence[Paper], cited: Collection[str]) -> PrismaFlow:
    """`read` are the papers whose text was had, and `cited` the ids of those with a checked claim."""
    records = Counter(paper.source for paper in (*(it.paper for it in ledger.candidates), *ledger.duplicates))
    records.update([OWN_SOURCE] * len(ledger.unreadable))
    origins = _origins(records, searches)
    left_out = [candidate for candidate in ledger.candidates if not candidate.chosen]
    reasons = Counter(_reason(candidate) for candidate in left_out if candidate.by_user != "drop")
    on_topic = [paper for paper in read if not paper.off_topic]
    included = [paper for paper in on_topic if paper.id in cited]
    return PrismaFlow(
        databases=[
            *(
                Count(label=source_name(source), count=count)
                for source, count in origins.items()
                if source not in (*_OTHER_METHODS, RECORDS_SOURCE)
            ),
            *(_exports(records[RECORDS_SOURCE], searches) if RECORDS_SOURCE in origins else []),
        ],
        other_methods=[Count(label=name, count=origins[key]) for key, name in _OTHER_METHODS.items() if key in origins],
        duplicates=len(ledger.duplicates),
        unreadable=len(ledger.unreadable),
        excluded_by_automation=present({why: reasons[why] for why in (*_GROUNDS.values(), _BEYOND, _UNSCREENED)}),
        excluded_by_user=len(left_out) - reasons.total(),
        not_retrieved=len(ledger.candidates) - len(left_out) - len(read),
        reports_excluded=present(
            {"Off topic": len(read) - len(on_topic), "No checked claim": len(on_topic) - len(included)}
        ),
        included_as=present(
            {
                "Read by abstract only": sum(paper.read_from == "abstract" for paper in included),
                "Web pages, not peer reviewed": sum(paper.web_page for paper in included),
                "Retracted": sum(paper.retracted for paper in included),
            }
        ),
        judged_by_model=sum(it.assessment is not None and it.assessment.by == "model" for it in ledger.candidates),
        kept_by_user=sum(it.chosen and it.by_user == "keep" for it in ledger.candidates),
    )


def _origins(records: Counter[str], searches: Sequence[Search]) -> dict[str, int | None]:
    """Every source that was asked or gave a record; None for one that never answered."""
    asked = [(_SOURCE_OF_KIND.get(search.kind, search.source), search) for search in searches]
    answered = {source for source, search in asked if not search.error}
    sources = dict.fromkeys([*(source for source, _ in asked), *records])
    return {source: records[source] if records[source] or source in answered else None for source in sources}


def _exports(records: int, searches: Sequence[Search]) -> list[Count]:
    """File by file where the log accounts for every record, and otherwise together."""
    files = [search for search in searches if search.kind == "export"]
    if not 0 < len(files) <= _MOST_EXPORTS_NAMED or sum(file.retrieved for file in files) != records:
        return [Count(label="Database exports", count=records)]
    names = [one_line(file.query) for file in files]
    shown = [name if 0 < len(name) <= _LONGEST_NAME and max(name) <= _END_OF_LATIN else "" for name in names]
    return [
        Count(label=f"Export {name or place}", count=file.retrieved)
        for place, (name, file) in enumerate(zip(shown, files, strict=True), 1)
    ]


def _reason(candidate: Candidate) -> str:
    if candidate.assessment is None:
        return _UNSCREENED
    return _BEYOND if candidate.relevant else _GROUNDS[candidate.assessment.ground]
