import pytest
from yarl import URL

from litdeck.services.sources import http
from litdeck.services.sources.addresses import is_private_number, is_public
from litdeck.tests.standins.openalex import OpenAlexStandIn


def test_each_site_has_its_own_pace_and_arxiv_a_slower_one():
    pacer = http.Pacer()
    hosts = ["a.example", "b.example", "a.example", "arxiv.org", "export.arxiv.org", "notarxiv.org", "arxiv.org"]
    assert [pacer.reserve(URL(f"https://{host}/"), 1, now=50) for host in hosts] == [0, 0, 1, 0, 3, 0, 6]
    assert pacer.reserve(URL("https://arxiv.org/"), 1, now=60) == 0


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1", "fd00::1"],
)
def test_addresses_off_the_internet_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("form", ["{}", "::ffff:{}", "64:ff9b::{}"])
def test_an_address_inside_another_is_judged_as_itself(form):
    assert is_public(form.format("93.184.216.34"))
    assert not is_public(form.format("192.168.0.1"))


def test_numbers_are_known_in_every_spelling():
    assert all(map(is_private_number, ["127.1", "2130706433", "0x7f.0.0.1", "127.0.0.1.", "::1"]))
    assert not any(map(is_private_number, ["a.example", "93.184.216.34"]))


async def test_proxy_variables_are_honoured(monkeypatch):
    with OpenAlexStandIn() as site, OpenAlexStandIn() as proxy:
        url = site.publish("a", b"direct")
        proxy.publish("a", b"proxied")
        monkeypatch.setenv("http_proxy", f"http://me:word@127.0.0.1:{proxy.port}")
        monkeypatch.setenv("no_proxy", "other.example")

        async def fetched():
            async with http.open_session() as session, session.get(url) as response:
                return await response.read()

        assert await fetched() == b"direct"
        monkeypatch.setattr(http, "is_loopback", lambda host: False)
        assert await fetched() == b"proxied"
        assert proxy.requests[0].headers["Proxy-Authorization"].startswith("Basic ")
        assert proxy.requests[0].headers["User-Agent"].startswith("litdeck")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert await fetched() == b"direct"
