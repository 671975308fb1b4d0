"""Every quote of a result against its page."""

from ..runs.folder import RunFolder
from ..text import counted
from .corpus import Corpus
from .gaps import problem_of, ranked
from .models import ConceptTrace, Excerpt, Gaps, ReadingPlan, Result


def checked(result: Result, folder: RunFolder) -> Result:
    """A copy without the quotes that are not on their page, and with a note of how many went."""
    corpus, copy = Corpus(folder), result.model_copy(deep=True)
    dropped: list[Excerpt] = []

    def holds(excerpt: Excerpt) -> bool:
        if corpus.holds(excerpt):
            return True
        dropped.append(excerpt)
        return False

    if isinstance(copy, ReadingPlan):
        for step in copy.steps:
            step.built_on = step.built_on if step.built_on and holds(step.built_on) else None
    elif isinstance(copy, ConceptTrace):
        copy.first = copy.first if copy.first and holds(copy.first) else None
        copy.uses = [use for use in copy.uses if holds(use)]
    elif isinstance(copy, Gaps):
        copy.problems = ranked(
            [
                problem_of(statements, problem.name, list(filter(holds, problem.taken_up)))
                for problem in copy.problems
                if (statements := [statement for statement in problem.statements if holds(statement)])
            ]
        )
    if dropped:
        copy.notes.append(f"Left out: {counted(len(dropped), 'quote')} that could not be found on the page cited.")
    return copy
