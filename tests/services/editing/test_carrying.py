from litdeck.services.editing import edits as e
from litdeck.services.editing.carrying import carry_over
from litdeck.services.editing.drafting import first_draft
from litdeck.services.editing.models import Support, Wishes
from litdeck.services.editing.replaying import replay
from litdeck.services.runs.models import Decision
from litdeck.tests.services.deck.reviews import review

REVIEW, PLAIN = review(), Wishes(slides=14)
START = first_draft(REVIEW, PLAIN)
NUMBER, SLIDE = next((n, slide) for n, slide in enumerate(START.outline.slides, 1) if slide.kind == "finding")
TITLE = e.Write(slide=NUMBER, part="title", text="My own title")


def edited(*edits):
    return replay(REVIEW, START, [Decision(gate="outline", edits=list(edits))], {}, {})


def test_every_edit_stands_in_a_review_that_is_the_same():
    draft = edited(TITLE, e.Feedback(text="drop 2 and move 5 before 3"), e.NameTheme(theme=1, name="Mine"))
    carried = carry_over(REVIEW, draft, {}, REVIEW, PLAIN)
    assert (carried.draft.outline, carried.draft.themes, carried.lost) == (draft.outline, draft.themes, [])
    assert carried.proposed == START.outline


def test_an_edit_whose_slide_is_gone_is_reported_and_lends_its_support_to_no_other_quote():
    draft = edited(TITLE, e.SetTakeaway(text=SLIDE.title))
    supports = {wording.key: Support(claims=SLIDE.claims[:1], reason="") for wording in draft.wishes.wordings()}
    anew = REVIEW.model_copy(deep=True)
    for claim in (claim for claim in (*anew.claims, *anew.alternatives) if claim.paper == SLIDE.papers[0]):
        claim.quote = f"Later, {claim.quote}"
    anew.profiles = []
    carried = carry_over(REVIEW, draft, supports, anew, PLAIN)
    assert "My own title" not in [slide.title for slide in carried.draft.outline.slides]
    assert carried.draft.takeaway.claims == []
    assert ["marked as your own words" in loss for loss in carried.lost] == [True, False]
    assert "You wrote “My own title”" in carried.lost[1]


def test_an_edit_to_a_slide_does_not_plan_the_deck_again(monkeypatch):
    monkeypatch.delattr("litdeck.services.editing.drafting.plan_outline")
    assert edited(TITLE).outline.slides[NUMBER - 1].title == "My own title"
