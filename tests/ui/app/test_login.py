from pathlib import Path
from types import SimpleNamespace

import pytest

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.services.stages.starting import Request
from litdeck.tests.reviewing import sample
from litdeck.tests.standins.oidc import CLIENT, SECRET, OidcStandIn
from litdeck.tests.ui.app.hosting import click, folder_with_files, hosted, upload, visitor
from litdeck.ui.app.accounts import check_access
from litdeck.ui.app.login import GUESS_SECONDS, GUESSES_FOR_A_NAME, GUESSES_IN_ALL, Guesses
from litdeck.ui.app.studio import Choices

PASSWORDS = {"alice": "first pass:word", "bob": "second-pässword", "dave": "third-password"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with OidcStandIn() as provider:
        settings = Settings(
            out=tmp_path_factory.mktemp("runs"),
            ui_passwords=", ".join(f"{name}:{password}" for name, password in PASSWORDS.items()),
            oidc_issuer=provider.url,
            oidc_client_id=CLIENT,
            oidc_client_secret=SECRET,
            oidc_emails="Carol@example.org, kim@example.org",
        )
        with hosted(settings) as (studio, url):
            yield SimpleNamespace(studio=studio, url=url, provider=provider)


@pytest.fixture
def client(site):
    site.provider.reset()
    with visitor(site.url) as fresh:
        yield fresh


@pytest.fixture
def bob(site):
    with visitor(site.url) as fresh:
        log_in(fresh, "bob")
        yield fresh


def log_in(client, name, password=None, **query):
    return client.post("/login", params=query, data={"name": name, "password": password or PASSWORDS[name.lower()]})


def test_nothing_is_served_before_a_login(client):
    assert client.get("/?run=a").headers["location"] == "/login?run=a"
    assert 'type="password"' in client.get("/login").text
    for route in ("/config", "/runs/a/zip", "/gradio_api/info", "/gradio_api/queue/data?session_hash=a"):
        assert client.get(route).status_code == 401
    assert client.post("/gradio_api/upload", files={"files": ("a", b"a")}).status_code == click(client) == 401


def test_a_password_opens_the_run_that_was_asked_for_until_logging_out(client):
    reply = log_in(client, "Alice", run="a")
    assert reply.headers["location"] == "/?run=a"
    assert "HttpOnly" in reply.headers["set-cookie"]
    assert click(client) == "alice"
    cookies = dict(client.cookies)
    client.get("/logout")
    client.cookies = cookies
    assert click(client) == 401


def test_wrong_passwords_are_limited_and_lock_out_nobody_else(client):
    assert "&lt;b&gt;" in log_in(client, "<b>", "wrong").text
    assert {log_in(client, "dave", "wrong").status_code for _ in range(GUESSES_FOR_A_NAME)} == {401}
    assert log_in(client, "dave").status_code == 429
    assert click(client) == 401
    assert log_in(client, "bob").status_code == 303


def test_guesses_spread_over_names_or_addresses_count_and_expire():
    guesses = Guesses()
    for number in range(GUESSES_IN_ALL):
        guesses.count(f"name {number}", "here", 0)
        guesses.count("alice", f"place {number}", 0)
    assert guesses.are_spent("bob", "here", 1)
    assert guesses.are_spent("alice", "there", 1)
    assert not guesses.are_spent("bob", "there", 1)
    assert not guesses.are_spent("alice", "here", GUESS_SECONDS)


def test_a_run_is_only_its_owners(site, client, bob):
    alices, bobs = site.studio.desk_of("alice"), site.studio.desk_of("bob")
    path = folder_with_files(alices.settings.out).path
    log_in(client, "alice")
    for url in (alices.url(path.name, "report.md"), alices.zip_url(path.name)):
        assert (client.get(url).status_code, bob.get(url).status_code) == (200, 404)
    assert [listing.run for listing in alices.runs()] == [path]
    assert bobs.runs() == []
    for name in (path.name, str(path), f"../{path.parent.name}/{path.name}", "", ".."):
        with pytest.raises(BadInput, match="no such review"):
            bobs.status(name)
    with pytest.raises(BadInput, match="not logged in"):
        site.studio.desk(None)


def test_an_upload_and_a_tab_are_only_their_owners(client, bob):
    log_in(client, "alice")
    path = upload(client)
    assert (click(client, path, tab="hers"), click(bob, path)) == ("alice paper.pdf", 403)
    as_text = {"data": [{"uploads": [path]}], "fn_index": 0, "session_hash": "his"}
    assert bob.post("/gradio_api/queue/join", json=as_text).status_code == 403
    assert click(bob, tab="hers") == bob.get("/gradio_api/queue/data?session_hash=hers").status_code == 403


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [
        ({"papers": [sample("drought")]}, {}),
        ({"records": [Path("export.ris")]}, {}),
        ({"template": Path("house.pptx")}, {}),
        ({}, {"citation_style": "styles/house"}),
        ({}, {"citation_style": "house.csl"}),
    ],
)
def test_no_path_on_the_server_can_be_named(site, asked, chosen):
    with pytest.raises(BadInput, match="Only files that you have uploaded"):
        site.studio.desk_of("bob").start(Request(question="Do trees cool streets?", **asked), Choices(**chosen), "")


