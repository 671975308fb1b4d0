"""The slides that frame the findings: the title and the method."""

from collections.abc import Iterator, Sequence
from datetime import date

from ..sources.models import Paper
from ..text import counted, one_line
from ..writing.citations import SAMPLE_NOTICE
from ..writing.models import Account
from .composing import compose
from .drafting import MOST_WORDS, first_that_fits, word_count
from .material import Material, listed
from .models import Flow, Point, Slide, Step

_SOURCE_NAMES = {"openalex": "OpenAlex", "arxiv": "arXiv", "europepmc": "Europe PMC"}
_FEW_PAPERS = 3


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _worded_by_model(material: Material) -> bool:
    return any(claim.written_by == "model" for claim in material.review.claims)


def caution(material: Material) -> str:
    """A warning that few papers address the question, if that is so."""
    count, speaking = len(material.theme_of), sum(map(material.on_question, material.theme_of))
    if not speaking:
        return "No paper was found to address the question directly."
    if speaking >= _FEW_PAPERS and 2 * speaking >= count:
        return ""
    few = counted(count, "paper") if speaking == count else f"{speaking:,} of the {count:,} papers"
    return f"Only {few} {'addresses' if speaking == 1 else 'address'} the question directly."


def cover(material: Material) -> Slide:
    review, papers = material.review, counted(len(material.theme_of), "paper")
    question = one_line(review.understanding.question)
    what = f"A briefing on {papers}" if _worded_by_model(material) else f"A briefing extracted from {papers}"
    what = f"A review of {papers}" if review.synthesis else what
    say = (
        f"The question is: {question} This talk reports what the authors of {papers} say, with a source for each point."
    )
    for title in filter(None, (question, one_line(review.understanding.topic), "Literature briefing")):
        slide = Slide(
            kind="title",
            title=title,
            points=[Point(text=what), Point(text=_day(review.date))],
            notes=material.notes(say, asides=[SAMPLE_NOTICE] if review.sample else []),
        )
        if compose(slide).fits:
            break
    return slide


def _losses(*losses: tuple[int, str]) -> list[str]:
    return [f"{count:,} {reason}" for count, reason in losses if count]


def _steps(material: Material, account: Account) -> list[Step]:
    """A stage at which nothing was lost is left out."""
    entered, read = account.found + account.own, account.included or len(material.review.papers)
    if account.found and account.own:
        origin = f"records: {account.found:,} found, {account.own:,} supplied"
    else:
        origin = _noun(entered, "record") + " found" if account.found else _noun(entered, "paper") + " supplied"
    repeats = _losses((account.duplicates, _noun(account.duplicates, "duplicate")))
    screened = _losses((account.excluded, "excluded"), (account.not_chosen, "over the paper limit"))
    steps = [Step(count=entered, label=origin, losses=repeats + screened)] if entered else []
    if account.unread and steps:
        if steps[-1].losses:
            steps.append(Step(count=read + account.unread, label="chosen to read"))
        steps[-1].losses = _losses((account.unread, "could not be read"))
    silent = len(material.papers) - len(material.theme_of)
    aside = _losses((len(material.off_topic), "off topic"), (silent, "with no usable statement"))
    if steps and not steps[-1].losses and steps[-1].count == read and len(steps) == 1 and not account.found:
        steps = [Step(count=read, label=_noun(read, "paper") + " supplied and read", losses=aside)]
    else:
        steps.append(Step(count=read, label=_noun(read, "paper") + " read", losses=aside))
    if aside:
        steps.append(Step(count=len(material.theme_of), label=_noun(len(material.theme_of), "paper") + " used"))
    statements = sum(claim.paper in material.theme_of for claim in material.review.claims)
    steps.append(Step(count=statements, label=_noun(statements, "checked statement")))
    near = sum(claim.on_question for claim in material.review.claims if claim.paper in material.theme_of)
    return (
        [*steps, Step(count=near, label=_noun(near, "statement") + " on the question")]
        if len(steps) < 3 and near
        else steps
    )


