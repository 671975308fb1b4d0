"""Requests to a finished review, served by the real agents."""

import asyncio
import shutil
from contextlib import asynccontextmanager

import pytest

from litdeck.agents.consulting import consultation
from litdeck.agents.server import embedded_server
from litdeck.config import Settings
from litdeck.services.answering.answers import NO_ANSWER
from litdeck.services.answering.conversation import history
from litdeck.services.answering.holdings import holdings_of
from litdeck.services.answering.lookup import by_keyword
from litdeck.services.answering.requests import Request
from litdeck.services.errors import BadInput, WaitingAtGate
from litdeck.services.runs.folder import RunFolder
from litdeck.services.workers import Workers
from litdeck.tests.reviewing import Bench, ScriptedUser, plans_chosen, sample, traced
from litdeck.tests.samples.content import demo_papers
from litdeck.tests.standins.arxiv import ArxivStandIn
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.openalex import work

SENSORS = "How many shielded sensors were installed on lamp posts?"


@pytest.fixture(scope="module")
def worker():
    with Workers(1) as pool:
        yield pool


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory, worker):
    """As far as the outline, since no request needs the deck."""

    async def leave(folder):
        raise WaitingAtGate("later")

    scratch = tmp_path_factory.mktemp("consulted")
    bench = Bench(Settings(out=scratch), worker, scratch)
    with pytest.raises(WaitingAtGate):
        asyncio.run(bench.review(user=ScriptedUser(outline=leave)))
    return bench.path


@pytest.fixture
def folder(reviewed, tmp_path):
    return RunFolder(shutil.copytree(reviewed, tmp_path / "run"))


@pytest.fixture
def desk(folder, worker):
    @asynccontextmanager
    async def opened(**settings):
        async with (
            embedded_server() as address,
            consultation(folder, Settings(**settings), address, worker, worker) as it,
        ):
            yield lambda text, **request: it.put(Request(text=text, **request))

    return opened


def results(folder):
    apart = ("trace.jsonl", "conversation.jsonl", "fetched")
    files = [path for path in folder.path.rglob("*") if path.is_file() and not set(apart) & set(path.parts)]
    return {path: path.read_bytes() for path in files}


def tools(reply):
    return [step.tool for step in reply.answer.steps]


def cited(reply):
    return list(dict.fromkeys(citation.paper for citation in reply.answer.citations))


async def test_a_conversation_is_served_beside_a_lock_and_changes_no_result(folder, desk):
    with folder.locked():
        before, messages = results(folder), len(traced(folder, "message"))
        async with desk() as put:
            first = await put(SENSORS)
            assert "64 shielded sensors" in first.answer.answer
            assert first.answer.citations[0].label.endswith("2016, p. 1")
            speakers = [line.sender for line in traced(folder, "message")[messages:]]
            assert speakers == ["Gateway", "QueryUnderstanding", "Retrieval", "Verifier", "Summarizer"]

            compared = await put("Compare sensor_network and night_traverses")
            assert tools(compared) == ["split", "summarise", "summarise", "compare", "check"]
            assert "Our results contradict" in compared.answer.answer
            assert cited(await put("Summarise the second one")) == ["night_traverses"]
            assert cited(await put("What are its limitations?")) == ["night_traverses"]
            assert (await put(SENSORS)).answer.citations == first.answer.citations

            declined = await put("What does pruning street trees in Lisbon cost?")
            assert (declined.answer.answer, declined.answer.citations) == (NO_ANSWER, [])
            assert tools(declined) == ["search_by_meaning", "search_by_keyword"]
            assert not cited(await put("Compare sensor_network and Zeppelins"))

            with pytest.raises(BadInput, match="quantum"):
                await put("quantum chromodynamics", use="plan")
            with pytest.raises(BadInput, match="no words"):
                await put(" ?")
            plan = (await put("What should I read before night_traverses?")).plan
            assert [step.paper for step in plan.steps] == ["sensor_network", "night_traverses"]
            assert (await put("Trace canopy")).trace.first.paper == "sensor_network"
            assert (await put("What are the open problems?")).gaps.problems
            assert (await put("bicycles", use="search")).answer.passages[0].paper == "night_traverses"
            await put("Note: ask about the bicycles")
        assert results(folder) == before
    kept = history(folder)
    assert (kept.turns[0].answer, len(kept.turns)) == (first.answer, 11)
    assert [note.text for note in kept.notes] == ["ask about the bicycles"]


