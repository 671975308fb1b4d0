import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from io import BytesIO

import pytest
from PIL import Image
from pydantic import SecretStr

from litdeck.config import Settings
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.errors import BadInput
from litdeck.services.runs.models import Decision
from litdeck.services.stages.starting import Request
from litdeck.tests.reviewing import sample
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.ui.app.hosting import folder_with_files
from litdeck.ui.app import engine, sitting
from litdeck.ui.app.model_access import typed_key, with_model
from litdeck.ui.app.studio import Choices, Studio

SERVER = Settings(model="openai/house", model_key="server-key", model_url="http://127.0.0.1:9", vision_model="openai/v")


class Borrowed(nullcontext):
    """The suite's workers, which have loaded the embedding model already, and which a studio must not stop."""

    def __init__(self, workers):
        super().__init__()
        self._workers = workers

    def __getattr__(self, name):
        return getattr(self._workers, name)


@pytest.fixture
def settings(tmp_path, monkeypatch, warm_workers):
    for name in ("engine.workers_for", "studio.Workers"):
        monkeypatch.setattr(f"litdeck.ui.app.{name}", lambda *_: Borrowed(warm_workers))
    monkeypatch.setattr("litdeck.agents.renderer.find_office", lambda: None)
    return Settings(out=tmp_path / "runs")


def asking(paper, **more):
    return Request(question=DEMO_QUESTION, papers=[sample(paper)], offline=True, **more)


def settled(desk, name, unless=("running",)):
    deadline = time.monotonic() + 200
    while (status := desk.status(name)).state in unless and time.monotonic() < deadline:
        time.sleep(0.02)
    return status


def place(status):
    return status.state, status.gate, status.turn


def test_two_runs_survive_double_clicks_a_cancel_and_a_restart(settings):
    with Studio(settings) as studio, ThreadPoolExecutor(2) as clicks:
        desk = studio.desk(None)
        (first,) = set(clicks.map(lambda _: desk.start(asking("sensor_network"), Choices(), "one"), range(2)))
        second = desk.start(asking("night_traverses", unasked=["papers", "outline"]), Choices(), "two")
        assert place(settled(desk, first)) == ("waiting", "papers", 0)
        assert len(desk.runs()) == 2
        assert [stage.state for stage in desk.status(first).stages] == ["done"] * 3 + ["pending"] * 4
        assert sorted(clicks.map(lambda _: desk.decide(first, Decision(gate="papers"), 0), range(2))) == [False, True]
        desk.cancel(first)
        desk.cancel(first)
        assert settled(desk, first).state == "cancelled"
        waiting = settled(desk, second)
        assert (waiting.state, waiting.gate) == ("waiting", "findings")
        desk.resume(first)
        assert place(settled(desk, first)) == ("waiting", "findings", 1)
        assert not desk.decide(first, Decision(gate="findings"), 0)
        desk.cancel(first)
        assert settled(desk, first).state == "cancelled"

    with Studio(settings) as studio:
        desk = studio.desk(None)
        assert desk.status(first).state == "cancelled"
        assert desk.status(second) == waiting
        claims = desk.folder(second).checked("night_traverses").load().passed
        assert desk.decide(second, Decision(gate="findings", drop=[claims[0].id]), waiting.turn)
        assert desk.quote_url(second, claims[1].id)
        assert not desk.quote_url(first, claims[1].id)
        picture = Image.open(BytesIO(desk.quote_picture(second, claims[1].id, close_up=True)))
        assert (255, 232, 120) in {colour for _, colour in picture.getcolors(2**24)}
        assert picture.width > picture.height
        assert settled(desk, second).state == "done"
        kept = desk.folder(second).claims.load()
        assert {claim.paper for claim in kept} == {"night_traverses"}
        assert claims[0].id not in {c.id for c in kept}
        assert desk.slide_urls(second) == []
        desk.folder(second).pdf.write_bytes(sample("drought").read_bytes())
        last = len(desk.slide_urls(second))
        assert Image.open(BytesIO(desk.slide_picture(second, last))).width == 1280


