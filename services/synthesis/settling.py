"""From a criticised draft to the synthesis: what does not stand is removed, and code attaches the papers."""

from collections import Counter
from dataclasses import dataclass

from ..writing.models import Argument, Conflict, Statement, Synthesis, Theme
from ..writing.themes import OTHER_PAPERS
from .material import Material, papers_of
from .models import Draft, Role, most_words
from .rules import too_long


@dataclass(frozen=True)
class Settled:
    synthesis: Synthesis
    kept: int
    homes: dict[str, str]  # each paper's theme, by name, if it has one


def settle(draft: Draft, material: Material) -> Settled:
    def standing(role: Role, group: int = 0) -> list[Statement]:
        found = [it for it in draft.sentences if (it.role, it.group) == (role, group) and it.stands]
        cited = {it.text: material.cited(it.claims) for it in found}
        return [Statement(text=text, claims=[c.id for c in its], papers=papers_of(its)) for text, its in cited.items()]

    themes: dict[int, Argument] = {}
    conflicts: list[Conflict] = []
    for group in sorted({sentence.group for sentence in draft.sentences} - {0}):
        points = standing("point", group)
        titles = standing("headline", group) or [it for it in points if not too_long(it.text, most_words("headline"))]
        if titles:
            taken = {OTHER_PAPERS, *(theme.name for theme in themes.values())}
            name = next((it.text for it in standing("name", group) if it.text not in taken), f"Theme {len(themes) + 1}")
            rest = [point for point in points if point.text != titles[0].text]
            themes[group] = Argument(name=name, headline=titles[0], points=rest)
        disputed, sides = standing("conflict", group), standing("side", group)
        if disputed and len(sides) == 2 and sides[0].papers != sides[1].papers:
            conflicts.append(Conflict(headline=disputed[0], sides=sides))
    synthesis = Synthesis(
        answer=next(iter(standing("answer")), None),
        problem=next(iter(standing("problem")), None),
        themes=list(themes.values()),
        agreements=standing("agreement"),
        conflicts=conflicts,
        limits=standing("limit"),
        gaps=standing("gap"),
        conclusions=standing("conclusion"),
    )
    kept = len(statements_of(synthesis))
    synthesis.removed = sum(sentence.role != "name" for sentence in draft.sentences) + draft.withdrawn - kept
    return Settled(synthesis, kept, _homes(draft, themes))


def statements_of(synthesis: Synthesis) -> list[Statement]:
    return [
        *filter(None, [synthesis.answer, synthesis.problem]),
        *(statement for theme in synthesis.themes for statement in [theme.headline, *theme.points]),
        *(statement for conflict in synthesis.conflicts for statement in [conflict.headline, *conflict.sides]),
        *synthesis.agreements,
        *synthesis.limits,
        *synthesis.gaps,
        *synthesis.conclusions,
    ]


def regrouped(settled: Settled, papers: list[str]) -> list[Theme]:
    """Each paper in exactly one theme, in the order given."""
    members: dict[str, list[str]] = {theme.name: [] for theme in settled.synthesis.themes} | {OTHER_PAPERS: []}
    for paper in papers:
        members[settled.homes.get(paper, OTHER_PAPERS)].append(paper)
    return [Theme(name=name, papers=group) for name, group in members.items() if group]


def _homes(draft: Draft, themes: dict[int, Argument]) -> dict[str, str]:
    """Where the model put a paper, or else the theme that cites it most."""
    mentions = Counter(
        (paper, theme.name)
        for theme in themes.values()
        for it in [theme.headline, *theme.points]
        for paper in it.papers
    )
    cited = dict(mention for mention, _ in reversed(mentions.most_common()))
    return cited | {paper: themes[group].name for paper, group in draft.homes.items() if group in themes}
