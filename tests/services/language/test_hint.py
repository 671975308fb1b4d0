import os

import pytest

from litdeck.config import Settings
from litdeck.services.language.hint import model_hint
from litdeck.services.language.ollama import local_address
from litdeck.tests.standins.model_server import ModelServer


@pytest.fixture
def ollama(monkeypatch):
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.startswith("LITDECK_"):
            monkeypatch.delenv(name)
    with ModelServer(models=[]) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url.removeprefix("http://"))
        yield server


def test_an_installed_chat_model_is_named_and_not_used(ollama):
    ollama.models = ["nomic-embed-text:latest", "bad\nname", "qwen3:4b"]
    assert model_hint(Settings()).endswith("Ollama is running, so add --model ollama/qwen3:4b.")
    assert ollama.paths == ["/api/tags"]


def test_a_key_is_named_by_its_variable(ollama, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "plum-7731")
    hint = model_hint(Settings())
    assert "ANTHROPIC_API_KEY is set" in hint
    assert "plum" not in hint
    assert "Ollama is running" not in hint


def test_with_nothing_found_it_still_says_how(ollama, monkeypatch):
    with ModelServer() as gone:
        monkeypatch.setenv("OLLAMA_HOST", gone.url)
    assert "--model NAME" in model_hint(Settings())


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("0.0.0.0:4000", ("127.0.0.1", 4000)),
        ("http://localhost:4000/", ("127.0.0.1", 4000)),
        ("[::1]", ("::1", 11434)),
        ("gpu.example:4000", ("127.0.0.1", 11434)),
        ("what:ever", ("127.0.0.1", 11434)),
    ],
)
def test_the_probe_stays_on_this_machine(monkeypatch, host, address):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert local_address() == address
