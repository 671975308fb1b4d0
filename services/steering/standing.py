"""Which claims stand, in which words, after all the decisions at the findings gate."""

from ..claims.choosing import Selection
from ..runs.folder import RunFolder
from .models import Choice
from .pending import pending_decision


def selection_of(folder: RunFolder) -> Selection:
    papers = [paper.id for paper in folder.research.load().papers]
    extras = [folder.extras(paper).load() for paper in papers]
    passed = [claim for paper in papers for claim in folder.checked(paper).load().passed]
    said = [remark for extra in extras for remark in extra.remarks]
    selection = Selection(passed + said, [claim for extra in extras for claim in extra.alternatives])
    for choice in choices_of(folder, selection):
        follow(selection, choice)
    return selection


def choices_of(folder: RunFolder, selection: Selection) -> list[Choice]:
    if (choices := folder.steering.load().choices) is not None:
        return choices
    # A folder from before decisions added up, in which the latest is the one that counts.
    end = folder.steering.load().answered if pending_decision(folder, "findings") else None
    made = [it for it in folder.decisions.load()[:end] if it.gate == "findings"]
    return [Choice(drop=selection.named(it.drop), keep=selection.named(it.keep)) for it in made[-1:]]


def follow(selection: Selection, choice: Choice) -> None:
    selection.choose(choice.drop, choice.keep)
    selection.reword(choice.worded, choice.unworded)
