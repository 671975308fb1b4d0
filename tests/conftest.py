import os
import socket

import pytest
from hypothesis import settings as hypothesis_settings

from litdeck.config import Settings
from litdeck.services.workers import Workers
from litdeck.tests.reviewing import Bench

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def closed_port():
    """A loopback port that is ours and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(closed_port, tmp_path_factory):
    """No test sees the developer's settings or keys, or reaches a real service. Only the embedding model is shared."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (name.startswith("LITDECK_") and name != "LITDECK_MODEL_DIR") or name.endswith("_API_KEY"):
                patch.delenv(name)
        patch.setenv("LITDECK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        for service in ("OPENALEX", "ARXIV", "EUROPEPMC", "TAVILY"):
            patch.setenv(f"LITDECK_{service}_URL", f"http://127.0.0.1:{closed_port}")
        patch.setenv("OLLAMA_HOST", f"127.0.0.1:{closed_port}")
        yield


@pytest.fixture(scope="session")
def warm_workers():
    with Workers(2) as pool:
        yield pool


@pytest.fixture
def bench(tmp_path, warm_workers, monkeypatch):
    """Runs reviews in this process. It hides LibreOffice, which the command-line tests use, to save its start-up."""
    monkeypatch.setattr("litdeck.agents.renderer.find_office", lambda: None)
    return Bench(Settings(out=tmp_path / "runs", cache_dir=tmp_path / "cache"), warm_workers, tmp_path)
