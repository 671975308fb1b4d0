"""The report's parts with a synthesis. Where that is silent, the papers' own words stand in."""

from collections.abc import Iterable, Iterator

from ..text import counted
from . import report_briefing
from .blocks import Block, Bullets, Heading, Line, Paragraph, Strong, Tally
from .briefing import Briefing
from .models import Statement, Synthesis

_PAPERS_NAMED = 8


def parts(briefing: Briefing, synthesis: Synthesis) -> Iterator[Block]:
    """From under the heading "Key takeaway" to the bottom line."""
    if answer := _said(briefing, [synthesis.answer], strong=True):
        yield Paragraph(answer[0])
    else:
        yield Paragraph(["The synthesis holds no one-sentence answer that passed the check."], aside=True)
        yield from report_briefing.nearest_the_question(briefing)
    for problem in _said(briefing, [synthesis.problem]):
        yield Paragraph([Strong("The problem:"), " ", *problem])
    yield Heading(2, "Findings by theme")
    yield from list(_themes(briefing, synthesis)) or report_briefing.findings(briefing)
    yield Heading(2, "Analysis")
    yield from _analysis(briefing, synthesis)
    yield Heading(2, "Bottom line")
    if conclusions := _said(briefing, synthesis.conclusions):
        yield Bullets(conclusions)
        yield Paragraph(["The quality of the studies was not appraised, nor their results pooled."], aside=True)
    else:
        yield from report_briefing.bottom_line(briefing)


def removed_count(briefing: Briefing, synthesis: Synthesis) -> int:
    """With those that can no longer be cited, as their claims have left the review."""
    return synthesis.removed + sum(not briefing.with_ids(statement.claims) for statement in _statements(synthesis))


def _statements(synthesis: Synthesis) -> Iterator[Statement]:
    yield from filter(None, (synthesis.answer, synthesis.problem))
    for theme in synthesis.themes:
        yield from (theme.headline, *theme.points)
    for conflict in synthesis.conflicts:
        yield from (conflict.headline, *conflict.sides)
    yield from (*synthesis.agreements, *synthesis.limits, *synthesis.gaps, *synthesis.conclusions)


def _said(briefing: Briefing, statements: Iterable[Statement | None], strong: bool = False) -> list[Line]:
    """Each with its citations and its count of papers. One that can cite nothing is left out."""
    lines: list[Line] = []
    for statement in filter(None, statements):
        if claims := briefing.with_ids(statement.claims):
            behind = {claim.paper for claim in claims}  # not statement.papers: a claim may have left since
            text, total = statement.text.strip().removesuffix("."), len(briefing.discussed)
            tally = f"{len(behind):,} of {total:,} papers" if len(behind) < total else counted(len(behind), "paper")
            stop = " " if text.endswith(("?", "!")) else ". "
            lines.append([Strong(text) if strong else text, *briefing.sources(claims), stop, Tally(tally)])
    return lines


def _point(briefing: Briefing, headline: Statement, points: Iterable[Statement]) -> Iterator[Block]:
    yield from map(Paragraph, _said(briefing, [headline], strong=True))
    if lines := _said(briefing, (point for point in points if point != headline)):
        yield Bullets(lines)


def _themes(briefing: Briefing, synthesis: Synthesis) -> Iterator[Block]:
    shown = [(theme, list(_point(briefing, theme.headline, theme.points))) for theme in synthesis.themes]
    for theme, blocks in shown:
        if blocks:
            yield from (Heading(3, theme.name), *blocks)
    heard = {claim.paper for statement in _statements(synthesis) for claim in briefing.with_ids(statement.claims)}
    unheard = [paper for paper in briefing.discussed if paper.id not in heard]
    if unheard and any(blocks for _, blocks in shown):
        who = briefing.names(unheard) if len(unheard) <= _PAPERS_NAMED else f"{len(unheard):,} of the papers"
        yield Paragraph([f"The synthesis does not draw on {who}; see the comparison table."], aside=True)


def _analysis(briefing: Briefing, synthesis: Synthesis) -> Iterator[Block]:
    yield Heading(3, "Agreements")
    agreements = _said(briefing, synthesis.agreements)
    yield Bullets(agreements) if agreements else Paragraph(["None was detected."])
    yield Heading(3, "Conflicts")
    conflicts = [block for one in synthesis.conflicts for block in _point(briefing, one.headline, one.sides)]
    yield from conflicts or [Paragraph(["None was detected, which does not show that the papers agree."])]
    yield from report_briefing.remarks(briefing)
    limits, gaps = _said(briefing, synthesis.limits), _said(briefing, synthesis.gaps)
    yield from (Heading(3, "Limits"), Bullets(limits)) if limits else report_briefing.limits(briefing)
    yield from (Heading(3, "Gaps"), Bullets(gaps)) if gaps else report_briefing.future_work(briefing)
