import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.deck.models import Slide
from litdeck.services.deck.titles import adds_numbers, statement, with_unique_titles
from litdeck.tests.services.deck.reviews import claim


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("We show that green roofs stay cool, if they are watered.", "Green roofs stay cool, if they are watered"),
        ("We propose a cheap coating for green roofs.", "Doe et al. propose a cheap coating for green roofs"),
        ("This effect was strongest on the green roofs that faced south.", None),
        ("Shade accounted for most of the gain.", None),
        ("Green roofs stay cool. However, they dry out.", None),
        ("Green roofs stay cool " + "in summer and " * 12 + "only if watered.", None),
    ],
)
def test_a_title_is_a_whole_statement_that_stands_alone(text, title):
    assert statement(claim(0, 1, "finding", text), "Doe et al.", "green roofs") == title


def test_a_title_may_hold_only_the_numbers_of_its_quotes_and_years():
    claims = [claim(0, 1, "finding", "We saw 1,200 roofs.")]
    assert not adds_numbers("1200 roofs in 2019", claims)
    assert adds_numbers("Roofs at 70 °C", claims)


@given(st.lists(st.sampled_from(["A", "A (II)", "A (III)", " A", "B"])))
def test_titles_end_up_unique_and_then_stay_as_they_are(titles):
    slides = with_unique_titles([Slide(kind="finding", title=title) for title in titles])
    assert len({slide.title for slide in slides}) == len(titles)
    assert with_unique_titles(slides) == slides


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Our method keeps green roofs cool all summer.", "CoolCoat keeps green roofs cool all summer"),
        ("Shade lets our green roofs last all summer.", "Shade lets the authors’ green roofs last all summer"),
        ("Green roofs stay cool at noon, as shown in Figure 3.", "Green roofs stay cool at noon"),
        ("In dry years, we find that green roofs stay cool.", "In dry years, green roofs stay cool"),
    ],
)
def test_a_title_names_the_method_and_loses_only_pointers(text, title):
    assert statement(claim(0, 1, "finding", text), "Doe et al.", "green roofs", "CoolCoat") == title