async def test_the_corrective_search_finds_only_what_was_missed_and_has_every_word(folder, worker):
    async def corrected(question, seen=()):
        return await worker.run(60, by_keyword, holdings_of(folder, Settings()), question, [], seen=seen)

    missed = await corrected(SENSORS)
    assert "64 shielded sensors" in missed.citations[0].quote
    assert not (await corrected(SENSORS, seen=missed.passages)).citations
    assert not (await corrected("How many shielded sensors were stolen from lamp posts?")).citations


async def test_the_verifier_drops_a_quote_that_is_not_on_its_page(folder, desk):
    claims = folder.claims.load()
    for claim in claims:
        if claim.kind in ("aim", "limit"):
            claim.quote = "Trees were found to be made of cheese."
    folder.claims.save(claims)
    review = folder.review.load()
    folder.review.save(review.model_copy(update={"claims": claims}))
    async with desk() as put:
        summary, gaps = await put("Summarise sensor_network"), await put("", use="gaps")
    assert summary.answer.citations
    assert "cheese" not in summary.model_dump_json() + gaps.model_dump_json()


async def test_a_missing_paper_is_fetched_only_online_and_kept_apart(folder, desk):
    paper, asked = demo_papers()["drought"], "Summarise arXiv:2106.00001"
    record = work(1, paper.title, paper.abstract, paper.authors, paper.year) | {"arxiv_id": "2106.00001"}
    with ArxivStandIn([record]) as arxiv:
        arxiv.files["/pdf/2106.00001"] = sample("drought").read_bytes()
        async with desk(arxiv_url=arxiv.url) as put:
            assert "was not fetched" in (await put(asked)).answer.answer
        manifest = folder.manifest.load()
        manifest.settings.sources = ["openalex"]
        folder.manifest.save(manifest)
        before = results(folder)
        async with desk(arxiv_url=arxiv.url) as put:
            assert not cited(await put(asked, offline=True))
            assert not arxiv.requests
            fetched = await put(asked)
            assert "not part of the review" in fetched.answer.citations[0].label
            assert cited(await put("What does it find about drought?")) == cited(fetched)
            assert not set(cited(fetched)) & set(cited(await put("Does drought halve the cooling?")))
            assert "does not list it" in (await put("Summarise arXiv:2106.00002")).answer.answer
    assert results(folder) == before


async def test_a_model_words_the_answer_and_gives_way_to_quotes_when_it_invents(folder, desk):
    number = "64"

    def reply(request):
        if request.schema == "Judgements":
            return {"verdicts": [{"id": item["id"], "verdict": "supported"} for item in request.material["items"]]}
        if request.schema == "RoutedRequest":
            return {"use": "gaps"}
        if request.schema != "WordedAnswer":
            return {}
        source = next(passage["id"] for passage in request.material["passages"] if "64 shielded" in passage["text"])
        return {"sentences": [{"text": f"{number} shielded sensors were installed.", "passages": [source]}]}

    with ModelServer(reply) as server:
        async with desk(model="openai/m", model_url=server.url, model_key="key") as put:
            worded = await put(SENSORS)
            assert worded.answer.answer == f"64 shielded sensors were installed. ({worded.answer.citations[0].label})"
            assert [request.schema for request in server.requests] == ["WordedAnswer", "Judgements"]
            number = "875"
            quoted = (await put(SENSORS)).answer.answer
            assert "875" not in quoted
            assert "in the papers' own words" in quoted
            assert (await put("What could my thesis be on?")).use == "gaps"
    assert {"accept_answer", "distrust_answer", "route_by_model"} <= set(plans_chosen(folder))


async def test_a_cancelled_request_leaves_the_desk_usable(desk):
    async with desk() as put:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(put(SENSORS), 0.01)
        assert cited(await put("Summarise sensor_network")) == ["sensor_network"]
