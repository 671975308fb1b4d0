import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from litdeck.services.language.replies import parse_reply


class Notes(BaseModel):
    notes: list[str] = []


@given(st.lists(st.text()), st.sampled_from(["{}", "```json\n{}\n```", 'Here {{it}} is: {} and {{"x": 1}}.']))
def test_any_reply_survives_its_wrapping(notes, wrapping):
    assert parse_reply(wrapping.format(Notes(notes=notes).model_dump_json()), Notes).notes == notes


def test_thoughts_are_not_the_reply():
    assert parse_reply('<think>{"notes": [oops</think>{"notes": ["a"]}', Notes).notes == ["a"]


@pytest.mark.parametrize("text", ['{"other": 1}', '{"a": {"notes": []}, "b": ', '{"a":' * 100_000], ids=len)
def test_other_shapes_and_fragments_are_refused(text):
    with pytest.raises(ValueError, match="the reply"):
        parse_reply(text, Notes)
