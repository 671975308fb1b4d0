import asyncio
import gzip

import pytest

from litdeck.config import Settings
from litdeck.services.acquisition import download
from litdeck.services.acquisition.download import Downloader, DownloadFailed
from litdeck.services.sources import http
from litdeck.tests.standins.openalex import WEB_PAGE, OpenAlexStandIn

PDF = b"%PDF-1.7\n" + b"content " * 30_000 + b"\n%%EOF\n"


@pytest.fixture
def server():
    with OpenAlexStandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def make(server, tmp_path):
    async with http.open_session() as session:
        defaults = {"openalex_url": server.url, "cache_dir": tmp_path / "cache", "max_file_mb": 1}
        yield lambda **settings: Downloader(session, Settings(**defaults | settings))


@pytest.fixture
def target(tmp_path):
    return tmp_path / "papers" / "a.pdf"


async def test_a_pdf_is_known_by_its_bytes_and_found_through_redirects(server, make, target):
    with OpenAlexStandIn() as other_port:
        server.redirect("b", other_port.publish("a b", PDF, headers={"Content-Type": "text/html"}))
        await make().fetch_pdf(server.redirect("a", "b"), target)
    assert target.read_bytes() == PDF


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (lambda s: s.paywall("a"), "a web page, not a PDF"),
        (lambda s: s.publish("a", WEB_PAGE + PDF), "a web page, not a PDF"),
        (lambda s: s.forbidden("a"), "HTTP 403"),
        (lambda s: s.url + "/missing", "no longer there"),
        (lambda s: s.publish("a", b""), "empty"),
        (lambda s: s.publish("a", b"PK zip"), "not a PDF"),
        (lambda s: s.publish("a", PDF[:5000]), "cut off"),
        (lambda s: s.publish("a", PDF[:5000], headers={"Content-Length": 9000}), "connection broke"),
        (lambda s: s.publish("a", PDF * 5), "over 1 MB"),
        (lambda s: s.publish("a", PDF * 5, sized=False), "over 1 MB"),
        (lambda s: s.publish("a", gzip.compress(PDF * 5), headers={"Content-Encoding": "gzip"}), "over 1 MB"),
        (lambda s: s.redirect("a", "a"), "without end"),
        (lambda s: s.redirect("a", f"ftp://127.0.0.1:{s.port}/a"), "not a valid http"),
        (lambda s: "file:///a.pdf", "not a valid http"),
        (lambda s: "http://[", "not a valid http"),
    ],
)
async def test_a_bad_download_gives_its_reason_and_leaves_nothing(server, make, target, tmp_path, link, reason):
    with pytest.raises(DownloadFailed, match=reason):
        await make().fetch_pdf(link(server), target)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


async def test_a_stalled_download_ends(server, make, target):
    with pytest.raises(DownloadFailed, match="too long"):
        await make(download_timeout=0.2).fetch_pdf(server.publish("a", PDF, delay=None), target)


async def test_waiting_for_a_turn_does_not_use_up_the_deadline(server, make, target, monkeypatch):
    monkeypatch.setattr(download, "wait_turn", lambda *_: asyncio.sleep(1.6))
    await make(download_timeout=1.5).fetch_pdf(server.publish("a", PDF), target)
    assert target.exists()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1"])
async def test_a_private_link_is_refused_before_any_request(server, make, target, host):
    elsewhere = dict.fromkeys(("openalex_url", "arxiv_url", "europepmc_url"), "https://service.example")
    with pytest.raises(DownloadFailed, match="private address"):
        await make(**elsewhere).fetch_pdf(server.publish("a", PDF).replace("127.0.0.1", host), target)
    assert not server.requests


@pytest.mark.parametrize("proxied", [False, True])
async def test_a_redirect_to_another_private_host_is_refused(server, make, target, monkeypatch, proxied):
    if proxied:
        monkeypatch.setenv("http_proxy", server.url)
        monkeypatch.setenv("no_proxy", "other.example")
        monkeypatch.setattr(http, "is_loopback", lambda host: False)
    link = server.redirect("a", server.publish("b", PDF).replace("127.0.0.1", "localhost"))
    with pytest.raises(DownloadFailed, match="private address"):
        await make().fetch_pdf(link, target)
    assert [request.path for request in server.requests] == ["/files/a"]


async def test_the_cache_serves_until_it_is_damaged_or_told_to_forget(server, make, target, tmp_path):
    link = server.publish("a", PDF)

    async def requests_after_fetch():
        target.unlink(missing_ok=True)
        await make().fetch_pdf(link, target)
        assert target.read_bytes() == PDF
        return len(server.requests)

    assert [await requests_after_fetch(), await requests_after_fetch()] == [1, 1]
    next((tmp_path / "cache").rglob("*.pdf")).write_bytes(PDF.replace(b"content", b"damaged", 1))
    assert [await requests_after_fetch(), await requests_after_fetch()] == [2, 2]
    make().forget(link)
    assert await requests_after_fetch() == 3


async def test_an_unusable_cache_does_not_stop_a_download(server, make, target, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    await make().fetch_pdf(server.publish("a", PDF), target)
    assert target.read_bytes() == PDF


async def test_a_key_does_not_follow_a_redirect_elsewhere(server, make, target):
    with OpenAlexStandIn() as elsewhere:
        await make().fetch_pdf(server.redirect("a", elsewhere.publish("b", PDF)), target, key="k")
    sent = [request.headers.get("Authorization") for request in (*server.requests, *elsewhere.requests)]
    assert sent == ["Bearer k", None]
