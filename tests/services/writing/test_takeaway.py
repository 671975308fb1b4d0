import pytest

from litdeck.services.writing.briefing import Briefing
from litdeck.services.writing.models import Theme
from litdeck.services.writing.takeaway import takeaway_of
from litdeck.tests.services.writing.reviews import asked, claim, paper, review


def takeaway(count, on_question):
    """The papers heard among `count`, of which the last is in a group of its own."""
    keys = [f"p{n}" for n in range(count)]
    given = review(
        papers=[paper(key) for key in keys],
        claims=[claim(key, "finding", "It fell.", on_question=n in on_question) for n, key in enumerate(keys)],
        themes=[Theme(name="Most", papers=keys[:-1]), Theme(name="Last", papers=keys[-1:])],
    )
    return [int(said.paper[1:]) for said in takeaway_of(Briefing(given))]


def test_a_handful_of_papers_are_all_heard():
    assert takeaway(5, on_question={0, 1, 2}) == [0, 1, 2, 3, 4]


def test_among_many_papers_those_on_the_question_are_heard():
    assert takeaway(12, on_question={3, 5, 7, 9}) == [3, 5, 7, 9]
    assert takeaway(12, on_question={5}) == [5]
    assert takeaway(12, on_question=()) == [0, 1, 11]


def test_a_large_group_does_not_crowd_out_a_small_one():
    assert takeaway(12, on_question=range(12)) == [0, 1, 2, 3, 4, 11]


@pytest.mark.parametrize(
    ("question", "kind"), [("How can streets be cooled?", "method"), ("How much do trees cool streets?", "finding")]
)
def test_a_method_is_a_takeaway_only_if_the_question_asks_for_means(question, kind):
    claims = [claim("ash", "method", "We cool streets.", on_question=True), claim("ash", "finding", "It fell.")]
    assert [said.kind for said in takeaway_of(Briefing(review(understanding=asked(question), claims=claims)))] == [kind]


def test_a_question_of_amount_gets_a_finding_with_a_number():
    claims = [claim("ash", "finding", text, on_question=True) for text in ("Trees cool.", "Trees cool by 2 °C.")]
    given = review(understanding=asked("How much do trees cool?"), claims=claims)
    assert takeaway_of(Briefing(given)) == claims[1:]
