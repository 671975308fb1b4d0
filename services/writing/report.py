"""The written review: a briefing on what each paper says, which draws no conclusion across them."""

import re
from collections.abc import Iterator, Sequence

from ..claims.models import Claim, ClaimKind
from ..sources.models import Paper
from ..text import counted
from .blocks import Block, Bullets, Heading, Line, Link, Notice, Paragraph, Strong, Table
from .briefing import NOT_FOUND, Briefing, listed
from .citations import SAMPLE_NOTICE
from .markdown import to_markdown
from .models import Review
from .report_method import method
from .takeaway import takeaway_of

_WARNINGS_AT_TOP = 5
_PAPERS_NAMED = 5
_PAPER_PARTS: dict[ClaimKind, str] = {"aim": "Aim or problem", "method": "Method", "finding": "Finding"}
_CLOSING_LINK = re.compile(r"(?<= )https?://\S+$")


def write_report(review: Review) -> str:
    """The text of report.md."""
    return to_markdown(report_of(review))


def report_of(review: Review) -> list[Block]:
    briefing = Briefing(review)
    takeaway = takeaway_of(briefing)
    warnings = list(dict.fromkeys([*_warnings(briefing), *review.warnings]))
    return [
        *_opening(review, warnings),
        *_key_takeaway(briefing, takeaway),
        *_findings(briefing),
        *_analysis(briefing),
        *_bottom_line(briefing),
        *_comparison(briefing, takeaway),
        *method(briefing, further_warnings=warnings[_WARNINGS_AT_TOP:]),
        *_references(briefing),
    ]


def _opening(review: Review, warnings: Sequence[str]) -> Iterator[Block]:
    yield Heading(1, review.understanding.question)
    yield Paragraph([f"Literature briefing, {review.date.day} {review.date:%B %Y}"])
    if review.sample:
        yield Notice([Strong(SAMPLE_NOTICE)])
    for warning in warnings[:_WARNINGS_AT_TOP]:
        yield Notice([Strong("Warning:"), f" {warning}"])
    if further := warnings[_WARNINGS_AT_TOP:]:
        yield Notice([f"See Method for {counted(len(further), 'more warning')}."])
    if shortfalls := _shortfalls(review):
        yield Notice([Strong("Note:"), f" {listed(shortfalls)}; see Method."])
    yield Paragraph([f"{_provenance(review)} The briefing reports what each paper says; it is not a synthesis."])


def _shortfalls(review: Review) -> list[str]:
    counts = {
        "could not be read": review.account.unread,
        "could be read from the abstract only": sum(paper.read_from == "abstract" for paper in review.papers),
        "seemed off-topic and stayed out of the findings": sum(paper.off_topic for paper in review.papers),
    }
    return [f"{counted(count, 'paper')} {what}" for what, count in counts.items() if count]


def _provenance(review: Review) -> str:
    if any(claim.written_by == "model" for claim in review.claims):
        return (
            f"The claims below were worded by {review.model or 'a language model'} and checked against "
            "the passages that they cite; text in quotation marks is the papers' own."
        )
    return "The quotes below were extracted with no language model and checked against the papers."


def _warnings(briefing: Briefing) -> Iterator[str]:
    told = " ".join(warning for warning in briefing.review.warnings if "retracted" in warning)
    if retracted := [paper for paper in briefing.review.papers if paper.retracted and paper.title not in told]:
        yield f"Retracted, and not to be relied on: {briefing.names(retracted)}."
    addressing, total = len(briefing.addressing()), len(briefing.discussed)
    if addressing < total / 2:
        share = f"only {addressing:,}" if addressing else "none"
        where = f"in {share} of the {total:,} papers" if total > 1 else "nowhere in the one paper"
        yield f"A claim in the question's own terms was found {where}, so the findings may bear on it only indirectly."


def _key_takeaway(briefing: Briefing, takeaway: Sequence[Claim]) -> Iterator[Block]:
    yield Heading(2, "Key takeaway")
    if not takeaway:
        yield Paragraph(["No finding that could be relied on was found in the papers."])
        return
    if all(claim.on_question for claim in takeaway):
        yield Paragraph(["What the papers say nearest the question:"])
    elif any(claim.on_question for claim in takeaway):
        yield Paragraph(["What each of these papers says nearest the question, or else its main finding:"])
    else:
        yield Paragraph(["Main findings of the papers, which may bear on the question only indirectly:"])
    yield Bullets([briefing.cited(claim) for claim in takeaway])


def _findings(briefing: Briefing) -> Iterator[Block]:
    yield Heading(2, "Findings by theme")
    grouped = len(briefing.themes) > 1
    if grouped:
        yield Paragraph(["Papers are grouped by the words that they use; sharing a group does not mean agreeing."])
    elif not briefing.themes:
        yield Paragraph(["No checked claim was found in an on-topic paper."])
    for theme in briefing.themes:
        if grouped:
            yield Heading(3, theme.name)
        for paper in theme.papers:
            yield from _paper(briefing, briefing.papers[paper], level=4 if grouped else 3)


def _paper(briefing: Briefing, paper: Paper, level: int) -> Iterator[Block]:
    title = f"{briefing.citations.name(paper.id)}: {paper.title}" if paper.authors else paper.title
    yield Heading(level, title + _marks(paper))
    items: list[Line] = [
        [Strong(f"{part}:"), " ", *briefing.cited(claim)]
        for kind, part in _PAPER_PARTS.items()
        for claim in briefing.claims(paper.id, kind)
    ]
    if not briefing.claims(paper.id, "finding"):
        items.append([Strong("Finding:"), f" {NOT_FOUND}"])
    yield Bullets(items)