async def test_an_answer_given_just_before_a_stop_is_kept(tmp_path, monkeypatch):
    folder, decision = folder_with_files(tmp_path), Decision(gate="papers", keep=["drought"])
    stopped = sitting.Sitting(folder, sitting.Memo())
    waiting = asyncio.create_task(stopped.decide("papers", folder))
    await asyncio.sleep(0)
    stopped.asking.answer.set_result(decision)
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting
    monkeypatch.setattr(sitting, "PATIENCE_SECONDS", 0)
    assert await sitting.Sitting(folder, sitting.load_memo(folder)).decide("papers", folder) == decision


def test_a_key_is_not_stored_and_the_run_stops_for_it_without_losing_a_decision(settings, monkeypatch):
    monkeypatch.setattr(sitting, "PATIENCE_SECONDS", 0)
    with ModelServer(key="typed-into-the-page") as server:
        with Studio(settings.model_copy(update={"model_url": server.url})) as studio:
            desk, request = studio.desk(None), asking("drought")
            assert studio.try_model("openai/m", server.key) == "openai/m answers."
            name = desk.start(request, Choices(model="openai/m", model_key=server.key), "one")
            settled(desk, name)
            while studio.engine._sittings:  # until the agents have left the gate
                time.sleep(0.02)
            studio.keys.clear()  # as a restart does
            assert desk.decide(name, Decision(gate="papers", keep=["drought"]), 0)
            assert settled(desk, name).state == "failed"  # at the first call that is not remembered
            assert "key" in desk.status(name).error
            desk.resume(name, server.key)
            assert place(settled(desk, name)) == ("waiting", "findings", 1)
            assert desk.status(name).tokens
        assert not [file for file in settings.out.rglob("*.*") if server.key.encode() in file.read_bytes()]


def test_runs_of_other_processes_and_bad_choices_are_told_apart(settings, monkeypatch):
    folder = folder_with_files(settings.out)
    with Studio(settings) as studio:
        desk, name = studio.desk(None), folder.path.name
        assert desk.status(name).state == "interrupted"
        with folder.locked():
            assert desk.status(name).state == "elsewhere"
            for act in (desk.resume, desk.cancel):
                with pytest.raises(BadInput, match="Another litdeck"):
                    act(name)
        with pytest.raises(BadInput, match="number of slides should be"):
            desk.start(asking("drought"), Choices(slides=1), "one")
        with pytest.raises(BadInput, match="needs a key"):
            desk.start(asking("drought"), Choices(model="anthropic/claude"), "one")
        monkeypatch.setattr(engine, "MOST_AT_ONCE", 0)
        with pytest.raises(BadInput, match="are at work"):
            desk.start_demo("one")
        folder.manifest.path.write_text("{")
        assert [listing.state for listing in desk.runs()] == ["unreadable"]


@pytest.mark.parametrize(
    ("model", "key", "guest", "used_key", "uses_url"),
    [
        ("openai/house", None, True, "server-key", True),
        ("openai/other", "own", True, "own", False),
        ("openai/other", None, False, "server-key", True),
        ("anthropic/other", None, False, None, False),
        ("ollama/llama3.2", "own", False, None, False),
    ],
)
def test_the_servers_key_goes_only_where_it_was_meant_to(model, key, guest, used_key, uses_url):
    chosen = with_model(SERVER, model, typed_key(key), guest=guest)
    assert (chosen.model_key, bool(chosen.model_url)) == (used_key and SecretStr(used_key), uses_url)
    assert bool(chosen.vision_model) == uses_url


@pytest.mark.parametrize(
    ("model", "key", "reason"),
    [
        ("openai/other", " ", "your own key"),
        ("openai/other", "os.environ/OPENAI_API_KEY", "no key has"),
        ("bedrock/other", "own", "does not offer"),
        ("gpt-5.4-mini", "own", "does not offer"),
        ("ollama/absent", None, "not installed"),
        ("openai/http://127.0.0.1:9", "own", "not a model's name"),
    ],
)
def test_a_guest_cannot_spend_the_servers_keys(model, key, reason):
    with pytest.raises(BadInput, match=reason):
        with_model(SERVER, model, typed_key(key), guest=True)
