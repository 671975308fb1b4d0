import pytest

from litdeck.services.editing import edits as e
from litdeck.services.editing.drafting import first_draft
from litdeck.services.editing.models import Wishes
from litdeck.services.editing.replaying import replay
from litdeck.services.editing.themes import edited_review
from litdeck.services.editing.topics import paper_named
from litdeck.services.runs.models import Decision
from litdeck.services.writing.models import Argument, Statement, Synthesis
from litdeck.tests.services.deck.reviews import review

REVIEW = review()
START = first_draft(REVIEW, Wishes(slides=14))


def decided(answer):
    return Decision(gate="outline", edits=[e.Feedback(text=answer)] if isinstance(answer, str) else answer)


def after(*answers, start=START):
    return replay(REVIEW, start, list(map(decided, answers)), {}, {})


def keys(draft):
    return [slide.key for slide in draft.outline.slides]


FINDING = next(number for number, slide in enumerate(START.outline.slides, 1) if slide.kind == "finding")


def test_numbers_in_one_decision_mean_the_slides_that_were_shown():
    one, two, three, _, five = keys(START)[:5]
    assert keys(after("drop 4 and move 5 before 3"))[:4] == [one, two, five, three]


def test_edits_survive_planning_anew_and_dropped_slides_do_not_count_towards_a_length():
    draft = after(f"title {FINDING} My own title", "drop 2", "longer", "10 slides")
    assert len(keys(draft)) == 10
    assert keys(START)[1] not in keys(draft)
    assert [slide.title_by_user for slide in draft.outline.slides if slide.title == "My own title"] == [True]


def test_more_on_a_paper_adds_its_slides_alone_and_less_takes_them_out():
    paper = START.outline.slides[FINDING - 1].papers[0]
    author = next(it for it in REVIEW.papers if it.id == paper).authors[0].split()[-1]
    more = after(f"more on {author}")
    added = [slide for slide in more.outline.slides if slide.key not in keys(START) and slide.kind != "references"]
    assert added
    assert all(slide.papers == [paper] for slide in added)
    less = after(f"more on {author}", f"less on {author}")
    assert keys(START)[FINDING - 1] in keys(less)
    assert added[-1].key not in keys(less)


def test_undo_goes_back_one_change_at_a_time_and_passes_over_refusals():
    assert after("drop 2", "shorter", "drop 99", "undo").outline == after("drop 2").outline
    assert after("drop 2", "shorter", "undo", "undo").outline == START.outline


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("drop 99", "no slide 99"),
        (f"drop 1-{len(START.outline.slides)}", "no slides"),
        (f"drop {len(START.outline.slides)}", "references follow"),
        ("move 2 before 0", "no slide 0"),
        (f"title {FINDING} z", "other title"),
        (f"title {FINDING} " + "Overwhelmingly " * 13, "two lines"),
        (f"sentence {FINDING}.9 Words", "no number 9"),
        (f"sentence {FINDING}.1 " + "word " * 90, "400 characters"),
        ("theme 9 Heat", "no theme 9"),
        ("move Nobody to theme 1", "fits no paper"),
        ("1 slides", "from 3 to 200"),
        ("undo", "nothing to undo"),
        ("less jargon", "These requests work"),
        ("make it pop", "These requests work"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(answer, message):
    draft = after(answer)
    assert [(reply.kind, message in reply.text) for reply in draft.replies] == [("refused", True)]
    assert (draft.outline, draft.history, draft.needs_look) == (START.outline, START.history, True)


def test_a_swap_can_be_swapped_back_under_the_same_number():
    swap = [e.Swap(slide=FINDING, part="title", choice=1)]
    planned, swapped = START.outline.slides[FINDING - 1], after(swap).outline.slides[FINDING - 1]
    offered = planned.choices.titles[0]
    assert (swapped.title, swapped.source) == (offered.text, offered.source)
    assert set(offered.claims) <= set(swapped.claims)
    assert after(swap, swap).outline.slides[FINDING - 1].title == planned.title


def test_a_journal_club_deck_is_shortened_paper_by_paper():
    start = first_draft(REVIEW, Wishes(slides=15, slides_per_paper=2))
    shorter = after("shorter", start=start).outline.slides
    assert sorted(slide.papers[0] for slide in shorter if slide.kind == "finding") == sorted(
        p.id for p in REVIEW.papers
    )


def test_an_argument_takes_its_themes_name_and_a_moved_papers_own_points():
    first, second = REVIEW.themes[:2]
    point = Statement(text="A point.", claims=[], papers=first.papers[:1])
    arguments = [Argument(name=first.name, headline=point, points=[point]), Argument(name=second.name, headline=point)]
    argued = REVIEW.model_copy(update={"synthesis": Synthesis(themes=arguments)})
    wishes = after("theme 1 Mine", [e.MovePaper(paper=first.papers[0], theme=2)]).wishes
    edited = edited_review(argued, wishes, {}).synthesis.themes
    assert [(it.name, it.points) for it in edited] == [("Mine", []), (second.name, [point])]
    assert argued.synthesis.themes[0].points == [point]


def test_an_author_whose_name_is_a_stop_word_is_found():
    papers = [REVIEW.papers[0].model_copy(update={"authors": ["Kaiming He"]}), *REVIEW.papers[1:]]
    assert paper_named("He", REVIEW.model_copy(update={"papers": papers})) == papers[0].id
