import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.editing import edits as e
from litdeck.services.editing.requests import LAST, WHAT_WORKS, read_request


@pytest.mark.parametrize(
    ("meant", "typings"),
    [
        (e.Resize(to="shorter"), ["shorter", "Make it a bit shorter, please.", "it's too long", "fewer slides"]),
        (e.Resize(to="longer"), ["Longer!", "can you make the deck longer?", "more slides"]),
        (e.Resize(to=12), ["12 slides", "cut it down to twelve slides", "I want about 12 slides", "16 minutes"]),
        (e.Resize(to="shorter", by=3), ["cut 3 slides", "three fewer slides"]),
        (e.Drop(slides=[4]), ["drop slide 4", "d 4", "Remove the 4th slide.", "please get rid of slide four"]),
        (e.Drop(slides=[2, 5, 6, 7]), ["drop 2 5-7", "delete slides 2, 5 to 7", "drop 2, 5, 6 and 7"]),
        (e.Move(slide=5, place="before", other=3), ["move 5 before 3", "put slide 5 in front of slide 3"]),
        (e.Move(slide=5, place="at", other=LAST), ["move slide 5 to the end"]),
        (e.Weigh(topic="heat and drought", room="more"), ["more on heat and drought", "focus on heat and drought"]),
        (e.Weigh(topic="DQN", room="less"), ["less on DQN", "a bit less about DQN please", "too much DQN"]),
        (e.Weigh(topic="timeline", room="none"), ["drop the timeline slide"]),
        (
            e.Write(slide=4, part="title", text="Heat and drop 5"),
            ["title 4 Heat and drop 5", "change the title of slide 4 to “Heat and drop 5”"],
        ),
        (e.Write(slide=4, part="sentence", sentence=2, text="3 trees died."), ["sentence 4.2 3 trees died."]),
        (e.Swap(slide=4, part="title", choice=2), ["title 4 b"]),
        (e.Swap(slide=4, part="figure", choice=1), ["figure 4 a"]),
        (e.NameTheme(theme=2, name="Night heat"), ["theme 2 Night heat", "rename theme 2 to Night heat"]),
        (e.MovePaper(paper="Mnih 2013", theme=2), ["move Mnih 2013 to theme 2"]),
        (e.SetTakeaway(text="water them."), ["takeaway: water them.", "my takeaway is that water them."]),
        (e.SetTakeaway(text=""), ["drop takeaway"]),
    ],
)
def test_requests_are_read_as_people_type_them(meant, typings):
    assert [read_request(text) for text in typings] == [[meant]] * len(typings)


def test_joined_requests_are_all_read():
    assert read_request("more on drought and drop 4, then undo") == [
        e.Weigh(topic="drought", room="more"),
        e.Drop(slides=[4]),
        e.Undo(),
    ]


@pytest.mark.parametrize(
    "text",
    ["make it pop", "don't drop slide 4", "not shorter", "title 4 is too long", "drop 4 and make it pop", "drop", ""],
)
def test_what_is_not_understood_whole_is_not_guessed_at(text):
    assert read_request(text) is None


def test_every_example_on_offer_works():
    assert all(read_request(example) for examples, _ in WHAT_WORKS for example in examples.split(" · "))


@given(
    st.text() | st.from_regex(r"(drop|move|title|theme|more on|sentence)( \d+| and| to|,| [a-z]|\.\d)*", fullmatch=True)
)
def test_any_words_give_edits_or_nothing(text):
    assert read_request(text) != []