def _marks(paper: Paper) -> str:
    marks = {"retracted": paper.retracted, "abstract only": paper.read_from == "abstract", "off-topic": paper.off_topic}
    return "".join(f" ({mark})" for mark, applies in marks.items() if applies)


def _analysis(briefing: Briefing) -> Iterator[Block]:
    yield Heading(2, "Analysis")
    yield Heading(3, "Agreement and conflict")
    yield Paragraph(
        ["Not assessed. Results that look alike or opposed may come from different settings, measures or data."]
    )
    yield from _remarks(briefing)
    yield Heading(3, "Limits that the authors name")
    yield from _named(briefing, "limit", "limits")
    yield Heading(3, "Future work that the authors name")
    if briefing.across_papers("future_work"):
        yield Paragraph(["Some of it may have been done since these papers appeared."])
    yield from _named(briefing, "future_work", "future work")


def _remarks(briefing: Briefing) -> Iterator[Block]:
    order = {paper.id: place for place, paper in enumerate(briefing.discussed)}
    items: list[tuple[int, Line]] = [
        (order[about], [Strong(f"On {_known_as(briefing, about)}:"), " ", *briefing.cited(remark)])
        for remark in briefing.review.remarks
        if (about := remark.about or "") in order and remark.paper in order
    ]
    if items:
        yield Heading(3, "What later papers say about earlier ones")
        yield Bullets([line for _, line in sorted(items, key=lambda item: item[0])])


def _known_as(briefing: Briefing, paper: str) -> str:
    name = briefing.profile(paper).method_name
    return briefing.citations.name(paper) + (f", {name}" if name else "")


def _named(briefing: Briefing, kind: ClaimKind, what: str) -> Iterator[Block]:
    claims = briefing.across_papers(kind)
    if not claims:
        yield Paragraph([f"No statement of {what} was found; one may have been missed."])
        return
    yield Bullets([briefing.cited(claim) for claim in claims])
    if silent := [paper for paper in briefing.discussed if not briefing.claims(paper.id, kind)]:
        where = briefing.names(silent) if len(silent) <= _PAPERS_NAMED else f"the other {len(silent):,} papers"
        yield Paragraph([f"None was found in {where}; such a statement may have been missed."])


def _bottom_line(briefing: Briefing) -> Iterator[Block]:
    yield Heading(2, "Bottom line")
    papers, addressing = briefing.discussed, briefing.addressing()
    if not papers:
        yield Paragraph(["The papers that were read give no evidence on the question."])
        return
    text = f"The findings come from {counted(len(papers), 'paper')}{_period(papers)}"
    if len(briefing.themes) > 1:
        groups = [f"“{theme.name}” ({len(theme.papers):,})" for theme in briefing.themes]
        text += f", in {len(groups)} groups: {listed(groups)}"
    if len(papers) > 1:
        share = "all of them" if addressing == papers else f"{len(addressing) or 'none'} of them"
        text += f". A claim in the question's own terms was found in {share}"
    yield Paragraph([f"{text}. The quality of the studies was not appraised, nor their results pooled."])
    if len(sound := [paper for paper in papers if not paper.retracted]) > 1:
        yield Paragraph([_where_to_start(briefing, sound)])


def _period(papers: Sequence[Paper]) -> str:
    years = sorted(paper.year for paper in papers if paper.year)
    if len(years) < len(papers):
        return ""
    return f" published in {years[0]}" if years[0] == years[-1] else f" published from {years[0]} to {years[-1]}"


def _where_to_start(briefing: Briefing, papers: Sequence[Paper]) -> str:
    addressing = {paper.id for paper in briefing.addressing()}
    closest = max(papers, key=lambda paper: (paper.id in addressing, paper.relevance_score))
    latest = max(papers, key=lambda paper: (paper.year or 0, paper.relevance_score))
    text = f"To form an answer, start with {briefing.names([closest])}, which seems closest to the question"
    if closest.year and latest.year and latest.year > closest.year:
        text += f". The most recent paper is {briefing.names([latest])}"
    return text + "."


def _comparison(briefing: Briefing, takeaway: Sequence[Claim]) -> Iterator[Block]:
    if not briefing.discussed:
        return
    grouped = len(briefing.themes) > 1
    quoted = {claim.id for claim in takeaway}

    def cell(paper: str, kind: ClaimKind) -> Line:
        claims = briefing.claims(paper, kind)
        fresh = [claim for claim in claims[:1] if claim.id not in quoted]
        return briefing.cited(fresh[0]) if fresh else ["see Key takeaway" if claims else NOT_FOUND]

    rows: list[list[Line]] = [
        [
            [_known_as(briefing, paper) + _marks(briefing.papers[paper])],
            *([[theme.name]] if grouped else []),
            briefing.detail(briefing.profile(paper).design),
            briefing.detail(briefing.profile(paper).data),
            cell(paper, "method"),
            cell(paper, "finding"),
        ]
        for theme in briefing.themes
        for paper in theme.papers
    ]
    yield Heading(2, "Comparison table")
    yield Table(
        ["Paper", *(["Group"] if grouped else []), "Design", "Data or population", "Method", "Main result"], rows
    )


def _references(briefing: Briefing) -> Iterator[Block]:
    yield Heading(2, "References")
    items: list[Line] = []
    for paper in briefing.citations.in_order():
        reference, marks = briefing.citations.reference(paper), _marks(briefing.papers[paper])
        link = _CLOSING_LINK.search(reference)
        items.append([reference[: link.start()], Link(link[0]), marks] if link else [reference, marks])
    yield Bullets(items) if items else Paragraph(["No paper was read."])
