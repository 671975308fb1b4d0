"""Strategies that spoil sound samples, which reaches further into a parser than random bytes do."""

import os
import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# For a longer hunt: FUZZ_EXAMPLES=5000 pytest tests/limits/test_fuzzing.py
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "40"))
fuzzing = settings(max_examples=EXAMPLES, suppress_health_check=[HealthCheck.too_slow])

ODD = [*"\n\r\t \0\x0c\x1b\x85\xa0\u2028\ufeff\uffff²٣½İßǅ\u0301語\\\"'{}[]()<>&;,=#%@|*_-.:/~$^", "", "\n\n", "\r\n"]
ODD += ["9" * 5000, "-1", "0", "1e999", "&#0;", "&#xD800;", f"&#{'9' * 5000};", "&amp;", "---", "```", "<!--", "]]>"]

_PIECE = re.compile(r"<[^<>]*>|\w+|.", re.S)
_PLACE = st.integers(0, 9999)


@st.composite
def damaged(draw, sample, extra=()):
    """The sample with a few words, signs or tags dropped, moved, or replaced by odd ones."""
    pieces = _PIECE.findall(sample)
    added = st.sampled_from([*ODD, *extra]) | st.sampled_from(sorted(set(pieces))) | st.text(max_size=3)
    changes = st.tuples(_PLACE, st.sampled_from([0, 0, 1, 1, 2, 5, 30]), st.lists(added, max_size=3))
    for place, lost, new in draw(st.lists(changes, min_size=1, max_size=5)):
        place %= len(pieces) + 1
        pieces[place : place + lost] = new
    return "".join(pieces)


@st.composite
def damaged_bytes(draw, sample):
    data = bytearray(sample)
    for place, new in draw(st.lists(st.tuples(_PLACE, st.binary(min_size=1, max_size=4)), min_size=1, max_size=4)):
        place = place * 7919 % len(data)
        data[place : place + len(new)] = new
    return bytes(data)


def trees(tags, words):
    """Well-formed markup in any order and nesting. A tag may bring its attributes."""

    def wrapped(inner):
        parts = st.tuples(st.sampled_from(tags), st.lists(inner, max_size=4))
        return parts.map(lambda part: f"<{part[0]}>{''.join(part[1])}</{part[0].split()[0]}>")

    return st.recursive(st.sampled_from(words), wrapped, max_leaves=15)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*ODD, "\ud800", "http://[", 10**400]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "url", ""]), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def mistyped(draw, sample):
    """The JSON value with something else at one place, at any depth."""
    if not (sample and isinstance(sample, dict | list)) or draw(st.integers(0, 5)) == 5:
        return draw(JSON | damaged(sample) if isinstance(sample, str) else JSON)
    changed = sample.copy()
    key = draw(st.sampled_from(list(sample) if isinstance(sample, dict) else range(len(sample))))
    changed[key] = draw(mistyped(sample[key]))
    return changed
