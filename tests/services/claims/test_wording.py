import pytest

from litdeck.config import Settings
from litdeck.services.claims.candidates import Candidate, PaperEvidence
from litdeck.services.claims.wording import MOST_OFFERED_CHARACTERS, word_claims
from litdeck.services.evidence.sentences import split_document
from litdeck.services.language.gateway import ModelGateway
from litdeck.services.language.models import ModelFailed
from litdeck.services.reading.models import Document
from litdeck.tests.services.claims.test_drawing import gather
from litdeck.tests.services.evidence.papers import BEES, section
from litdeck.tests.standins.model_server import ModelServer


def worded(number, kind="finding", text="Hives by strips stored more honey."):
    return {"id": number, "kind": kind, "text": text, "on_question": False}


def choose_honey(request):
    (number,) = [excerpt["id"] for excerpt in request.material["excerpts"] if "Honey stores" in excerpt["text"]]
    return {"claims": [worded(number), worded(number, "limit")]}


async def ask(evidence, replies):
    with ModelServer(replies) as server:
        gateway = ModelGateway(Settings(model_url=server.url, model_key="k"), "openai/m", lambda call: None)
        return await word_claims(evidence, gateway), server.requests


async def test_the_model_words_and_code_copies():
    result, _ = await ask(gather(BEES), choose_honey)
    (claim,) = result.claims
    assert (result.written_by, claim.written_by, claim.text) == ("model", "model", "Hives by strips stored more honey.")
    assert claim.quote == "Honey stores in October were 5.2 kg higher beside strips than elsewhere (Fig. 1)."
    assert (claim.page, claim.section, claim.figure) == (3, "Results", "Figure 1")


@pytest.mark.parametrize("claims", [[worded(99)], [worded(1, text=" ")], []])
async def test_a_bad_reply_is_asked_for_again(claims):
    result, requests = await ask(gather(BEES), [{"claims": claims}, {"claims": [worded(1)]}])
    assert (len(result.claims), len(requests)) == (1, 2)


async def test_a_model_that_keeps_inventing_fails():
    with pytest.raises(ModelFailed):
        await ask(gather(BEES), [{"claims": [worded(99)]}])


async def test_the_schema_bounds_the_ids_and_the_number_of_claims():
    _, (request,) = await ask(gather(BEES), choose_honey)
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["$defs"]["WordedClaim"]["properties"]["id"]["maximum"] == len(request.material["excerpts"])
    assert schema["properties"]["claims"]["maxItems"] == 10


async def test_a_model_that_fails_as_a_judge_is_not_asked_to_word():
    def agreeable(request):
        return {"verdicts": [{"id": item["id"], "verdict": "supported"} for item in request.material["items"]]}

    with ModelServer(agreeable, script_controls=True) as server, pytest.raises(ModelFailed, match="known-false"):
        await word_claims(gather(BEES), ModelGateway(Settings(model_url=server.url), "ollama/m", lambda call: None))
    assert [request.schema for request in server.requests] == ["Judgements"]


async def test_no_candidates_cost_no_call():
    result, requests = await ask(gather(Document()), [{"claims": []}])
    assert (result.claims, requests) == ([], [])


async def test_the_offer_is_bounded_and_holds_every_kind():
    sentences = split_document(Document(sections=[section("Results", ("The " + "long " * 50 + "end. ") * 200)]))
    candidates = [Candidate(kind="finding", sentences=[s.number], score=5, sure=True) for s in sentences[:-1]]
    candidates.append(Candidate(kind="limit", sentences=[200], score=2, sure=False))
    evidence = PaperEvidence(paper="p", title="T", question="Q", sentences=sentences, candidates=candidates)
    _, (request,) = await ask(evidence, [{"claims": [worded(1)]}])
    excerpts = request.material["excerpts"]
    assert sum(len(excerpt["text"]) for excerpt in excerpts) <= MOST_OFFERED_CHARACTERS
    assert {excerpt["likely"] for excerpt in excerpts} == {"finding", "limit"}


async def test_the_excerpts_are_cut_down_to_the_smallest_context(monkeypatch):
    evidence = gather(BEES)
    monkeypatch.setattr(type(evidence), "quote", lambda *_: "Honey stores were higher beside the strips. " * 25)
    with ModelServer([{"claims": [worded(1)]}]) as server:
        gateway = ModelGateway(Settings(model_url=server.url, model_context=2048), "ollama/m", lambda call: None)
        assert (await word_claims(evidence, gateway)).claims
    assert server.requests[0].max_tokens == 2048 // 3  # the reply's room was not cut
