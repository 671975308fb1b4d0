import asyncio
import os
import subprocess
import sys

import pytest
from pydantic import BaseModel

from litdeck.config import Settings
from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.language import gateway
from litdeck.services.language.gateway import ModelGateway
from litdeck.services.language.models import ModelFailed, Prompt
from litdeck.tests.standins.model_server import Answer, ModelServer, cut_off, empty, failure, fenced, stall


class Count(BaseModel):
    birds: int


class Note(BaseModel):
    text: str


PROMPT = Prompt(task="count", instructions="Count the birds.", material=Note(text='Two "wrens".'), max_tokens=100)
GOOD = {"birds": 2}
KEY = "plum-7731-orchard"
both_protocols = pytest.mark.parametrize("model", ["openai/small", "ollama/small"])


@pytest.fixture(autouse=True)
def _no_waits_or_keys(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_WAIT", 0)
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_API_BASE")) or name.startswith("LITDECK_"):
            monkeypatch.delenv(name)


def connect(server, model="openai/small", **settings):
    calls = []
    return ModelGateway(Settings(**{"model_url": server.url, **settings}), model, calls.append), calls


@both_protocols
async def test_a_fenced_reply_is_typed_and_recorded(model):
    with ModelServer([fenced(GOOD)]) as server:
        language, calls = connect(server, model)
        assert await language.ask(PROMPT, Count) == Count(birds=2)
    (request,), (call,) = server.requests, calls
    assert (request.schema, request.material) == ("Count", {"text": 'Two "wrens".'})
    assert "wrens" not in request.instructions
    assert (call.task, call.model, call.prompt_tokens, call.completion_tokens) == ("count", model, 120, 30)
    assert call.error is None
    assert call.cost_usd == (0 if "ollama" in model else None)


async def test_a_known_model_has_a_cost():
    with ModelServer([GOOD]) as server:
        language, calls = connect(server, "openai/gpt-4o-mini", model_url=server.url + "/v1/")
        await language.ask(PROMPT, Count)
    assert calls[0].cost_usd > 0


@both_protocols
@pytest.mark.parametrize(
    ("bad", "reason"),
    [(empty(), "empty"), (cut_off(GOOD), "cut off"), ({"birds": "some"}, "birds: "), ("Two.", "not valid JSON")],
)
async def test_a_bad_reply_is_retried_with_its_reason(model, bad, reason):
    with ModelServer([bad, GOOD]) as server:
        language, calls = connect(server, model)
        assert (await language.ask(PROMPT, Count)).birds == 2
    assert reason in calls[0].error
    assert reason in server.requests[1].messages[-1]["content"]
    assert [request.max_tokens for request in server.requests] == [100, 200 if reason == "cut off" else 100]


async def test_an_invented_reply_is_refused_three_times_at_most():
    def check(reply):
        raise ValueError(f"the text has no {reply.birds} birds")

    with ModelServer([{"birds": 9}]) as server:
        language, calls = connect(server)
        with pytest.raises(ModelFailed, match="no 9 birds"):
            await language.ask(PROMPT, Count, check)
    assert [call.attempt for call in calls] == [1, 2, 3]
    assert len(server.requests) == 3


@both_protocols
async def test_retry_after_is_followed_up_to_a_cap(model, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(gateway.asyncio, "sleep", sleep)
    with ModelServer([failure(429, retry_after=7), failure(503, retry_after=86400), GOOD]) as server:
        await connect(server, model)[0].ask(PROMPT, Count)
    assert waits == [7, gateway.LONGEST_WAIT]


@both_protocols
@pytest.mark.parametrize(("trouble", "message"), [(stall(), "no reply"), (Answer(raw=b"<html>"), "like a model")])
async def test_stalls_and_web_pages_fail_in_one_line(model, trouble, message):
    with ModelServer([trouble]) as server, pytest.raises(ModelFailed, match=message):
        await connect(server, model, model_timeout=0.2 if trouble.delay else 60)[0].ask(PROMPT, Count)


async def test_a_provider_without_schemas_is_asked_plainly_from_then_on():
    with ModelServer([GOOD], json_schema=False) as server:
        language, _ = connect(server)
        await language.verify()
        await language.ask(PROMPT, Count)
    assert (len(server.pings), len(server.requests)) == (2, 1)


async def test_ollama_is_told_its_context_and_never_sent_more():
    with ModelServer([GOOD]) as server:
        language, _ = connect(server, "ollama/small", model_context=4096)
        await language.ask(PROMPT, Count)
        with pytest.raises(ModelFailed, match="LITDECK_MODEL_CONTEXT"):
            await language.ask(PROMPT.model_copy(update={"material": Note(text="wren " * 4000)}), Count)
    assert [request.body["options"]["num_ctx"] for request in server.requests] == [4096]


async def test_concurrency_is_capped():
    with ModelServer([stall(0.2, GOOD)]) as server:
        language, _ = connect(server, model_concurrency=2)
        await asyncio.gather(*(language.ask(PROMPT, Count) for _ in range(5)))
    assert server.most_at_once == 2


@both_protocols
async def test_a_local_server_is_asked_one_thing_at_a_time_unless_set_otherwise(model):
    with ModelServer([stall(0.1, GOOD)]) as server:
        language, _ = connect(server, model)
        await asyncio.gather(*(language.ask(PROMPT, Count) for _ in range(3)))
    assert server.most_at_once == 1


async def test_a_failing_server_is_left_alone_for_a_while(monkeypatch):
    with ModelServer([failure(500)] * 5 + [GOOD]) as server:
        language, _ = connect(server)
        for _ in range(6):
            with pytest.raises(ModelFailed):
                await language.ask(PROMPT, Count)
        assert len(server.requests) == 5
        monkeypatch.setattr(language, "_paused_until", 0)
        assert (await language.ask(PROMPT, Count)).birds == 2


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        ("nonsense", {}, "Unknown model"),
        ("nobody/small", {}, "Unknown model"),
        ("openai/", {}, "Unknown model"),
        ("openai/large", {"model_key": KEY}, "Unknown model"),
        ("ollama/large", {"model_key": KEY}, "ollama pull large"),
        ("openai/small", {}, "needs a key"),
        ("openai/small", {"model_key": "wrong-" + KEY}, "refused the key"),
        ("openai/small", {"model_key": KEY + "\né"}, "Copy the key again"),
    ],
)
async def test_verify_names_the_bad_input(model, settings, message):
    with ModelServer(key=KEY, models=["small"]) as server:
        language, calls = connect(server, model, **settings)
        with pytest.raises(BadInput, match=message) as raised:
            await language.verify()
    assert "\n" not in str(raised.value)
    assert KEY not in f"{raised.value}{calls}"


