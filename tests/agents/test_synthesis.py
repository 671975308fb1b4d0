"""The Summarizer and the Verifier write a synthesis with a loopback model, good and bad."""

import json

import pytest

from litdeck.services.errors import LitdeckError
from litdeck.services.synthesis.settling import statements_of
from litdeck.tests.reviewing import ON_TOPIC, TWO_PAPERS, message_types, plans_chosen
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.synthesist import said, synthesist

INVENTED = "Trees cooled every street by 87.5 °C."


def changing(**changes):
    """The scripted writer, with a function for each schema that alters its reply."""

    def reply(request):
        usual = synthesist(request)
        return changes[request.schema](usual, request.material) or usual if request.schema in changes else usual

    return reply


async def reviewed(bench, replies):
    with ModelServer(replies) as server:
        bench.set(model="openai/m", model_url=server.url)
        return await bench.review(), server


def asked(server, schema):
    return [request.material for request in server.requests if request.schema == schema]


def invent_answer(reply, _):
    reply["answer"]["text"] = INVENTED


async def test_a_mended_synthesis_reaches_the_results_with_papers_attached_by_code(bench):
    def mend(_, material):
        finding = next(claim for claim in material["papers"][0]["claims"] if claim["kind"] == "finding")
        return {"fixes": [{"sentence": it["sentence"], **said(finding)} for it in material["faulty"]]}

    folder, server = await reviewed(bench, changing(Answer=invent_answer, Fixes=mend))

    review = folder.review.load()
    synthesis, papers = review.synthesis, {claim.id: claim.paper for claim in folder.claims.load()}
    assert (synthesis.removed, len(synthesis.conflicts), len(statements_of(synthesis))) == (0, 1, 16)
    assert all({papers[claim] for claim in it.claims} == set(it.papers) for it in statements_of(synthesis))
    assert [theme.name for theme in review.themes] == ["First matter", "Second matter"]
    assert sorted(paper for theme in review.themes for paper in theme.papers) == sorted(TWO_PAPERS)
    assert message_types(folder).count("critique") == 2
    assert "87.5" in asked(server, "Fixes")[0]["faulty"][0]["fault"]
    assert [item["claim"] for item in asked(server, "Judgements")[-1]["items"]] == [synthesis.answer.text]
    themes = json.loads((folder.path / "final_report.json").read_text())["common_themes"]
    assert f"{synthesis.answer.text} (Author A" in themes


async def test_what_still_fails_after_three_rounds_is_removed_and_counted(bench):
    def spoil(reply, _):
        reply["problem"]["ids"] = ["c999"]
        reply["limits"][0]["text"] = "The sensors were stolen."
        reply["gaps"][0]["text"] = "Much remains to be learnt."

    def judge(reply, material):
        for verdict, item in zip(reply["verdicts"], material["items"], strict=True):
            verdict["verdict"] = "not_enough_info" if "stolen" in item["claim"] else "supported"

    def object_to_vagueness(_, material):
        vague = [line["sentence"] for line in material["sentences"] if line["text"].startswith("Much")]
        return {"objections": [{"sentence": it, "aspect": "substance", "reason": "Say what."} for it in vague]}

    replies = changing(Answer=invent_answer, OpenMatters=spoil, Judgements=judge, Objections=object_to_vagueness)
    folder, server = await reviewed(bench, replies)

    review = folder.review.load()
    synthesis = review.synthesis
    assert (synthesis.answer, synthesis.problem, synthesis.limits, synthesis.gaps) == (None, None, [], [])
    assert synthesis.removed == 4
    assert message_types(folder).count("critique") == 3
    assert [len(material["faulty"]) for material in asked(server, "Fixes")] == [3, 1]
    assert any("removed 4 sentences" in warning for warning in review.warnings)
    assert any("no answer" in warning for warning in review.warnings)
    assert "87.5" not in folder.report.read_text()


@pytest.mark.parametrize("schema", ["Themes", "Judgements"])
async def test_without_themes_or_without_a_check_the_briefing_stands_and_says_so(bench, schema):
    folder, _ = await reviewed(bench, changing(**{schema: lambda *_: "I cannot help with that."}))

    assert folder.review.load().synthesis is None
    assert "keep_briefing" in plans_chosen(folder)
    assert "a briefing, not a synthesis" in folder.report.read_text()


async def test_a_resumed_synthesis_repeats_no_finished_call(bench):
    bench.edit_plan("summarizer", "<- .mend(Round, Fixes)", "<- .fail")
    with ModelServer(changing(Answer=invent_answer)) as server:
        bench.set(model="openai/m", model_url=server.url)
        with pytest.raises(LitdeckError):
            await bench.review()
        before = len(server.requests)
        bench.set(plans_dir=None)
        folder = await bench.resume()

    assert [request.schema for request in server.requests[before:]] == ["Fixes"]
    assert len(server.exams) == 1
    assert folder.review.load().synthesis.removed == 1


async def test_a_failed_wording_gives_way_to_the_papers_sentence_and_the_others_stay(bench):
    def spoil(reply, _):
        next(claim for claim in reply["claims"] if claim["kind"] == "finding")["text"] = INVENTED

    with ModelServer(changing(WordedClaims=spoil)) as server:
        bench.set(model="openai/m", model_url=server.url)
        folder = await bench.review(papers=["sensor_network"])

    review = folder.review.load()
    [replaced] = [claim for claim in review.claims if claim.written_by == "extraction"]
    assert replaced.kind == "finding"
    assert replaced.text[1:] in replaced.quote
    assert len(review.claims) > 3
    assert (review.account.claims_replaced, review.account.claims_dropped) == (1, 0)
    assert any("wording of 1 claim failed" in warning for warning in review.warnings)
    assert "distrust_model" not in plans_chosen(folder)
    assert "too_few_to_synthesize" in plans_chosen(folder)


async def test_papers_on_the_topic_but_not_on_the_question_are_called_thin_evidence(bench):
    def beside_the_question(reply, material):
        for claim in reply["claims"]:
            claim["on_question"] = "sensor" in material["title"]

    with ModelServer(changing(WordedClaims=beside_the_question)) as server:
        bench.set(model="openai/m", model_url=server.url)
        folder = await bench.review(papers=ON_TOPIC[:3])

    assert any("only 1 of the 3 papers" in warning for warning in folder.review.load().warnings)