def _noun(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def _sources(account: Account) -> str:
    answered = [search for search in account.searches if not search.error]
    names = list(dict.fromkeys(_SOURCE_NAMES.get(search.source.casefold(), search.source) for search in answered))
    days = sorted({search.date.date() for search in answered})
    failed = len(account.searches) - len(answered)
    parts = []
    if answered:
        when = f"on {_day(days[0])}" if len(days) == 1 else f"from {_day(days[0])} to {_day(days[-1])}"
        parts.append(f"{listed(names)}, {counted(len(answered), 'search', 'searches')} {when}")
    if account.own:
        parts.append(f"{counted(account.own, 'paper')} supplied by the presenter")
    if failed:
        parts.append(f"{counted(failed, 'search', 'searches')} failed")
    elif not answered:
        parts.append("no database was searched")
    return "; ".join(parts) + "."


def _checks(material: Material) -> str:
    account = material.review.account
    how = "worded by a language model" if _worded_by_model(material) else "picked by rule from the papers’ sentences"
    left_out = _losses((account.claims_dropped, "failed"), (account.claims_removed, "removed by hand"))
    return f"{how}, then checked against the source" + (f" ({', '.join(left_out)})." if left_out else ".")


def _facts(material: Material) -> Iterator[list[Point]]:
    """What stands under the flow: the fullest account first, then shorter ones."""
    review, off_topic = material.review, material.off_topic
    facts = [Point(lead="Sources", text=_sources(review.account))]
    if limits := review.understanding.limits.describe():
        facts.append(Point(lead="Criteria" if review.account.searches else "Limits asked for", text=f"{limits}."))
    elif review.account.searches:
        facts.append(Point(lead="Criteria", text="relevance to the question."))
    if abstracts := sum(paper.read_from == "abstract" for paper in material.papers.values()):
        facts.append(Point(lead="Abstract only", text=f"{counted(abstracts, 'paper')}."))
    warning, speaking = caution(material), sum(map(material.on_question, material.theme_of))
    reach = Point(lead="Reach", text=f"{speaking:,} of the papers address the question directly.")
    facts += [Point(lead="Caution", text=warning)] if warning else []
    extra = [] if warning or speaking == len(material.theme_of) else [reach]
    for naming in (_titles(off_topic), "; ".join(material.citations.name(paper.id) for paper in off_topic)):
        yield [*facts, *extra, *[Point(lead="Off topic", text=f"{naming}.")] * bool(off_topic)]
    yield facts


def _titles(papers: Sequence[Paper]) -> str:
    return "; ".join(f"“{one_line(paper.title)}”" for paper in papers)


def method(material: Material) -> Slide:
    review, account = material.review, material.review.account
    steps = _steps(material, account)
    story = "; ".join(f"{s.count:,} {s.label}" + (f" (then {', '.join(s.losses)})" if s.losses else "") for s in steps)
    details = [
        *(f"Search of {search.source}: {search.query} {search.filters}" for search in account.searches),
        *([f"Off topic: {_titles(material.off_topic)}"] if material.off_topic else []),
        *(f"Not read: {skipped.name} ({skipped.reason})" for skipped in account.skipped),
        *(f"Warning: {warning}" for warning in review.warnings),
    ]
    removed = review.synthesis.removed if review.synthesis else 0
    checks = f"The statements were {_checks(material)}"
    if review.synthesis:
        checks += " A language model wrote the synthesis from them" + (
            f"; {counted(removed, 'sentence')} failed review." if removed else "."
        )
    papers = counted(len(material.theme_of), "paper")
    entered = account.found + account.own
    title = (
        f"The search narrowed {entered:,} records to {papers}"
        if account.found > len(material.theme_of)
        else f"The {'review' if review.synthesis else 'briefing'} rests on {papers}"
    )
    drafts = [
        Slide(
            kind="method",
            title=title,
            kicker="Method",
            points=facts,
            visual=Flow(steps=steps, description=f"Flow of counts: {story}."),
            source=checks,
            notes=material.notes(
                f"{story}. Sources: {_sources(account)} {checks}", asides=["\n".join(map(one_line, details))]
            ),
        )
        for facts in _facts(material)
    ]
    brief = [slide for slide in drafts if not review.synthesis or word_count(slide) <= MOST_WORDS]
    return first_that_fits(brief) or drafts[-1]
