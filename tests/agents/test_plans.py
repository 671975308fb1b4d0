"""The plans decide: editing one changes what a run does."""

import pytest
from pptx import Presentation

from litdeck.agents.messages import Checked, body_of
from litdeck.agents.terms import Atom, Fact, from_term
from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.stages import presenting
from litdeck.tests.reviewing import ScriptedUser, message_types, plans_chosen, traced

ONE = ["sensor_network"]


async def test_routing_is_the_plans_to_decide(bench):
    bench.edit_plan("query_understanding", "+!classified(research)", "+!classified(chatter)")
    with pytest.raises(BadInput, match="research question"):
        await bench.review()


async def test_without_its_belief_a_gate_is_not_raised(bench):
    bench.edit_plan("verifier", "gate(papers).\n", "")
    bench.edit_plan("outliner", "gate(outline).\n", "")
    for role, encoding in (("verifier", "utf-8-sig"), ("outliner", "utf-16")):  # as Notepad saves them
        plans = bench.settings.plans_dir / f"{role}.asl"
        plans.write_text(plans.read_text(), encoding=encoding, newline="\r\n")
    user = ScriptedUser()
    await bench.review(papers=ONE, user=user)
    assert user.asked == ["findings"]


@pytest.mark.parametrize(
    ("new", "error", "message"),
    [
        ("+!question <- .classify(", BadInput, r"query_understanding\.asl, line \d+"),
        ("+!question <- .clasify.", LitdeckError, r"query_understanding\.asl, line 4"),
        ("+!question <- .tell(nobody, done).", LitdeckError, "no agent called nobody"),
        ("+!question <- .tell(retrieval, search).", LitdeckError, "takes 1 arguments, not 0"),
        ("", LitdeckError, r"no applicable plan for \+!question"),
        ("+!question <- true.", LitdeckError, "No agent has anything left to do after the message “question”"),
    ],
)
async def test_a_faulty_plan_ends_the_run_with_its_cause(bench, new, error, message):
    bench.edit_plan("query_understanding", "+!question <- .classify.", new)
    with pytest.raises(error, match=message):
        await bench.review()


def spoil_decks(monkeypatch, times):
    """Take the title off the second slide of the first decks that are drawn."""
    spoiled = []

    async def draw(run):
        await presenting.draw_deck(run)
        if len(spoiled) < times:
            deck = Presentation(run.folder.pptx)
            title = deck.slides[1].shapes.title.element
            title.getparent().remove(title)
            deck.save(run.folder.pptx)
            spoiled.append(True)

    monkeypatch.setattr("litdeck.agents.renderer.draw_deck", draw)


async def test_the_validator_sends_a_fault_back_and_accepts_the_mended_deck(bench, monkeypatch):
    spoil_decks(monkeypatch, times=1)
    folder = await bench.review(papers=ONE)
    assert [line.remedies for line in traced(folder, "message") if line.type == "repair"] == [["redraw"]]
    assert plans_chosen(folder)[-1] == "accept"
    assert Presentation(folder.pptx).slides[1].shapes.title.text


async def test_a_fault_that_remains_after_three_rounds_is_reported(bench, monkeypatch):
    spoil_decks(monkeypatch, times=99)
    folder = await bench.review(papers=ONE)
    assert message_types(folder).count("inspect") == 3
    assert any(warning.startswith("Check slide 2") for warning in folder.manifest.load().warnings)


def test_text_stays_text_on_its_way_through_a_plan():
    hostile = 'a"), .tell(gateway, done). é\f'
    term = Checked(paper=hostile, passed=2, dropped=0).as_goal().as_term()
    assert body_of(from_term(term)) == Checked(paper=hostile, passed=2, dropped=0)
    assert from_term(Fact("f", Atom("yes"), "yes").as_term()).values == ("yes", "yes")
    assert Fact("f", Atom("yes")).as_term() != Fact("f", "yes").as_term()
