"""The review with the user's theme names, moved papers and takeaway."""

from collections.abc import Mapping

from ..writing.models import Review, Synthesis, Takeaway, Theme
from .models import Support, Wishes


def themes_of(review: Review, wishes: Wishes) -> dict[str, Theme]:
    """By first name; empty ones too, so that their numbers hold and papers can move back."""
    themes = {theme.name: theme.model_copy(deep=True) for theme in review.themes}
    argued = [argument.name for argument in review.synthesis.themes] if review.synthesis else []
    for name in (*argued, *wishes.added_themes):
        themes.setdefault(name, Theme(name=name, papers=[]))
    for first_name, theme in themes.items():
        theme.papers = [paper for paper in theme.papers if wishes.theme_of.get(paper, first_name) == first_name]
        theme.papers += [
            paper for paper, to in wishes.theme_of.items() if to == first_name and paper not in theme.papers
        ]
        theme.name = wishes.theme_names.get(first_name, first_name)
        theme.other_names = [
            name for name in dict.fromkeys([first_name, *theme.other_names]) if name and name != theme.name
        ]
    return themes


def _regroup(synthesis: Synthesis, review: Review, wishes: Wishes) -> None:
    """A point that rests on a moved paper alone goes with it. One that spans papers stays where it was argued."""
    arguments = {argument.name: argument for argument in synthesis.themes}
    origin = {paper: theme.name for theme in review.themes for paper in theme.papers}
    for paper, name in wishes.theme_of.items():
        source, target = arguments.get(origin.get(paper, "")), arguments.get(name)
        if source and target and source is not target:
            target.points += [point for point in source.points if point.papers == [paper]]
            source.points = [point for point in source.points if point.papers != [paper]]
    for name, argument in arguments.items():
        argument.name = wishes.theme_names.get(name, name)


def edited_review(review: Review, wishes: Wishes, supports: Mapping[str, Support]) -> Review:
    edited = review.model_copy(update={"themes": [t for t in themes_of(review, wishes).values() if t.papers]})
    if review.synthesis:
        edited.synthesis = review.synthesis.model_copy(deep=True)
        _regroup(edited.synthesis, review, wishes)
    if wishes.takeaway:
        support = supports.get(wishes.takeaway.key)
        edited.takeaway = Takeaway(text=wishes.takeaway.text, claims=support.claims if support else [])
    return edited
