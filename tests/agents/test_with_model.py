"""Runs with a loopback language model, good and bad."""

import itertools

import pytest
from pydantic import SecretStr

from litdeck.services.errors import BadInput
from litdeck.tests.reviewing import ON_TOPIC, plans_chosen, sample_work, traced
from litdeck.tests.standins.model_server import PROMPT_TOKENS, ModelServer, cut_off, empty, fenced
from litdeck.tests.standins.openalex import OpenAlexStandIn


def faithful(request, reword=str):
    material = request.material
    if request.schema == "WordedClaims":
        excerpts = [excerpt for excerpt in material["excerpts"] if excerpt["likely"] == "finding"][:3]
        claims = [{"id": e["id"], "kind": "finding", "text": reword(e["text"]), "on_question": True} for e in excerpts]
        return {"claims": claims}
    if request.schema == "Judgements":
        return {"verdicts": [{"id": item["id"], "verdict": "supported"} for item in material["items"]]}
    if request.schema == "SearchConcepts":
        return {"concepts": [["trees", "canopy"], ["temperature", "cooling"], ["irrigation"]]}
    return {"relevant": True, "reason": "It is about trees."}


def use(bench, server):
    bench.set(model="openai/m", model_url=server.url, model_key=SecretStr("sk-very-secret"))


async def test_empty_cut_off_and_fenced_replies_are_overcome_and_traced(bench):
    manners = itertools.cycle([lambda reply: empty(), cut_off, fenced])
    with ModelServer(lambda request: next(manners)(faithful(request)), key="sk-very-secret") as server:
        use(bench, server)
        folder = await bench.review(papers=["sensor_network"])

    assert {claim.written_by for claim in folder.claims.load()} == {"model"}
    calls = [call for call in traced(folder, "model_call") if call.task == "claims"]
    assert [(call.sender, call.attempt, bool(call.error)) for call in calls] == [
        ("Summarizer", 1, True),
        ("Summarizer", 2, True),
        ("Summarizer", 3, False),
    ]
    assert all(call.seconds > 0 and call.prompt_tokens == PROMPT_TOKENS for call in calls)
    assert folder.manifest.load().stages["claims"].prompt_tokens == 4 * PROMPT_TOKENS  # with the judge's exam
    assert not [path for path in folder.path.rglob("*") if path.is_file() and b"very-secret" in path.read_bytes()]


async def test_invented_claims_never_reach_the_review_whatever_the_judge_says(bench):
    with ModelServer(lambda request: faithful(request, lambda text: "Trees cooled every street by 87.5 °C.")) as server:
        use(bench, server)
        folder = await bench.review(papers=["sensor_network"])

    assert "distrust_model" in plans_chosen(folder)
    assert {claim.written_by for claim in folder.claims.load()} == {"extraction"}
    assert "87.5" not in folder.report.read_text()
    assert "extracted, not worded by the model" in folder.report.read_text()


async def test_a_model_that_never_answers_usefully_falls_back_to_extraction(bench):
    with ModelServer(["I cannot help with that."]) as server:
        use(bench, server)
        folder = await bench.review(papers=["sensor_network"])

    assert len(server.requests) == 3
    assert folder.review.load().model is None
    assert any("not worded by the model" in warning for warning in folder.manifest.load().warnings)


async def test_a_model_adds_synonyms_but_no_limit(bench):
    invented = {"concepts": [["trees"], ["since 2021"]]}
    replies = iter([invented])
    with OpenAlexStandIn() as openalex, ModelServer(lambda request: next(replies, None) or faithful(request)) as server:
        for number, stem in enumerate(ON_TOPIC, 1):
            sample_work(openalex, number, stem)
        use(bench, server)
        bench.set(max_papers=1)
        folder = await bench.search(openalex, "What is the effect of trees on temperature?")

    assert any("canopy" in query for query in openalex.searches)
    assert not any("irrigation" in query for query in openalex.searches)
    assert not any("2021" in search.query + search.filters for search in folder.searches.load())


async def test_a_bad_key_is_refused_before_any_work(bench):
    with ModelServer(key="another-key") as server:
        use(bench, server)
        with pytest.raises(BadInput, match="key"):
            await bench.review()
    assert not bench.folder.understanding.exists()
