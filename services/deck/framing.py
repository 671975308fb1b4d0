"""The slides that frame the findings: the title, the method, the closing and the references."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from ..sources.models import Paper
from ..text import counted, one_line
from ..writing.citations import SAMPLE_NOTICE, family_name
from ..writing.models import Account
from .composing import compose
from .material import Material, listed
from .models import Flow, Point, Slide, Step

_SOURCE_NAMES = {"openalex": "OpenAlex", "arxiv": "arXiv", "europepmc": "Europe PMC"}
_ON_REACH = re.compile(r"\baddress\w* the question")  # the warnings that an audience should see too


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _worded_by_model(material: Material) -> bool:
    return any(claim.written_by == "model" for claim in material.review.claims)


def cover(material: Material) -> Slide:
    review, papers = material.review, counted(len(material.theme_of), "paper")
    question = one_line(review.understanding.question)
    what = f"A briefing on {papers}" if _worded_by_model(material) else f"A briefing extracted from {papers}"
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
    steps.append(Step(count=read, label=_noun(read, "paper") + " read", losses=aside))
    if aside:
        steps.append(Step(count=len(material.theme_of), label="in this briefing"))
    statements = sum(claim.paper in material.theme_of for claim in material.review.claims)
    return [*steps, Step(count=statements, label=_noun(statements, "checked statement"))]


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
        facts.append(Point(lead="Search limits" if review.account.searches else "Limits asked for", text=f"{limits}."))
    if abstracts := sum(paper.read_from == "abstract" for paper in material.papers.values()):
        facts.append(Point(lead="Abstract only", text=f"{counted(abstracts, 'paper')}, marked wherever cited."))
    caution = [Point(lead="Caution", text=warning) for warning in review.warnings if _ON_REACH.search(warning)][:1]
    names = "; ".join(material.citations.name(paper.id) for paper in off_topic)
    for naming in (_titles(off_topic), names, f"{counted(len(off_topic), 'paper')}, named in the notes"):
        aside = [Point(lead="Set aside as off topic", text=f"{naming}.")] if off_topic else []
        yield [*facts, Point(lead="Statements", text=_checks(material)), *aside, *caution]
        yield [*facts, *aside, *caution]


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
    say = f"{story}. Sources: {_sources(account)} The statements were {_checks(material)}"
    for facts in _facts(material):
        slide = Slide(
            kind="method",
            title="How the papers were found" if account.found else "Which papers were read",
            kicker="Method",
            points=facts,
            visual=Flow(steps=steps, description=f"Flow of counts: {story}."),
            notes=material.notes(say, asides=["\n".join(map(one_line, details))]),
        )
        if compose(slide).body_fits:
            break
    return slide


def _reach(material: Material) -> Point:
    count = len(material.theme_of)
    speaking = sum(map(material.on_question, material.theme_of))
    lead = counted(count, "paper") if speaking == count else f"{speaking:,} of {counted(count, 'paper')}"
    lead = f"All {lead}" if speaking == count > 2 else lead
    rest = "The rest may bear on it less directly." if speaking else "It may not be answered here."
    text = f"gave a statement in the question’s own terms. {rest if speaking < count else 'Other work may say more.'}"
    return Point(lead=lead, text=text)


def closing(material: Material) -> Slide:
    statements = sum(claim.paper in material.theme_of for claim in material.review.claims)
    how = "worded by a language model" if _worded_by_model(material) else "in the authors’ own words"
    points = [
        Point(lead=counted(statements, "statement"), text=f"{how}, each checked against its source."),
        _reach(material),
        Point(lead="No verdict", text="on how good the studies are, whether they agree, or which of them is right."),
    ]
    warnings = [f"Warning: {one_line(warning)}" for warning in material.review.warnings]
    return Slide(
        kind="closing",
        title="This briefing reports the papers; it does not weigh them",
        kicker="In closing",
        points=points,
        notes=material.notes(" ".join(f"{point.lead} {point.text}" for point in points), asides=warnings),
    )


def _first_author(paper: Paper) -> str:
    return family_name(paper.authors[0]) if paper.authors else ""


def references(material: Material, cited: Collection[str]) -> list[Slide]:
    citations = material.citations
    entries = [
        (paper, Point(text=citations.reference(paper), stress=_first_author(material.papers[paper])))
        for paper in citations.in_order()
        if paper in cited
    ]

    def slide(part: list[tuple[str, Point]]) -> Slide:
        papers, points = [paper for paper, _ in part], [point for _, point in part]
        return Slide(kind="references", title="References", kicker="Appendix", papers=papers, points=points)

    def paginate(most: int) -> list[Slide]:
        parts: list[list[tuple[str, Point]]] = []
        for entry in entries:
            if parts and len(parts[-1]) < most and compose(slide([*parts[-1], entry])).body_fits:
                parts[-1].append(entry)
            else:
                parts.append([entry])
        return [slide(part) for part in parts]

    packed = paginate(len(entries))
    even = paginate(-(-len(entries) // len(packed))) if len(packed) > 1 else packed
    return even if len(even) == len(packed) else packed
