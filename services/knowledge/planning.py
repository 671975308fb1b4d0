"""What to read before a paper or a topic, and in which order."""

import math
from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

from ..claims.citing import Catalogue
from ..errors import BadInput
from ..runs.folder import RunFolder
from ..text import counted, one_line
from .concepts import Concept
from .corpus import Corpus, refuse_if_long
from .finding import Finder
from .knowing import read_known
from .links import Link, links_from
from .missing import missing_works
from .models import LeftOut, ReadingPlan, Step
from .sections import sections_to_read

MOST_STEPS = 12
MOST_GOALS = 3

_FURTHER_BACK = 2.0  # a prerequisite's prerequisite must weigh this much
_EXAMPLES = 12


def reading_plan(
    folder: RunFolder, target: str, known: str = "", also_known: Mapping[str, str] | None = None
) -> ReadingPlan:
    """`also_known` holds papers that a model recognised in `known`, each with the user's words for it."""
    refuse_if_long(target, "The target")
    refuse_if_long(known, "What you know")
    corpus, target = Corpus(folder), one_line(target)
    finder = Finder(corpus)
    meant = finder.meant_by(target)
    if len(meant) > 1:
        raise BadInput(f"“{target}” fits more than one paper. Give one of these ids: {_choices(corpus, meant)}.")
    goals = dict.fromkeys(meant, "This is the target.") or _main_papers(corpus, target)
    knows = read_known(corpus, finder, known)
    knows.papers |= also_known or {}
    knows.unmatched = [said for said in knows.unmatched if said not in knows.papers.values()]
    graph = _Graph(corpus, goals)
    # The user asked for the target, so it stays even if they know it.
    wanted = [goal for goal in goals if goal not in knows.papers] or list(goals)[:1]
    order = graph.in_order(graph.reached_from(wanted, but=knows.papers, least=1))
    notes = graph.cycle_notes(order) + corpus.dating_notes(order if len(order) > 1 else [])
    if len(graph.papers) == 1 and meant:
        notes.append(f"{corpus.short(order[0])} builds on no other paper of this review.")
    records = [candidate.paper for candidate in folder.ledger.load().candidates]
    return ReadingPlan(
        target=target,
        target_paper=meant[0] if meant else None,
        known=known,
        steps=[_step(corpus, graph, paper, order, goals.get(paper)) for paper in order],
        left_out=_left_out(corpus, graph, order, knows.papers),
        missing=missing_works(corpus, order, knows, records),
        unmatched=knows.unmatched,
        notes=notes + corpus.notices,
    )


def _choices(corpus: Corpus, papers: Sequence[str]) -> str:
    listed = [f"{paper} ({corpus.citations.label(paper)})" for paper in papers[:_EXAMPLES]]
    return ", ".join(listed) + ", and others in research.json" * (len(papers) > _EXAMPLES)


def _main_papers(corpus: Corpus, topic: str) -> dict[str, str]:
    """Each with the reason for it, the foremost first."""
    concept = Concept(corpus, topic)
    if not concept.found:
        raise BadInput(
            f"No paper of this review is called “{topic}” or speaks of it. Give a topic, the start of a title, "
            f"or one of these ids: {_choices(corpus, list(corpus.papers))}."
        )
    scores = {
        paper: math.sqrt(len(found))
        + 2 * any(it.part == "abstract" for it in found)
        + 3 * concept.is_in(corpus.papers[paper].title, paper)
        for paper, found in concept.found.items()
    }
    best = sorted(scores, key=lambda paper: -scores[paper])[:MOST_GOALS]
    return {
        paper: f"It speaks of “{concept.text}” in {counted(len(concept.found[paper]), 'sentence')}."
        for paper in best
        if scores[paper] >= 0.6 * scores[best[0]]
    }