async def test_a_missing_key_is_named_before_any_request(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/v1")
        with pytest.raises(BadInput, match="OPENAI_API_KEY"):
            await connect(server, model_url=None)[0].verify()
    assert server.paths == []


async def test_the_providers_variable_is_the_key_and_is_never_echoed(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer([failure(500, f"No luck with {KEY}")], key=KEY) as server:
        language, calls = connect(server)
        await language.verify()
        with pytest.raises(ModelFailed, match="No luck") as raised:
            await language.ask(PROMPT, Count)
    assert KEY not in f"{raised.value}{calls}"


@both_protocols
async def test_a_server_that_is_gone_is_not_bad_input(model):
    with ModelServer() as server:
        language, _ = connect(server, model)
    with pytest.raises(LitdeckError, match="Cannot reach") as raised:
        await language.verify()
    assert raised.value.exit_code == 1


QUIET_RUN = """
import asyncio, os, sys
from litdeck.config import Settings
from litdeck.services.language.gateway import ModelGateway
from litdeck.services.language.hint import model_hint

def only_the_model(event, arguments):
    if event == "socket.getaddrinfo" and f"http://{arguments[0]}:{arguments[1]}" != sys.argv[1]:
        os._exit(9)

sys.addaudithook(only_the_model)
model_hint(Settings())
assert "litellm" not in sys.modules
asyncio.run(ModelGateway(Settings(), "ollama/llama3", lambda call: None).verify())
asyncio.run(ModelGateway(Settings(model_url=sys.argv[1]), "openai/gpt-4o", lambda call: None).verify())
assert "STRAY" not in os.environ
"""


def test_a_fresh_process_prints_nothing_and_calls_only_the_model(tmp_path):
    (tmp_path / ".env").write_text("STRAY=1")
    with ModelServer() as server:
        environment = {**os.environ, "OLLAMA_HOST": server.url}
        command = [sys.executable, "-c", QUIET_RUN, server.url]
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert server.paths == ["/api/tags", "/api/chat", "/v1/chat/completions"]