@pytest.mark.parametrize("email_in_token", [True, False])
def test_an_allowed_verified_address_logs_in_through_the_provider(site, client, email_in_token):
    site.provider.email_in_token = email_in_token
    assert str(client.get("/login/oidc?run=a", follow_redirects=True).url) == f"{site.url}/?run=a"
    assert click(client) == "carol@example.org"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"email": "erin@example.org"}, "may not use"),
        ({"email": "\N{KELVIN SIGN}im@example.org"}, "may not use"),
        ({"email_verified": False}, "not verified"),
        ({"email_verified": "false"}, "not verified"),
        ({"aud": "another-client"}, "did not pass"),
        ({"iss": "https://other.example"}, "did not pass"),
        ({"nonce": "another"}, "did not pass"),
        ({"exp": 1000}, "did not pass"),
    ],
)
def test_a_token_that_falls_short_is_refused(site, client, changes, reason):
    site.provider.changes = changes
    assert reason in client.get("/login/oidc", follow_redirects=True).text
    assert click(client) == 401


def test_a_wrong_signature_a_denial_and_another_browsers_login_are_refused(site, client):
    with visitor(site.url) as other:
        callback = other.get(other.get("/login/oidc").headers["location"]).headers["location"]
    client.get("/login/oidc")
    assert "began elsewhere" in client.get(callback).text
    site.provider.signer = site.provider.other_key
    assert "did not pass" in client.get("/login/oidc", follow_redirects=True).text
    site.provider.denies = True
    assert "cancelled" in client.get("/login/oidc", follow_redirects=True).text
    assert click(client) == 401


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"ui_passwords": "alice:tiny"}, "at least 10"),
        ({"ui_passwords": " , "}, "name nobody"),
        ({"oidc_issuer": "https://id.example", "oidc_client_id": "a", "oidc_client_secret": "b"}, "OIDC_EMAILS"),
        ({"ui_passwords": "alice:long-enough", "ui_url": "https://a.example/litdeck"}, "no path"),
    ],
)
def test_a_login_that_is_half_set_up_is_refused(given, reason):
    with pytest.raises(BadInput, match=reason) as refusal:
        check_access(Settings(**given), "127.0.0.1")
    assert "tiny" not in str(refusal.value)


def test_behind_a_proxy_the_page_and_the_cookie_belong_to_the_public_address(tmp_path):
    public = "https://litdeck.example"
    settings = Settings(out=tmp_path, ui_url=public, ui_passwords=f"alice:{PASSWORDS['alice']}")
    with hosted(settings) as (_, url), visitor(url) as proxy:
        proxy.headers.update({"Host": "litdeck.example", "Origin": public, "X-Forwarded-Host": "other.example"})
        cookie = log_in(proxy, "alice").headers["set-cookie"]
        assert "Secure" in cookie
        assert proxy.get("/config", headers={"Cookie": cookie.partition(";")[0]}).json()["root"] == public
        assert proxy.get("/login", headers={"Host": "other.example"}).status_code == 421


def test_a_login_permits_any_address():
    assert check_access(Settings(ui_passwords="alice:long-enough"), "0.0.0.0") is None
