import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from litdeck.services.language.replies import LONGEST_REPLY, parse_reply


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


_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["notes", "a", ""]), inner),
    max_leaves=8,
)
_SHARDS = ["{", "}", "[", "]", '"', ":", ",", "\\", '{"notes":', '"\\ud800"', "\ud800", "\0", "NaN", "1e999", "<think>"]


def parses_or_is_refused(text):
    try:
        reply = parse_reply(text, Notes)
    except ValueError as error:
        refusal = str(error)
    else:
        assert parse_reply(reply.model_dump_json(), Notes) == reply  # as it is kept and recalled
        return
    assert refusal.startswith("the reply")
    assert len(refusal.encode()) < 1000


@given(st.lists(st.sampled_from([*_SHARDS, "</think>", "9" * 5000]) | _JSON.map(json.dumps), max_size=12))
def test_any_text_parses_or_is_refused_with_a_reason(pieces):
    parses_or_is_refused("".join(pieces))


@given(_JSON, st.integers(0, 60), st.integers(0, 3), st.sampled_from(["", *_SHARDS]))
def test_a_damaged_reply_parses_or_is_refused_with_a_reason(value, at, cut, shard):
    text = json.dumps({"notes": value})
    parses_or_is_refused(text[:at] + shard + text[at + cut :])


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"notes":', "}")])
def test_nesting_of_any_depth_is_refused(opening, closing):
    for depth in [201, *range(850, 1010), 1500, 10_000, 90_000]:
        with pytest.raises(ValueError, match="the reply"):
            parse_reply(f'{{"notes": [], "more": {opening * depth}1{closing * depth}}}', Notes)


def test_a_text_beyond_the_limit_is_refused_unread():
    assert parse_reply('{"notes": ["a"]}'.ljust(LONGEST_REPLY), Notes).notes == ["a"]
    with pytest.raises(ValueError, match="far too long"):
        parse_reply('{"notes": ["a"]}'.ljust(LONGEST_REPLY + 1), Notes)
