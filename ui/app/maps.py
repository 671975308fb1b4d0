"""A reading plan, a trace or the open problems, as HTML."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from html import escape

from ...services.answering.requests import Reply
from ...services.knowledge.describing import HOW
from ...services.knowledge.models import ConceptTrace, Excerpt, Gaps, ReadingPlan
from ...services.knowledge.picture import plan_picture
from ...services.text import counted
from .desk import Desk
from .markup import notice
from .quoting import Quoting, folded

_KINDS = {"limit": "Limit", "future_work": "Future work"}


def map_in(reply: Reply | None, desk: Desk, name: str) -> str:
    """Empty for a reply that holds none."""
    if not reply or not (found := reply.plan or reply.trace or reply.gaps):
        return ""
    quoting = Quoting(desk, name)
    if isinstance(found, ReadingPlan):
        head, *rest = _plan(found, quoting)
    elif isinstance(found, ConceptTrace):
        head, *rest = _trace(found, quoting)
    else:
        head, *rest = _gaps(found, quoting)
    return "".join([f"<h2>{escape(head)}</h2>", *map(notice, found.notes), *rest])


def _aside(text: str) -> str:
    return f'<p class="muted">{escape(text)}</p>'


def _entry(head: str, *html: str) -> str:
    return f'<section class="entry"><h4>{escape(head)}</h4>{"".join(html)}</section>'


def _listed(lines: Iterable[str]) -> str:
    return f'<ul class="plain-list">{"".join(f"<li>{escape(line)}</li>" for line in lines)}</ul>'


def _quote(lead: str, excerpt: Excerpt, quoting: Quoting) -> str:
    return quoting.quote(excerpt.paper, excerpt.page, excerpt.quote, excerpt.citation, lead)


def _plan(plan: ReadingPlan, quoting: Quoting) -> Iterator[str]:
    yield f"Reading plan for “{plan.target}”: {counted(len(plan.steps), 'paper')}"
    if plan.unmatched:
        said = ", ".join(f"“{words}”" for words in plan.unmatched)
        yield notice(f"No single paper of this review goes by {said}, so none was left out for that.", "warning")
    if len(plan.steps) > 1:
        svg = b64encode(plan_picture(plan).encode()).decode()  # as a picture, in which no script could run
        yield f'<img class="plan-picture" src="data:image/svg+xml;base64,{svg}" alt="The steps below, as a diagram">'
    for number, step in enumerate(plan.steps, 1):
        places = "; ".join(each.heading + f" (p. {each.page})" * bool(each.page) for each in step.sections)
        yield _entry(
            f"{number}. {step.title} ({step.label})",
            f"<p>{escape(step.why)}</p>",
            places and _aside(f"Read: {places}"),
            _quote("A later paper says", step.built_on, quoting) if step.built_on else "",
        )
    if plan.missing:
        yield _entry(
            "Not in this review, though its papers lean on them",
            _aside("The tab “Add or update” takes a PDF, a DOI or an arXiv id."),
            _listed(f"{work.reference} Cited by {counted(len(work.cited_by), 'paper')}." for work in plan.missing),
        )
    if plan.left_out:
        left = (f"{each.title} ({quoting.label(each.paper)}). {each.why}" for each in plan.left_out)
        yield folded(f"{counted(len(plan.left_out), 'paper')} left out", _listed(left))


def _trace(trace: ConceptTrace, quoting: Quoting) -> Iterator[str]:
    also = f" (also as {', '.join(trace.also_as)})" * bool(trace.also_as)
    yield f"“{trace.concept}”{also} in {counted(len(trace.uses), 'paper')}, by date"
    if trace.first:
        yield _quote("First among these papers, which need not be its origin", trace.first, quoting)
    for use in trace.uses:
        head = f"{use.year or 'Undated'}: {use.title} ({counted(use.mentions, 'sentence')})"
        yield _entry(head, _quote(HOW[use.how], use, quoting))
    if trace.absent_from:
        absent = _listed(map(quoting.label, trace.absent_from))
        yield folded(f"Not found in {counted(len(trace.absent_from), 'paper')}", absent)


def _gaps(gaps: Gaps, quoting: Quoting) -> Iterator[str]:
    yield f"{counted(len(gaps.problems), 'open problem')} that the authors name"
    if not gaps.problems:
        yield _aside("No stated limit or future work was found in these papers. That does not mean they have none.")
        return
    by_model = " A language model grouped and named them; the quotes are the papers' own."
    yield _aside("Work outside this review may have solved them." + by_model * (gaps.grouped_by == "model"))
    for number, problem in enumerate(gaps.problems, 1):
        who = f"Raised by {len(problem.papers)} papers" if len(problem.papers) > 1 else quoting.label(problem.papers[0])
        yield _entry(
            f"{number}. {who}" + f": {problem.name}" * bool(problem.name),
            *(_quote(_KINDS[each.kind], each, quoting) for each in problem.statements),
            *(_quote("A later paper may take it up", each, quoting) for each in problem.taken_up),
        )
    if gaps.none_found_in:
        none = _listed(map(quoting.label, gaps.none_found_in))
        yield folded(f"None found in {counted(len(gaps.none_found_in), 'paper')}", none)
