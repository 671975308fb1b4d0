"""A reply in words, and as an answer whatever was asked."""

from collections.abc import Iterator
from pathlib import Path

from ..services.answering.models import Answer, Citation, FoundPassage
from ..services.answering.requests import Reply
from ..services.files import write_atomically
from ..services.knowledge.describing import describe
from ..services.knowledge.models import ConceptTrace, Excerpt, Gaps, ReadingPlan
from ..services.knowledge.picture import plan_picture
from ..services.runs.folder import RunFolder
from ..services.runs.library import slug_of
from ..services.writing.citations import Citations
from .finished import require

Outcome = Answer | ReadingPlan | ConceptTrace | Gaps


def result_of(reply: Reply) -> Outcome:
    return reply.plan or reply.trace or reply.gaps or require(reply.answer)


def described(result: Outcome, folder: RunFolder) -> str:
    return "\n".join(_answer_lines(result, folder)) if isinstance(result, Answer) else describe(result, folder)


def _answer_lines(answer: Answer, folder: RunFolder) -> Iterator[str]:
    """Then the quotes that it does not show itself, and which papers those are."""
    yield answer.answer
    if unshown := [citation for citation in answer.citations if citation.quote not in answer.answer]:
        yield "\nQuotes"
        yield from (f"  - “{citation.quote}” ({citation.label or citation.paper})" for citation in unshown)
    if cited := dict.fromkeys(citation.paper for citation in answer.citations):
        papers = folder.research.load().papers
        citations, titles = Citations(papers), {paper.id: paper.title for paper in papers}
        yield from ["\nPapers"] * bool(cited.keys() & titles)
        yield from (f"  - {citations.marked(it, citations.label(it))}: {titles[it]}" for it in cited if it in titles)


def as_answer(reply: Reply, folder: RunFolder) -> Answer:
    """A plan, a trace or the gaps become their description, which cites their quotes."""
    result = result_of(reply)
    if isinstance(result, Answer):
        return result
    quoted = _excerpts(result)
    return Answer(
        answer=describe(result, folder),
        citations=[Citation(paper=it.paper, page=it.page, quote=it.quote, label=it.citation) for it in quoted],
        passages=[FoundPassage(paper=it.paper, page=it.page, text=it.quote, label=it.citation) for it in quoted],
        steps=reply.answer.steps if reply.answer else [],
    )


def _excerpts(result: ReadingPlan | ConceptTrace | Gaps) -> list[Excerpt]:
    found: list[Excerpt | None]
    if isinstance(result, ReadingPlan):
        found = [step.built_on for step in result.steps]
    elif isinstance(result, ConceptTrace):
        found = [result.first, *result.uses]
    else:
        found = [excerpt for problem in result.problems for excerpt in (*problem.statements, *problem.taken_up)]
    return list({(it.paper, it.quote): it for it in found if it}.values())


def save_picture(plan: ReadingPlan, folder: RunFolder) -> Path | None:
    """None for an empty plan, and in a folder that cannot be written to."""
    if not plan.steps:
        return None
    path = folder.path / "plans" / f"{plan.target_paper or slug_of(plan.target)}.svg"
    try:
        write_atomically(path, plan_picture(plan))
    except OSError:
        return None
    return path
