"""A review that is stopped by its budget, and resumed."""

import json

import pytest

from litdeck.services.errors import BudgetSpent, PriceUnknown, WaitingAtGate
from litdeck.services.language.provider import Provider
from litdeck.services.stages.run import acting_agent
from litdeck.tests.reviewing import ScriptedUser, plans_chosen, traced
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
    # The Verifier's calls are made dear, so that the first stop meets the judge and the second the synthesis.
    dear = {"Verifier"}
    monkeypatch.setattr(Provider, "worst_cost", lambda *_: 0.5 if acting_agent.get() in dear else ONE_CALL)
    with ModelServer(rewording) as server:
        bench.set(model="openai/gpt-4o", model_url=server.url, model_concurrency=4, budget=0.4)
        bench.start()
        bench.set(budget=None)  # the run's own holds
        with pytest.raises(BudgetSpent, match=r"budget of \$0\.40: \$0\.00\d+ is spent.*resume .* --budget 1\.01$"):
            await bench.resume()
        assert {request.schema for request in server.requests} == {"WordedClaims"}
        assert "distrust_model" not in plans_chosen(bench.folder)
        assert not [path for path in bench.folder.work.glob("checked/*") if "budget" in path.read_text()]

        dear.clear()
        bench.set(budget=8.5 * ONE_CALL)
        with pytest.raises(BudgetSpent):
            await bench.resume()
        assert len(server.pings + server.exams + server.requests) == 8

        bench.set(budget=1)
        with pytest.raises(WaitingAtGate):
            await bench.resume(ScriptedUser(outline=leave))

    folder, sent = bench.folder, [json.dumps(it.messages) for it in server.pings + server.exams + server.requests]
    assert len(sent) == len(set(sent)) == len(traced(folder, "model_call"))
    assert sum(stage.cost_usd for stage in folder.manifest.load().stages.values()) == pytest.approx(
        len(sent) * ONE_CALL
    )
    assert folder.review.load().synthesis
    assert not [warning for warning in folder.manifest.load().warnings if "budget" in warning]


async def test_a_budget_that_cannot_be_kept_does_not_stay_with_the_run(bench):
    with ModelServer() as server:
        bench.set(model="openai/unlisted", model_url=server.url)
        bench.start()
        bench.set(budget=2)
        with pytest.raises(PriceUnknown):
            await bench.resume()
    assert bench.folder.manifest.load().settings.budget is None
