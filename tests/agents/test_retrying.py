"""A failure that may pass is tried again by `resume`, unless the user has approved what came of it."""

import contextlib
import errno
import os

import pytest
from pydantic import SecretStr

from litdeck.agents.runner import conduct
from litdeck.agents.server import embedded_server
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.errors import LitdeckError, NoEvidence, WaitingAtGate
from litdeck.services.evidence.indexing import build_index, read_index
from litdeck.services.reading import parsing
from litdeck.services.stages import claiming
from litdeck.services.workers import WorkerLost
from litdeck.tests.agents.test_with_model import faithful
from litdeck.tests.reviewing import ScriptedUser, sample, sample_work
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.openalex import OpenAlexStandIn


@pytest.fixture
def openalex(bench):
    with OpenAlexStandIn() as server:
        bench.set(openalex_url=server.url)
        yield server


async def leave(folder):
    raise WaitingAtGate("later")


async def go_to(bench, gate):
    """As the command line does, which shows a waiting gate afresh."""
    async with embedded_server() as address:
        with pytest.raises(WaitingAtGate):
            await conduct(bench.folder, bench.settings, ScriptedUser(**{gate: leave}), address, bench.workers, True)
    return bench.folder


def start_search(bench, papers=()):
    bench.start(papers=papers, offline=False, sources=["openalex"])


def serve(openalex, stem, status):
    openalex.publish(f"{stem}.pdf", sample(stem).read_bytes(), status)


def downloads(openalex, stem):
    return sum(request.path == f"/files/{stem}.pdf" for request in openalex.requests)


def warned(folder, words):
    return any(words in warning for warning in folder.manifest.load().warnings)


@contextlib.contextmanager
def failing(bench, task, error):
    """The workers fail at that task."""
    run = bench.workers.run

    async def lose(seconds, called, *args, **kwargs):
        if called is task:
            raise error
        return await run(seconds, called, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bench.workers, "run", lose)
        yield


async def test_a_run_with_nothing_readable_is_resumed_once_the_site_is_back(bench, openalex):
    sample_work(openalex, 1, "sensor_network", abstract="Street trees cool cities in summer.")
    serve(openalex, "sensor_network", 503)
    with pytest.raises(NoEvidence, match="`litdeck resume` tries them again"):
        await bench.search(openalex, DEMO_QUESTION)
    serve(openalex, "sensor_network", 200)
    folder = await go_to(bench, "findings")
    assert {bool(claim.page) for claim in folder.claims.load()} == {True}
    assert not (folder.path / "fetch_by_hand.txt").exists()


async def test_a_busy_site_is_asked_again_and_a_paywall_is_not(bench, openalex):
    for number, (stem, status) in enumerate([("sensor_network", 503), ("night_traverses", 403)], 1):
        sample_work(openalex, number, stem)
        serve(openalex, stem, status)
    start_search(bench)
    assert {claim.page for claim in (await go_to(bench, "findings")).claims.load()} == {None}
    serve(openalex, "sensor_network", 200)
    folder = await go_to(bench, "findings")
    assert {(claim.paper, bool(claim.page)) for claim in folder.claims.load()} == {("W1", True), ("W2", False)}
    assert (downloads(openalex, "sensor_network"), downloads(openalex, "night_traverses")) == (2, 1)


async def test_approved_findings_stay_although_the_site_is_back(bench, openalex):
    sample_work(openalex, 1, "sensor_network")
    serve(openalex, "sensor_network", 503)
    start_search(bench)
    approved = (await go_to(bench, "outline")).claims.load()
    serve(openalex, "sensor_network", 200)
    assert (await go_to(bench, "outline")).claims.load() == approved
    assert downloads(openalex, "sensor_network") == 1


async def test_a_failed_search_is_sent_again_and_its_warning_goes(bench, openalex):
    sample_work(openalex, 1, "sensor_network")
    openalex.fail("daily_budget", times=100)
    start_search(bench, papers=["drought"])
    assert warned(await go_to(bench, "papers"), "The search is incomplete")
    openalex._script.clear()
    folder = await go_to(bench, "papers")
    assert {candidate.paper.id for candidate in folder.ledger.load().chosen()} == {"drought", "W1"}
    assert not warned(folder, "The search is incomplete")
    searches = folder.searches.load()
    assert not any(search.error for search in searches)
    assert len({(search.query, search.filters) for search in searches}) == len(searches)


async def test_what_a_lost_worker_cost_is_made_up_for(bench):
    lost = WorkerLost("it crashed the process that worked on it")
    bench.start(papers=["drought"])
    with failing(bench, parsing._parsed, lost), pytest.raises(LitdeckError, match="None of your files"):
        await bench.resume()
    with failing(bench, build_index, lost), pytest.raises(NoEvidence, match="indexing failed"):
        await bench.resume()
    with failing(bench, claiming.gather_evidence, lost), pytest.raises(NoEvidence, match="no claim"):
        await bench.resume()
    folder = await go_to(bench, "findings")
    assert folder.claims.load()
    assert (folder.ledger.load().unreadable, folder.manifest.load().warnings) == ([], [])


async def test_the_embedding_model_is_used_once_it_can_be_had(bench):
    models = bench.settings.model_dir
    bench.set(model_dir=bench.scratch / "a file")
    bench.settings.model_dir.touch()
    bench.start(papers=["drought"])
    assert warned(await go_to(bench, "findings"), "Going on with keywords")
    bench.set(model_dir=models)
    folder = await go_to(bench, "findings")
    assert read_index("drought", folder.index)[1] is not None
    assert not warned(folder, "Going on with keywords")
    assert warned(folder, "screened by keywords")  # the user approved that choice


async def test_a_download_is_not_repeated_for_a_parse_that_was_cut_short(bench, openalex):
    links = [openalex.publish("busy.pdf", b"", 503), openalex.publish("sensor_network.pdf", b"")]
    sample_work(openalex, 1, "sensor_network", pdf_urls=links)
    serve(openalex, "sensor_network", 200)
    bench.set(cache_dir=bench.scratch / "no cache")
    bench.settings.cache_dir.touch()
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with failing(bench, parsing._parsed, full), pytest.raises(LitdeckError, match="The disk is full"):
        await bench.search(openalex, DEMO_QUESTION)
    assert (await go_to(bench, "findings")).reading("W1").load().outcome == "full_text"
    assert downloads(openalex, "sensor_network") == 1


@pytest.mark.parametrize("most_named", [1, 10])
async def test_a_model_that_is_back_words_every_paper_however_many_the_warnings_name(bench, monkeypatch, most_named):
    monkeypatch.setattr(claiming, "_MOST_NAMED", most_named)
    bench.set(model="openai/m", model_key=SecretStr("key"))
    with ModelServer(lambda request: "No." if request.schema == "WordedClaims" else faithful(request)) as server:
        bench.set(model_url=server.url)
        bench.start(papers=["sensor_network", "drought"])
        assert {claim.written_by for claim in (await go_to(bench, "findings")).claims.load()} == {"extraction"}
    with ModelServer(faithful) as server:
        bench.set(model_url=server.url)
        folder = await go_to(bench, "findings")
    assert [folder.draft(paper).load().written_by for paper in ("sensor_network", "drought")] == ["model"] * 2
    assert not [warning for warning in folder.manifest.load().warnings if "not worded" in warning]
