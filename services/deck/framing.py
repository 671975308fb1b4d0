"""The slides that frame the findings: the title and the method."""

from collections.abc import Iterator, Sequence

from ..sources.models import Paper
from ..text import counted, one_line
from ..writing.blocks import plain
from ..writing.citations import SAMPLE_NOTICE
from ..writing.flow import PrismaFlow
from ..writing.flow_counts import source_name
from ..writing.flow_paragraph import answered, dates_of, day, failures, method_paragraph, searched
from ..writing.models import Account
from ..writing.reach import is_thin
from .composing import compose, suits
from .drafting import MOST_WORDS, first_that_fits, word_count
from .material import Material
from .models import Flow, Point, Prisma, Slide, Step


def _worded_by_model(material: Material) -> bool:
    return any(claim.written_by == "model" for claim in material.review.claims)


def caution(material: Material) -> str:
    """A warning that few papers address the question, if that is so."""
    count, speaking = len(material.theme_of), sum(map(material.on_question, material.theme_of))
    if not speaking:
        return "No paper was found to address the question directly."
    if not is_thin(speaking, count):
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
            points=[Point(text=what), Point(text=day(review.date))],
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
    sent, parts = answered(account.searches, "database", "web"), []
    if sent:
        parts.append(f"{searched(sent)}, {counted(len(sent), 'search', 'searches')} {dates_of(sent)}")
    if exports := answered(account.searches, "export"):
        parts.append(f"{counted(len(exports), 'export')} imported {dates_of(exports)}")
    failed = sum(bool(search.error) and not search.retrieved for search in account.searches)
    if account.own:
        parts.append(f"{counted(account.own, 'paper')} supplied by the presenter")
    if failed:
        parts.append(f"{counted(failed, 'search', 'searches')} failed")
    elif not sent and not exports:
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


def _prisma(material: Material, flow: PrismaFlow, title: str, asides: Sequence[str]) -> Slide:
    review, asked = material.review, material.review.understanding
    searches, screening = review.account.searches, "Screening was automated."
    sent = answered(searches, "database", "web")
    sources = f"Searched {searched(sent)}" if sent else "Records gathered"
    sources += f" {dates_of(sent or searches)}."
    limits = [asked.limits.describe()] if asked.limits.describe() else []
    criteria = [*limits, *asked.include, *(f"not {criterion}" for criterion in asked.exclude)]
    named = one_line("; ".join(criteria)) or "relevance to the question"
    feet = (f"{sources} Criteria: {text}. {screening}" for text in (named, "; ".join([*limits, "see the report"])))
    warnings = [" ".join(failures(searches)), caution(material)]
    return Slide(
        kind="method",
        title=title,
        kicker="Method: PRISMA 2020 flow",
        visual=Prisma(stages=flow.stages(), warnings=list(filter(None, warnings)), description=flow.described()),
        source=next((foot for foot in feet if suits("source", foot)), screening),
        notes=material.notes(plain(method_paragraph(review, flow)), asides=asides),
    )


def method(material: Material) -> Slide:
    review, account = material.review, material.review.account
    steps = _steps(material, account)
    story = "; ".join(f"{s.count:,} {s.label}" + (f" (then {', '.join(s.losses)})" if s.losses else "") for s in steps)
    details = [
        *(
            f"{source_name(search.source)}, {day(search.date.date())}: {search.query} {search.filters}"
            for search in account.searches
        ),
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
    if account.flow and account.searches:
        return _prisma(material, account.flow, title, [checks, "\n".join(map(one_line, details))])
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
