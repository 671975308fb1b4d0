"""A plan, a trace or the open problems as plain text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..runs.folder import RunFolder
from ..text import counted, one_line
from .corpus import Corpus
from .models import ConceptTrace, Excerpt, Gaps, OpenProblem, ReadingPlan, Use

HOW: dict[Use, str] = {
    "proposes": "In what it proposes",
    "uses": "In what it does",
    "reports": "In what it finds",
    "faults": "In a difficulty that it names",
    "mentions": "Mentioned",
}
_KINDS = {"limit": "Limit", "future_work": "Future work"}


def describe(result: ReadingPlan | ConceptTrace | Gaps, folder: RunFolder) -> str:
    """It is laid out as Markdown would be, but the papers' words in it are not escaped."""
    corpus = Corpus(folder)
    if isinstance(result, ReadingPlan):
        blocks = _plan(result, corpus)
    elif isinstance(result, ConceptTrace):
        blocks = _trace(result, corpus)
    else:
        blocks = _gaps(result, corpus)
    return "\n\n".join([*blocks, *result.notes])


def _quoted(excerpt: Excerpt) -> str:
    return f"“{excerpt.quote}” ({excerpt.citation})"


def _item(number: int, head: str, details: Iterable[str]) -> str:
    indent = " " * len(f"{number}. ")
    return "\n".join([f"{number}. {one_line(head)}", *(f"{indent}- {one_line(line)}" for line in details)])


def _list(head: str, lines: Iterable[str]) -> str:
    return "\n".join([head, *(f"- {one_line(line)}" for line in lines)])


def _labels(papers: Iterable[str], corpus: Corpus) -> str:
    return "; ".join(map(corpus.label, papers))


def _plan(plan: ReadingPlan, corpus: Corpus) -> Iterator[str]:
    target = corpus.short(plan.target_paper) if plan.target_paper else f"the topic “{plan.target}”"
    yield f"Reading plan for {target}: {counted(len(plan.steps), 'paper')}"
    for number, step in enumerate(plan.steps, 1):
        details = [f"Why: {step.why}"]
        if step.sections:
            places = (it.heading + (f" (p. {it.page})" if it.page else "") for it in step.sections)
            details.append(f"Read: {'; '.join(places)}")
        if step.built_on:
            details.append(f"{corpus.short(step.built_on.paper)} says: {_quoted(step.built_on)}")
        name = f"{step.name}: " if step.name and not step.title.startswith(step.name) else ""
        yield _item(number, f"{name}{step.title} ({step.label})", details)
    if plan.left_out:
        yield _list("Left out:", (f"{it.title} ({corpus.label(it.paper)}). {it.why}" for it in plan.left_out))
    if plan.unmatched:
        said = ", ".join(f"“{words}”" for words in plan.unmatched)
        yield f"No single paper of this review goes by {said}, so none was left out for that."
    if plan.missing:
        yield _list(
            "Not in this review, though these papers lean on them (`litdeck add` takes a PDF, DOI or arXiv id):",
            (
                f"{work.reference} Cited by {', '.join(map(corpus.citations.name, work.cited_by))}"
                + (f", {counted(work.mentions, 'time')} in all." if work.mentions > len(work.cited_by) else ".")
                for work in plan.missing
            ),
        )


def _trace(trace: ConceptTrace, corpus: Corpus) -> Iterator[str]:
    also = f" (also as {', '.join(trace.also_as)})" if trace.also_as else ""
    yield f"“{trace.concept}”{also} in {len(trace.uses)} of {counted(len(corpus.papers), 'paper')}, by date"
    if trace.first:
        yield f"First among these papers, which need not be its origin: {_quoted(trace.first)}"
    for number, use in enumerate(trace.uses, 1):
        head = f"{use.year or 'Undated'}: {use.title} ({counted(use.mentions, 'sentence')})"
        yield _item(number, head, [f"{HOW[use.how]}: {_quoted(use)}"])
    if trace.absent_from:
        yield f"Not found in: {_labels(trace.absent_from, corpus)}."


def _gaps(gaps: Gaps, corpus: Corpus) -> Iterator[str]:
    if not gaps.problems:
        yield "No stated limit or future work was found in these papers. That does not mean that they have none."
        return
    yield "Open problems that the authors name. Work outside this review may have solved them."
    if gaps.grouped_by == "model":
        yield "A language model grouped and named them. The quotes are the papers' own."
    elif len(gaps.problems[0].papers) == 1:
        yield "No two papers state one in plainly the same words, so they are listed by paper and year."
    # Problems that one paper alone raises stand together under its name.
    for number, (head, problems) in enumerate(groupby(gaps.problems, lambda it: _heading(it, corpus)), 1):
        yield _item(number, head, (line for problem in problems for line in _problem(problem, corpus)))
    if gaps.none_found_in:
        yield f"None found in: {_labels(gaps.none_found_in, corpus)}."


def _problem(problem: OpenProblem, corpus: Corpus) -> Iterator[str]:
    yield from (f"{_KINDS[it.kind]}: {_quoted(it)}" for it in problem.statements)
    yield from (f"{corpus.short(it.paper)} may take that up: {_quoted(it)}" for it in problem.taken_up)


def _heading(problem: OpenProblem, corpus: Corpus) -> str:
    who = f"Raised by {len(problem.papers)} papers" if len(problem.papers) > 1 else corpus.label(problem.papers[0])
    return f"{who}: {problem.name}" if problem.name else who
