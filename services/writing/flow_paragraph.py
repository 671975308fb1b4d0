"""How the papers were found and chosen, in a paragraph that can go into a paper as it stands."""

from collections.abc import Iterator, Sequence
from datetime import date

from ..sources.models import Search
from ..text import counted, one_line
from .blocks import Code, Line, Span
from .briefing import listed
from .flow import Count, PrismaFlow, total
from .flow_counts import source_name
from .models import Review

_NOT_A_DATABASE = {"web": "the web search", "citations": "citation searching", "seeds": "the look-up of seed papers"}


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def dates_of(searches: Sequence[Search]) -> str:
    first, last = (pick(search.date.date() for search in searches) for pick in (min, max))
    return f"on {day(first)}" if first == last else f"from {day(first)} to {day(last)}"


def answered(searches: Sequence[Search], *kinds: str) -> list[Search]:
    return [search for search in searches if search.kind in kinds and (search.retrieved or not search.error)]


def searched(searches: Sequence[Search]) -> str:
    """'OpenAlex and arXiv'"""
    return listed(list(dict.fromkeys(source_name(search.source) for search in searches)))


def failures(searches: Sequence[Search]) -> list[str]:
    """A sentence for the sources that gave nothing, and one for those that broke off."""

    def name(search: Search) -> str:
        if search.kind == "export":
            return f"the import of {one_line(search.query)}"
        return _NOT_A_DATABASE.get(search.kind) or f"the search of {source_name(search.source)}"

    working = {name(search) for search in searches if search.retrieved or not search.error}
    troubled = dict.fromkeys(name(search) for search in searches if search.error)
    failed, partial = ([it for it in troubled if (it in working) == works] for works in (False, True))
    said = [f"{listed(failed)} failed."] * bool(failed)
    said += [f"{listed(partial)} {_was(len(partial))} incomplete."] * bool(partial)
    return [sentence[0].upper() + sentence[1:] for sentence in said]


def method_paragraph(review: Review, flow: PrismaFlow) -> Line:
    searches = review.account.searches
    sentences = [
        *_other_methods(flow, searches),
        *failures(searches),
        *_eligibility(review),
        *_screening(flow),
        *_reading(flow),
    ]
    return [*_queries(answered(searches, "database", "web")), " ".join(sentences)]


def _was(count: int) -> str:
    return "was" if count == 1 else "were"


def _reasons(counts: Sequence[Count]) -> str:
    return "; ".join(f"{it.label[0].lower()}{it.label[1:]}, {it.count:,}" for it in counts)


def _queries(sent: Sequence[Search]) -> Iterator[Span]:
    if not sent:
        return
    yield f"We searched {searched(sent)} {dates_of(sent)} with {counted(len(sent), 'query', 'queries')}"
    yield ": " if len(sent) == 1 else ", the first of which was "
    yield Code(sent[0].query)
    yield ". " if len(sent) == 1 else f" in {source_name(sent[0].source)}. "
    if any(search.hits > search.retrieved for search in sent):
        yield "Where a query had many hits, only the highest-ranked were retrieved. "


def _other_methods(flow: PrismaFlow, searches: Sequence[Search]) -> Iterator[str]:
    if exports := answered(searches, "export"):
        yield f"We imported {counted(len(exports), 'database export')} {dates_of(exports)}."
    if followed := answered(searches, "citations"):
        yield f"References and citing works of selected papers were followed {dates_of(followed)}."
    if not flow.databases:
        yield "No database was searched."


def _eligibility(review: Review) -> Iterator[str]:
    asked = review.understanding
    limits = asked.limits.describe()
    yield f"Records were eligible if they addressed the question “{one_line(asked.question)}”" + (
        f" and were {limits}." if limits else "."
    )
    yield from _outside_the_years(review)
    for kind, criteria in (("Inclusion", asked.include), ("Exclusion", asked.exclude)):
        if criteria:
            named = listed([f"“{one_line(criterion)}”" for criterion in criteria])
            yield f"The {kind.lower()} {'criterion was' if len(criteria) == 1 else 'criteria were'} {named}."
    exempt = ["own files"] * bool(review.account.own) + ["seed papers"] * bool(
        answered(review.account.searches, "seeds")
    )
    if exempt:
        yield f"The reviewer’s {listed(exempt)} were read whatever their rank."


def _identified(flow: PrismaFlow) -> str:
    databases = "; ".join(f"{it.label}, {it.count:,}" for it in flow.databases if it.count)
    others = _reasons([it for it in flow.other_methods if it.count])
    opening = f"We identified {counted(flow.identified, 'record')}"
    if databases and others:
        return (
            f"{opening}: {total(flow.databases):,} from databases ({databases}) "
            f"and {total(flow.other_methods):,} by other methods ({others})."
        )
    return f"{opening} ({databases or others})." if flow.identified else f"{opening}."


def _outside_the_years(review: Review) -> Iterator[str]:
    """Own files, seeds and kept papers may be, and the paragraph must not suggest otherwise."""
    limits = review.understanding.limits
    years = [paper.year for paper in review.papers if paper.year]
    if outside := sum(not (limits.from_year or year) <= year <= (limits.to_year or year) for year in years):
        yield f"{counted(outside, 'report')} from outside these years {_was(outside)} read all the same."


def _screening(flow: PrismaFlow) -> Iterator[str]:
    yield _identified(flow)
    removed = [counted(flow.duplicates, "duplicate")] * bool(flow.duplicates)
    removed += [counted(flow.unreadable, "unreadable file")] * bool(flow.unreadable)
    opening = f"After removing {listed(removed)}, we screened" if removed else "We screened"
    yield f"{opening} {counted(flow.screened, 'record')} by title and abstract."
    model = "a language model" + (f" ({flow.screening_model})" if flow.screening_model else "")
    yield "Screening was automated with litdeck, which ranks records by their similarity to the question" + (
        f"; {counted(flow.judged_by_model, 'doubtful record')} went to {model}." if flow.judged_by_model else "."
    )
    if excluded := total(flow.excluded_by_automation):
        yield f"Automation excluded {counted(excluded, 'record')} ({_reasons(flow.excluded_by_automation)})."
    changes = [f"kept {counted(flow.kept_by_user, 'record')}"] * bool(flow.kept_by_user)
    changes += [f"excluded a further {flow.excluded_by_user:,}"] * bool(flow.excluded_by_user)
    if changes:
        yield f"One reviewer looked over the selection and, by hand, {listed(changes)}."
    else:
        yield "One reviewer approved the selection." if flow.seen_by_user else "No person checked the selection."


def _reading(flow: PrismaFlow) -> Iterator[str]:
    yield f"We sought {counted(flow.sought, 'report')} and retrieved the full text or abstract of {flow.assessed:,}."
    excluded = total(flow.reports_excluded)
    outcome = f"{excluded:,} {_was(excluded)} excluded ({_reasons(flow.reports_excluded)})"
    yield f"Of the {flow.assessed:,} assessed automatically, {outcome if excluded else 'none was excluded'}."
    marks = f" ({_reasons(flow.included_as)})" if flow.included_as else ""
    yield f"The review includes {counted(flow.included, 'study', 'studies')}{marks}."
    yield "Risk of bias was not assessed."
