"""From a review and the user's wishes to the outline. The same input always gives the same slides."""

from collections.abc import Mapping

from ..deck.models import Outline, Slide
from ..deck.outlining import plan_outline, with_references
from ..writing.models import Review
from .models import Draft, Plan, Support, Wishes
from .slides import SlideEditor
from .themes import edited_review, themes_of


class Drafter:
    def __init__(self, review: Review, supports: Mapping[str, Support], plan: Plan | None = None) -> None:
        self.unedited = review
        self._supports = supports
        self._plans: dict[str, Outline] = {plan.basis: plan.outline} if plan else {}

    def review(self, wishes: Wishes) -> Review:
        return edited_review(self.unedited, wishes, self._supports)

    def _basis(self, wishes: Wishes) -> str:
        support = self._supports.get(wishes.takeaway.key) if wishes.takeaway else None
        about_deck = wishes.model_dump_json(exclude={"dropped", "held_back", "placings", "changed"})
        return " ".join([about_deck, *(support.claims if support else [])])

    def planned(self, wishes: Wishes) -> Outline:
        if (basis := self._basis(wishes)) not in self._plans:
            review = self.review(wishes)
            self._plans[basis] = plan_outline(review, wishes.slides, wishes.slides_per_paper, focus=wishes.focus)
        return self._plans[basis]

    def outline(self, wishes: Wishes) -> Outline:
        review = self.review(wishes)
        planned, editor = self.planned(wishes), SlideEditor(review, self._supports)
        slides = [
            editor.edited(slide, wishes.changed[slide.key]) if slide.key in wishes.changed else slide
            for slide in _placed(planned.slides, wishes)
            if slide.key not in (*wishes.dropped, *wishes.held_back)
        ]
        return with_references(planned.model_copy(update={"slides": slides}), review)

    def draft(self, history: list[Wishes], answered: int) -> Draft:
        wishes = history[-1]
        return Draft(
            outline=self.outline(wishes),
            themes=list(themes_of(self.unedited, wishes).values()),
            takeaway=self.review(wishes).takeaway,
            answered=answered,
            history=history,
            plan=Plan(basis=self._basis(wishes), outline=self.planned(wishes)),
        )


def _placed(planned: list[Slide], wishes: Wishes) -> list[Slide]:
    slides = {slide.key: slide for slide in planned if slide.kind != "references"}
    order = list(slides)
    for placing in wishes.placings:
        if placing.slide in slides:
            order.remove(placing.slide)
            follower = next((key for key in placing.before if key in order), None)
            order.insert(order.index(follower) if follower else len(order), placing.slide)
    return [slides[key] for key in order]


def first_draft(review: Review, wishes: Wishes) -> Draft:
    return Drafter(review, {}).draft([wishes], 0)
