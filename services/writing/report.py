"""The written review, in no format: a synthesis if there is one, else a briefing on what each paper says."""

from collections.abc import Iterator, Sequence

from ..text import counted
from . import report_briefing, report_synthesis
from .blocks import Block, Heading, Notice, Paragraph, Strong, cited_claims
from .briefing import Briefing, listed
from .citations import SAMPLE_NOTICE
from .comparison import comparison
from .markdown import to_markdown
from .models import Review
from .reach import is_thin
from .references import references
from .report_method import method
from .styles import Style, open_style

_WARNINGS_AT_TOP = 5


def write_report(review: Review, style: Style | None = None) -> str:
    """The text of report.md."""
    return to_markdown(report_of(review, style))


def report_of(review: Review, style: Style | None = None) -> list[Block]:
    style = style or open_style()
    numbers = _numbers(Briefing(review)) if style.numeric else {}
    briefing = Briefing(review, numbers)
    warnings = list(dict.fromkeys([*_warnings(briefing), *review.warnings]))
    return [
        *_opening(briefing, warnings),
        *_body(briefing),
        *method(briefing, warnings[_WARNINGS_AT_TOP:], style.title),
        Heading(2, "References"),
        *references(briefing, style, numbers),
        *([] if review.papers else [Paragraph(["No paper was read."])]),
    ]


def _body(briefing: Briefing) -> Iterator[Block]:
    synthesis = briefing.review.synthesis
    yield Heading(2, "Key takeaway")
    yield from _own_takeaway(briefing)
    yield from report_synthesis.parts(briefing, synthesis) if synthesis else report_briefing.parts(briefing)
    yield from comparison(briefing)


def _numbers(briefing: Briefing) -> dict[str, int]:
    """In the order of first citation; papers that are never cited come last."""
    papers = dict.fromkeys([*(claim.paper for claim in cited_claims(_body(briefing))), *briefing.citations.in_order()])
    return {paper: number for number, paper in enumerate(papers, 1)}


def _opening(briefing: Briefing, warnings: Sequence[str]) -> Iterator[Block]:
    review = briefing.review
    kind = "review" if review.synthesis else "briefing"
    yield Heading(1, review.understanding.question)
    yield Paragraph([f"Literature {kind}, {review.date.day} {review.date:%B %Y}"], aside=True)
    if review.sample:
        yield Notice([Strong(SAMPLE_NOTICE)])
    for warning in warnings[:_WARNINGS_AT_TOP]:
        yield Notice([Strong("Warning:"), f" {warning}"])
    if further := warnings[_WARNINGS_AT_TOP:]:
        yield Notice([f"See Method for {counted(len(further), 'more warning')}."])
    if shortfalls := _shortfalls(review):
        yield Notice([Strong("Note:"), f" {listed(shortfalls)}; see Method."])
    yield Paragraph([_provenance(briefing)], aside=True)


def _shortfalls(review: Review) -> list[str]:
    counts = {
        "could not be read": review.account.unread,
        "could be read from the abstract only": sum(paper.read_from == "abstract" for paper in review.papers),
        "seemed off-topic and stayed out of the findings": sum(paper.off_topic for paper in review.papers),
    }
    return [f"{counted(count, 'paper')} {what}" for what, count in counts.items() if count]


def _provenance(briefing: Briefing) -> str:
    review = briefing.review
    model, own_words = review.model or "a language model", "text in quotation marks is the papers' own"
    if review.synthesis:
        removed = report_synthesis.removed_count(briefing, review.synthesis)
        outcome = f"{counted(removed, 'sentence')} failed and had to be removed" if removed else "none was removed"
        return (
            f"This synthesis of {counted(len(briefing.discussed), 'paper')} was written by {model}; {own_words}. "
            f"Each sentence was checked against the passages that it cites, and {outcome}."
        )
    if any(claim.written_by == "model" for claim in review.claims):
        how = f"The claims below were worded by {model} and checked against the passages that they cite; {own_words}."
    else:
        how = "The quotes below were extracted with no language model and checked against the papers."
    return f"{how} The briefing reports what each paper says; it is not a synthesis."


def _warnings(briefing: Briefing) -> Iterator[str]:
    told = " ".join(warning for warning in briefing.review.warnings if "retracted" in warning)
    if retracted := [paper for paper in briefing.review.papers if paper.retracted and paper.title not in told]:
        yield f"Retracted, and not to be relied on: {listed([briefing.citations.name(it.id) for it in retracted])}."
    addressing, total = len(briefing.addressing()), len(briefing.discussed)
    said = any("on the question itself" in warning for warning in briefing.review.warnings)
    if is_thin(addressing, total) and addressing < total and not said:
        share = f"only {addressing:,}" if addressing else "none"
        where = f"in {share} of the {total:,} papers" if total > 1 else "nowhere in the one paper"
        yield f"A claim in the question's own terms was found {where}, so the findings may bear on it only indirectly."


def _own_takeaway(briefing: Briefing) -> Iterator[Block]:
    if takeaway := briefing.review.takeaway:
        sources = briefing.sources(briefing.with_ids(takeaway.claims))
        yield Paragraph([Strong("The reviewer's own takeaway:"), f" {takeaway.text}", *sources])
        if not sources:
            yield Paragraph(["This is the reviewer's view; no checked claim was found to support it."], aside=True)