class _Graph:
    """The goals and what they build on, without cycles."""

    def __init__(self, corpus: Corpus, goals: Iterable[str]) -> None:
        self._corpus = corpus
        self.goals = list(goals)
        self.links: dict[str, list[Link]] = {}
        self.needs: dict[str, dict[str, Link]] = {}
        self.broken: list[Link] = []
        catalogue = Catalogue(list(corpus.papers.values()))
        self.papers = list(self.goals)
        for paper in self.papers:  # which grows
            self.links[paper] = sorted(links_from(corpus, catalogue, paper), key=lambda link: -link.weight)
            for link in self.links[paper]:
                least = 1 if paper in self.goals or not link.sentences else _FURTHER_BACK
                is_new = link.cited not in self.papers and len(self.papers) < MOST_STEPS
                if is_new and link.weight >= least and not self.is_later(link):
                    self.papers.append(link.cited)
            self.needs[paper] = {}
        inner = [link for links in self.links.values() for link in links if link.cited in self.needs]
        # Links that agree with the dates go in first, so a cycle loses one that does not.
        for link in sorted(inner, key=lambda link: (corpus.date(link.cited) > corpus.date(link.paper), -link.weight)):
            if link.paper in self.reached_from([link.cited]):
                self.broken.append(link)
            else:
                self.needs[link.paper][link.cited] = link

    def is_later(self, link: Link) -> bool:
        """A revised paper may cite one that came after it, and that builds on it."""
        corpus = self._corpus
        return corpus.date(link.cited) > corpus.date(link.paper) and link.paper in corpus.cited_by(link.cited)

    def reached_from(self, starts: Iterable[str], but: Iterable[str] = (), least: float = 0) -> list[str]:
        reached, barred = list(starts), set(but)
        for paper in reached:  # which grows
            needed = [other for other, link in self.needs[paper].items() if link.weight >= least]
            reached += [other for other in needed if other not in barred and other not in reached]
        return reached

    def links_to(self, paper: str, among: Sequence[str]) -> list[Link]:
        """Those from goals first. A slight link has a say in the order, and in nothing else."""
        links = [link for later in among if (link := self.needs[later].get(paper)) and link.weight >= 1]
        return sorted(links, key=lambda link: (link.paper not in self.goals, -link.weight))

    def in_order(self, papers: Sequence[str]) -> list[str]:
        """Of the papers that can be read next, the oldest."""
        sorter = TopologicalSorter({it: set(self.reached_from([it])[1:]) & set(papers) for it in papers})
        sorter.prepare()
        ready: list[str] = []
        order: list[str] = []
        while sorter.is_active():
            ready = sorted([*ready, *sorter.get_ready()], key=self._corpus.date)
            order.append(ready.pop(0))
            sorter.done(order[-1])
        return order

    def cycle_notes(self, order: Sequence[str]) -> list[str]:
        short = self._corpus.short
        return [
            f"{short(link.paper)} also cites {short(link.cited)}. The dates decide which comes first."
            for link in self.broken
            if link.paper in order and link.cited in order
        ]


def _step(corpus: Corpus, graph: _Graph, paper: str, order: Sequence[str], as_goal: str | None) -> Step:
    """`as_goal` is the reason for which the paper is a goal, if it is one."""
    record = corpus.papers[paper]
    needs = [other for other in order if any(link.paper == paper for link in graph.links_to(other, order))]
    users = graph.links_to(paper, order)
    by_wording = sorted(users, key=lambda link: -link.telling - 2 * (link.paper in graph.goals))
    quotes = (corpus.first_quotable(link.paper, link.sentences) for link in by_wording)
    reasons = [as_goal] if as_goal else []
    if needs:
        reasons.append(f"It draws on {_listed([corpus.short(other) for other in needs])}.")
    elif known := [other for other, link in graph.needs[paper].items() if link.weight >= 1]:
        reasons.append(f"It draws on {_listed([corpus.short(other) for other in known])}, which you know.")
    elif not as_goal:
        reasons.append("A foundation: it needs nothing else in this plan.")
    reasons += [_leaning(corpus, link) for link in users[:2]]
    if record.read_from == "abstract":
        reasons.append("Only its abstract was read.")
    wanted = [it.text for link in users for it in link.sentences[:3]] or [record.abstract]
    name = corpus.names.get(paper)
    return Step(
        paper=paper,
        title=record.title,
        why=" ".join(reasons),
        label=corpus.label(paper),
        name=name,
        needs=needs,
        sections=sections_to_read(corpus.sentences(paper), " ".join([record.title, name or "", *wanted])),
        built_on=next(filter(None, quotes), None),
        goal=bool(as_goal),
    )


def _leaning(corpus: Corpus, link: Link) -> str:
    later, count = corpus.short(link.paper), counted(len(link.sentences), "sentence")
    if not link.sentences:
        return f"{later} has it among its references; no sentence that cites it was found."
    if link.by_name:
        return f"{later} names its method in {count}, though without citing this very paper."
    return f"Read it before {later}, which refers to it in {count}."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _left_out(corpus: Corpus, graph: _Graph, order: Sequence[str], known: Mapping[str, str]) -> list[LeftOut]:
    reasons: dict[str, str] = {}
    needed = graph.reached_from(graph.goals, least=1)
    for paper in graph.papers:
        if paper in known:
            reasons[paper] = f"You know {known[paper]}."
        elif paper in needed:
            reasons[paper] = "It is needed only for papers that you know."
        else:
            reasons[paper] = "It is part of a circle of citations, and came later than the paper that cites it."
    for link in (link for goal in graph.goals for link in graph.links[goal]):
        goal = corpus.short(link.paper)
        if link.cited in known:
            why = f"You know {known[link.cited]}."
        elif graph.is_later(link):
            why = f"It came after {goal}; the two cite each other."
        elif link.weight >= 1:
            why = f"{goal} draws on it, but a plan holds at most {MOST_STEPS} papers."
        else:
            why = f"{goal} mentions it only in passing or as a comparison ({counted(len(link.sentences), 'sentence')})."
        reasons.setdefault(link.cited, why)
    return [
        LeftOut(paper=paper, title=corpus.papers[paper].title, why=reasons[paper], known=paper in known)
        for paper in sorted(reasons, key=lambda paper: (paper not in known, corpus.date(paper)))
        if paper not in order
    ]
