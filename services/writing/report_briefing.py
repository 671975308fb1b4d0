"""The report's parts with no synthesis: what each paper says, and no conclusion across them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..checking.edits import tidy
from ..claims.models import Claim, ClaimKind
from ..sources.models import Paper
from ..text import counted, stems
from .blocks import Block, Bullets, Heading, Line, Paragraph, Strong
from .briefing import NOT_FOUND, Briefing, listed, marks
from .takeaway import takeaway_of

_PAPERS_NAMED = 5
_MANY_PAPERS = 10  # in a group, from which on the reader is told where to begin
_SETTING: dict[ClaimKind, str] = {"aim": "Aim or problem", "method": "Method"}
_BORROWS = re.compile(r"\bwe (?:also )?follow\b|^following\b|\bfair comparisons?\b", re.IGNORECASE)


def parts(briefing: Briefing) -> Iterator[Block]:
    """From under the heading "Key takeaway" to the bottom line."""
    yield from nearest_the_question(briefing)
    yield Heading(2, "Findings by theme")
    yield from findings(briefing)
    yield Heading(2, "Analysis")
    yield Heading(3, "Agreement and conflict")
    yield Paragraph(
        ["Not assessed. Results that look alike or opposed may come from different settings, measures or data."]
    )
    yield from remarks(briefing)
    yield from limits(briefing)
    yield from future_work(briefing)
    yield Heading(2, "Bottom line")
    yield from bottom_line(briefing)


def nearest_the_question(briefing: Briefing) -> Iterator[Block]:
    takeaway = takeaway_of(briefing)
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


def findings(briefing: Briefing) -> Iterator[Block]:
    grouped = len(briefing.themes) > 1
    if grouped:
        yield Paragraph(["Papers in one group treat similar subjects; that does not mean that they agree."], aside=True)
    elif not briefing.themes:
        yield Paragraph(["No checked claim was found in an on-topic paper."])
    for theme in briefing.themes:
        papers = [briefing.papers[paper] for paper in theme.papers]
        if grouped:
            yield Heading(3, theme.name)
            if len(papers) > 1:
                yield Paragraph([_overview(briefing, papers)], aside=True)
        for paper in papers:
            yield from _paper(briefing, paper, level=4 if grouped else 3)


def _overview(briefing: Briefing, papers: Sequence[Paper]) -> str:
    text = f"{counted(len(papers), 'paper')}{_period(papers)}."
    members = {paper.id for paper in papers}
    addressing = [paper for paper in briefing.addressing() if paper.id in members]
    if 0 < len(addressing) < min(len(papers), _PAPERS_NAMED + 1):
        return f"{text} Nearest the question: {briefing.names(addressing)}."
    if len(papers) > _MANY_PAPERS and addressing:
        nearest = sorted(addressing, key=lambda paper: -paper.relevance_score)[:_PAPERS_NAMED]
        return f"{text} {len(addressing):,} address the question; nearest to it: {briefing.names(nearest)}."
    return text


def _paper(briefing: Briefing, paper: Paper, level: int) -> Iterator[Block]:
    """What it set out to do, then what it found, nearest the question first."""
    title = f"{briefing.citations.name(paper.id)}: {paper.title}" if paper.authors else paper.title
    yield Heading(level, title + marks(paper))
    for kind, part in _SETTING.items():
        if claims := briefing.claims(paper.id, kind):
            yield Paragraph(_run_on(briefing, part, [claims[0], *(one for one in claims[1:] if one.on_question)]))
    found = sorted(briefing.claims(paper.id, "finding"), key=lambda claim: not claim.on_question)
    if len(found) > 1:
        yield Paragraph([Strong("Findings:")])
        yield Bullets([briefing.cited(claim) for claim in found])
    else:
        yield Paragraph(_run_on(briefing, "Finding", found) if found else [Strong("Finding:"), f" {NOT_FOUND}"])


def _run_on(briefing: Briefing, label: str, claims: Sequence[Claim]) -> Line:
    return [Strong(f"{label}:"), *(span for claim in claims for span in (" ", *briefing.cited(claim)))]


def remarks(briefing: Briefing) -> Iterator[Block]:
    """Under each earlier paper, with its own word on the matter, so that the reader can set one against the other."""
    order = {paper.id: place for place, paper in enumerate(briefing.discussed)}
    about: dict[str, list[Claim]] = defaultdict(list)
    for remark in sorted(briefing.review.remarks, key=lambda remark: not remark.on_question):
        telling = remark.on_question or not _BORROWS.search(remark.text)
        if telling and remark.about and remark.about in order and remark.paper in order:
            about[remark.about].append(remark)
    if about:
        yield Heading(3, "What later papers say about earlier ones")
    for paper in sorted(about, key=lambda paper: (not about[paper][0].on_question, order[paper])):
        yield Heading(4, f"On {briefing.known_as(paper)}{marks(briefing.papers[paper])}")
        if own := _own_word(briefing, paper, about[paper]):
            if own.written_by != "extraction":
                own = own.model_copy(update={"text": tidy(own.quote), "written_by": "extraction"})
            yield Paragraph([Strong("The paper itself:"), " ", *briefing.cited(own)])
        yield Bullets([briefing.cited(remark) for remark in about[paper]])


def _own_word(briefing: Briefing, paper: str, remarks: Sequence[Claim]) -> Claim | None:
    """Its finding on the question that is closest to what others say on the question."""
    said = {stem for remark in remarks if remark.on_question for stem in stems(remark.text)}
    own = [claim for claim in briefing.claims(paper, "finding") if claim.on_question and said & set(stems(claim.text))]
    return max(own, key=lambda claim: len(said & set(stems(claim.text))), default=None)


def limits(briefing: Briefing) -> Iterator[Block]:
    yield Heading(3, "Limits that the authors name")
    yield from _named(briefing, "limit", "limits")


def future_work(briefing: Briefing) -> Iterator[Block]:
    yield Heading(3, "Gaps: future work that the authors name")
    if briefing.across_papers("future_work"):
        yield Paragraph(["Some of it may have been done since these papers appeared."], aside=True)
    yield from _named(briefing, "future_work", "future work")


def _named(briefing: Briefing, kind: ClaimKind, what: str) -> Iterator[Block]:
    """An item a paper, under its name, since "our model" means nothing alone."""
    items: list[Line] = [
        _run_on(briefing, briefing.known_as(paper.id), claims)
        for paper in briefing.discussed
        if (claims := briefing.claims(paper.id, kind))
    ]
    if not items:
        yield Paragraph([f"No statement of {what} was found; one may have been missed."])
        return
    yield Bullets(items)
    if silent := [paper for paper in briefing.discussed if not briefing.claims(paper.id, kind)]:
        where = briefing.names(silent) if len(silent) <= _PAPERS_NAMED else f"the other {len(silent):,} papers"
        yield Paragraph([f"None was found in {where}; such a statement may have been missed."], aside=True)


def bottom_line(briefing: Briefing) -> Iterator[Block]:
    papers, addressing = briefing.discussed, briefing.addressing()
    if not papers:
        yield Paragraph(["The papers that were read give no evidence on the question."])
        return
    text = f"The findings come from {counted(len(papers), 'paper')}{_period(papers)}"
    if len(briefing.themes) > 1 and not briefing.review.synthesis:
        groups = [f"“{theme.name}” ({len(theme.papers):,})" for theme in briefing.themes]
        text += f", in {len(groups)} groups: {listed(groups)}"
    if len(papers) > 1:
        share = "all of them" if addressing == papers else f"{len(addressing) or 'none'} of them"
        text += f". A claim in the question's own terms was found in {share}"
    yield Paragraph([f"{text}. The quality of the studies was not appraised, nor their results pooled."])
    if len(sound := [paper for paper in papers if not paper.retracted]) > 1:
        yield Paragraph([" ".join(_where_to_start(briefing, sound))])


def _period(papers: Sequence[Paper]) -> str:
    years = sorted(paper.year for paper in papers if paper.year)
    if len(years) < len(papers):
        return ""
    return f" published in {years[0]}" if years[0] == years[-1] else f" published from {years[0]} to {years[-1]}"


def _where_to_start(briefing: Briefing, papers: Sequence[Paper]) -> Iterator[str]:
    addressing, known = {paper.id for paper in briefing.addressing()}, {paper.id for paper in papers}
    closest = max(papers, key=lambda paper: (paper.id in addressing, paper.relevance_score))
    yield f"To form an answer, start with {briefing.names([closest])}, which seems closest to the question."
    links = {(link.paper, link.cited) for link in briefing.review.cites if {link.paper, link.cited} <= known}
    (most, count), (_, second), *_ = [*Counter(cited for _, cited in links).most_common(2), ("", 0), ("", 0)]
    if count > max(second, 1):
        name = "It" if most == closest.id else briefing.name(briefing.papers[most])
        yield f"{name} is the one that the others cite most ({count:,} of {len(papers) - 1:,})."
    last_year = max(paper.year or 0 for paper in papers)
    latest = [paper for paper in papers if paper.year == last_year]
    if closest.year and closest not in latest and len(latest) <= _PAPERS_NAMED:
        yield f"The most recent {'paper is' if len(latest) == 1 else 'papers are'} {briefing.names(latest)}."
