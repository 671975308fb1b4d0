import io
import os
import signal
import socket
import subprocess
import zipfile
from types import SimpleNamespace

import pytest

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.tests.ui.app.hosting import click, folder_with_files, hosted, upload, visitor
from litdeck.tests.ui.commands import LITDECK
from litdeck.ui.app import guard, serving, uploads


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    (home / "private.txt").write_text("private")
    folder = folder_with_files(home / "runs")
    (folder.path / "link.txt").symlink_to(home / "private.txt")
    (folder.path / "figures").mkdir()
    (folder.path / "figures" / "link").symlink_to(home)
    with hosted(Settings(out=home / "runs")) as (studio, url), visitor(url) as client:
        desk, name = studio.desk(None), folder.path.name
        yield SimpleNamespace(client=client, get=client.get, desk=desk, name=name, folder=folder, home=home, url=url)


def test_the_page_may_load_nothing_from_outside(site):
    page = site.get("/")
    policy = page.headers["content-security-policy"]
    assert page.status_code == 200
    assert "default-src 'self'" in policy
    assert "http" not in policy
    assert "*" not in policy
    assert site.get("/config").json()["analytics_enabled"] is False


def test_an_event_works_for_the_page_and_is_no_public_endpoint(site):
    assert click(site.client, upload(site.client)) == "None paper.pdf"
    assert site.get("/gradio_api/info").json()["named_endpoints"] == {}
    for route in ("/gradio_api/call/tell", "/gradio_api/api/tell", "/gradio_api/run/tell", "/gradio_api/vibe-code"):
        assert site.client.post(route, json={"data": [None]}).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "other.example"}, 421),
        ({"Host": "localhost.other.example"}, 421),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_names_and_sites_are_refused_but_a_link_opens_the_page(site, headers, status):
    assert site.get("/", headers=headers).status_code == status


def test_a_form_on_another_site_can_send_nothing(site):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert site.client.post("/gradio_api/upload", files={"files": ("a", b"a")}, headers=headers).status_code == 403


def test_outputs_download_one_by_one_and_as_a_zip(site):
    deck = site.get(site.desk.url(site.name, "final.pptx", download=True))
    assert deck.text == "<p>final.pptx</p>"
    assert deck.headers["content-disposition"].startswith("attachment")
    archive = zipfile.ZipFile(io.BytesIO(site.get(site.desk.zip_url(site.name)).content))
    made = ["decisions.json", "final.pptx", "report.html", "report.md", "run.json", "searches.json"]
    assert archive.namelist() == [f"{site.name}/{file}" for file in (*made, "papers/a.html", "papers/a.xml")]


@pytest.mark.parametrize(
    "path",
    [".env", "work/x.json", "link.txt", "figures/link/private.txt", "..%2F..%2Fprivate.txt", "papers/%2E%2E/.env",
     "papers", "a%00.md", "x" * 300 + ".md"],
)  # fmt: skip
def test_nothing_but_an_output_is_served(site, path):
    assert site.get(f"/runs/{site.name}/files/{path}").status_code == 404


def test_gradio_serves_and_accepts_no_file_of_the_server(site):
    for path in (site.folder.report, site.folder.path / ".env", upload(site.client)):
        assert site.get(f"/gradio_api/file={path}").status_code == 404
    assert site.get(f"/static/{'..%2F' * 20}{site.home}/private.txt").status_code in (403, 404)
    assert click(site.client, str(site.folder.report)) == click(site.client, f"{site.url}/config") == 403


def test_only_the_report_is_a_page_and_it_is_sandboxed(site):
    report = site.get(site.desk.url(site.name, "report.html")).headers
    assert report["content-type"].startswith("text/html")
    assert "sandbox allow-scripts" in report["content-security-policy"]
    assert "allow-same-origin" not in report["content-security-policy"]
    for paper in ("papers/a.html", "papers/a.xml"):
        headers = site.get(site.desk.url(site.name, paper)).headers
        assert (headers["content-type"], headers["x-content-type-options"]) == ("application/octet-stream", "nosniff")
        assert headers["content-disposition"].startswith("attachment")


def test_old_uploads_are_removed(tmp_path, monkeypatch):
    (old := tmp_path / "old.pdf").touch()
    kept = uploads.Uploads(tmp_path)
    kept.record("alice", [old])
    monkeypatch.setattr(uploads, "KEPT_SECONDS", 0)
    kept.record("bob", [])
    assert not old.exists()
    with pytest.raises(BadInput, match="drop it in again"):
        kept.require("alice", [old])


def test_an_upload_beyond_the_limit_is_refused(site, monkeypatch):
    assert site.get("/config").json()["max_file_size"] == 200 * 2**20
    monkeypatch.setattr(guard, "MAX_BATCH_MB", 0)
    reply = site.client.post("/gradio_api/upload", files={"files": ("a.pdf", b"a")})
    assert reply.status_code == 413
    assert "MB at once" in reply.text


@pytest.mark.parametrize(
    ("host", "url"), [("0.0.0.0", None), ("::", None), ("", None), ("127.0.0.1", "https://litdeck.example")]
)
def test_an_open_address_needs_a_login_before_anything_listens(host, url, monkeypatch):
    monkeypatch.setattr(serving, "listen", lambda *_: pytest.fail("it listened"))
    with pytest.raises(BadInput, match="needs a login"):
        serving.serve(Settings(ui_url=url), host, 0)


def test_a_port_in_use_is_named_or_passed_over(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BadInput, match=f"Port {port} is in use.*--port"):
            serving.listen("127.0.0.1", port)
        monkeypatch.setattr(serving, "FIRST_PORT", port)
        with serving.listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] > port


def test_the_command_ignores_gradio_variables_and_stops_at_ctrl_c(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    variables = {"GRADIO_SERVER_NAME": "127.0.0.2", "GRADIO_ROOT_PATH": "/other", "GRADIO_ANALYTICS_ENABLED": "True"}
    environment = os.environ | variables | {"TMPDIR": str(scratch)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([LITDECK, "ui", "--port", "0"], cwd=tmp_path, env=environment, **pipes) as process:
        try:
            url = process.stdout.readline().split()[3]
            with visitor(url) as client:
                config = client.get("/config").json()
            process.send_signal(signal.SIGINT)
            rest = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    assert url.startswith("http://127.0.0.1:")
    assert config["root"] == url
    assert not config["analytics_enabled"]
    assert {event["api_visibility"] for event in config["dependencies"]} == {"private"}
    assert (process.returncode, rest) == (0, "Stopped. Unfinished reviews can be resumed from the library.\n")
    assert not list(scratch.glob("litdeck-*"))
