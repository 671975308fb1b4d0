"""A review that is stopped by its budget, and resumed."""

import json

import pytest

from litdeck.services.errors import BudgetSpent, PriceUnknown, WaitingAtGate
from litdeck.services.language.provider import Provider
from litdeck.tests.reviewing import ScriptedUser, traced
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.synthesist import synthesist

ONE_CALL = 120 * 2.5e-6 + 30 * 10e-6  # the stand-in's tokens, at gpt-4o's price


async def leave(folder):
    raise WaitingAtGate("later")


def rewording(request):
    """So that the judge has work, where a failure would be taken for a verdict."""
    reply = synthesist(request)
    for claim in reply.get("claims", []):
        claim["text"] = " ".join(claim["text"].split()[:9]).rstrip(",.") + "."
    return reply


async def test_no_stop_becomes_a_fallback_and_no_call_is_repeated(bench, monkeypatch):
    monkeypatch.setattr(Provider, "worst_cost", lambda *_: ONE_CALL)  # so that a budget buys a known number of calls
    with ModelServer(rewording) as server:
        bench.set(model="openai/gpt-4o", model_url=server.url, model_concurrency=4, budget=4.5 * ONE_CALL)
        bench.start()
        # The first stop meets the judge, the second is a plain resume, and the others meet the synthesis.
        for given, allowed in [(None, 4), (None, 4), (8.5 * ONE_CALL, 8), (11.5 * ONE_CALL, 11)]:
            bench.set(budget=given)
            with pytest.raises(BudgetSpent, match=r"is spent.*litdeck resume .* --budget 0\.\d\d$"):
                await bench.resume()
            assert len(server.pings + server.exams + server.requests) == allowed
            assert not [warning for warning in bench.folder.manifest.load().warnings if "budget" in warning]
        bench.set(budget=1)
        with pytest.raises(WaitingAtGate):
            await bench.resume(ScriptedUser(outline=leave))

    folder, sent = bench.folder, [json.dumps(it.messages) for it in server.pings + server.exams + server.requests]
    assert len(sent) == len(set(sent)) == len(traced(folder, "model_call"))
    assert sum(stage.cost_usd for stage in folder.manifest.load().stages.values()) == pytest.approx(
        len(sent) * ONE_CALL
    )
    assert folder.review.load().synthesis
    assert not [path for path in (folder.work / "checked").iterdir() if "budget" in path.read_text()]


async def test_a_budget_that_cannot_be_kept_does_not_stay_with_the_run(bench):
    with ModelServer() as server:
        bench.set(model="openai/unlisted", model_url=server.url)
        bench.start()
        bench.set(budget=2)
        with pytest.raises(PriceUnknown):
            await bench.resume()
    assert bench.folder.manifest.load().settings.budget is None
