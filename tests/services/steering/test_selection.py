from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.claims.choosing import Selection
from litdeck.services.claims.models import Claim


def claim(id, quote=None):
    return Claim(id=id, paper="p", kind="finding", text=quote or id, quote=quote or id, page=1, section="")


A, B, X, Y = ALL = [claim(name) for name in "abxy"]


def test_swaps_follow_each_other_in_one_place_and_can_be_undone():
    selection = Selection([A, B], [X, Y])
    for old, new in ((A, X), (X, Y), (Y, A)):
        selection.choose([old], [new])
        assert selection.claims() == [new, B]
    assert (selection.removed(), selection.unplaced()) == ([], [X, Y])


def test_a_decision_follows_its_sentence_when_a_paper_is_read_anew():
    renumbered = [claim("a", "new"), claim("b", "a"), claim("c", "b")]
    selection = Selection(renumbered, [])
    selection.choose([A, X], [])
    selection.reword([B.model_copy(update={"text": "Mine."})], [])
    assert [(it.quote, it.text) for it in selection.claims()] == [("new", "new"), ("b", "Mine.")]


@given(st.lists(st.tuples(st.lists(st.sampled_from(ALL)), st.lists(st.sampled_from(ALL)))))
def test_the_last_word_on_each_claim_counts(decisions):
    selection, standing = Selection([A, B], [X, Y]), {"a", "b"}
    for drop, keep in decisions:
        selection.choose(drop, keep)
        standing = (standing | {it.id for it in keep}) - {it.id for it in drop}
    assert sorted(it.id for it in selection.claims()) == sorted(standing)
