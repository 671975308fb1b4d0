"""The real `litdeck ui` on a free port, and a page of Chromium that may ask no other origin."""

import os
import shutil
import signal
import socket
import subprocess
import time
from urllib.parse import urlsplit

import pytest

from litdeck.tests.ui.commands import LITDECK

PATIENCE_MS = 120_000  # for a busy machine; nothing here is timed


class App:
    """`url` is where it listens, and `out` holds its run folders. It can be stopped and started again."""

    def __init__(self, home, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.home, self.out, self.log = home, home / "knowledge_bases", home / "app.log"
        self.url = f"http://127.0.0.1:{self.port}"
        self._environment = environment

    def start(self):
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                [LITDECK, "ui", "--port", str(self.port)],
                cwd=self.home,
                env=os.environ | self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.stop()
        pytest.fail(f"litdeck ui did not start:\n{self.log.read_text()}")

    def stop(self):
        self._process.terminate()
        try:
            self._process.wait(15)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def runs(self):
        return {manifest.parent.name for manifest in self.out.glob("*/run.json")}


@pytest.fixture(scope="module")
def browser():
    """One for each module, because Playwright holds the thread's event loop while it is open."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def app(browser, tmp_path_factory):
    started = App(tmp_path_factory.mktemp("app")).start()
    yield started
    started.stop()


@pytest.fixture
def page(browser, app):
    """A blank page: `page.goto("/")` opens the app, and `page.context.new_page()` is a second tab."""
    context = browser.new_context(base_url=app.url, viewport={"width": 1366, "height": 768})
    context.set_default_timeout(PATIENCE_MS)
    outside = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and parts.netloc != urlsplit(app.url).netloc

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(is_outside, refuse)
    yield context.new_page()
    context.close()
    assert not outside, "the page asked another origin"
