import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.services.questions.models import Limits, Query
from litdeck.services.sources import openalex, transport
from litdeck.services.sources.http import open_session
from litdeck.services.sources.openalex import OpenAlex, SourceFailed
from litdeck.services.sources.openalex_query import search_text
from litdeck.services.sources.syntax import operator_count
from litdeck.tests.shared_data import DATA, needs_shared
from litdeck.tests.standins.openalex import OpenAlexStandIn, Reply, work
from litdeck.tests.standins.openalex_search import compile_search

KEY = "key-for-this-test"
REPLIES = DATA / "openalex" / "replies"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(openalex, "NARROW_INTERVAL", 0)
    with OpenAlexStandIn([work(1, "Owls at night")], key=KEY) as stand_in:
        yield stand_in


async def search(url, groups=(["owl"],), key=None, wanted=50, **limits):
    async with open_session() as session:
        source = OpenAlex(session, Settings(openalex_key=key).model_copy(update={"openalex_url": url}))
        return await source.search(Query(groups=list(groups), round=2), Limits(**limits), wanted)


def ids(result):
    return sorted(paper.id for paper in result.papers)


async def test_every_group_must_match_through_one_of_its_terms(server):
    server.works = [
        work(1, "Barn owls", "They hunted voles."),
        work(2, "Hunting kestrels"),
        work(3, "Owls hunt in a barn"),
        work(4, "Barn owl nests"),
        work(5, "Kestrel hunts", type="dataset"),
        work(6, "Kestrel hunts", pulled=True),
    ]
    result = await search(server.url, [["barn owl", "kestrel"], ["hunt"]])
    assert ids(result) == ["W1", "W2"]
    assert [result.search.query] == server.searches == ['("barn owl" OR kestrel) AND hunt']
    assert result.search.filters == server.requests[0].params["filter"]
    assert (result.search.hits, result.search.retrieved, result.search.round) == (2, 2, 2)


async def test_limits_include_their_bounds(server):
    cases = [(2019, 5), (2020, 5), (2021, 5), (2022, 5), (2021, 4)]
    server.works = [work(n, "Owls", year=year, cited_by=cited) for n, (year, cited) in enumerate(cases)]
    assert ids(await search(server.url, from_year=2020, to_year=2021, min_citations=5)) == ["W1", "W2"]


async def test_user_text_stays_text(server):
    server.works = [work(1, "Owls not hawks"), work(2, "Owls"), work(3, "C++ at 50% for #owls")]
    assert ids(await search(server.url, [['owls" NOT (!hawks*?|']])) == ["W1"]
    await search(server.url, [["C++ 50% #é&page=9"]])
    assert server.searches[-1] == '"C++ 50% #é page 9"'


@given(st.lists(st.lists(st.text() | st.sampled_from(["AND", 'a" OR "b', "!x", "N\0OT", "(", "x*"]), max_size=3)))
def test_any_terms_make_a_valid_search(groups):
    if text := search_text(Query(groups=groups)):
        compile_search(text)
        assert operator_count(text) < sum(map(len, groups))


@pytest.mark.parametrize("groups", [[["?!"]], [["owl " * 400]]])
async def test_an_empty_or_overlong_query_is_not_sent(server, groups):
    with pytest.raises(SourceFailed, match="question"):
        await search(server.url, groups)
    assert not server.requests


@pytest.mark.parametrize(("wanted", "found", "pages"), [(30, 30, 1), (150, 150, 2), (900, 230, 3)])
async def test_paging_stops_when_there_is_enough_or_no_more(server, wanted, found, pages):
    server.works = [work(n, "Owls") for n in range(230)]
    result = await search(server.url, wanted=wanted)
    assert (len(set(ids(result))), result.search.hits, len(server.requests)) == (found, 230, pages)


async def test_a_failed_later_page_keeps_the_first_and_says_so(server):
    server.works = [work(n, "Owls") for n in range(130)]
    server.script(None)
    server.fail("daily_budget")
    result = await search(server.url, wanted=130)
    assert len(result.papers) == 100
    assert "budget" in result.search.error


@pytest.mark.parametrize("fault", ["requests_per_second", "broad_boolean_query", "first_dollar", "429", "503", "html"])
async def test_passing_faults_are_retried(server, fault):
    server.fail(fault, times=2)
    assert ids(await search(server.url)) == ["W1"]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("fault", "retry_after", "requests", "advice"),
    [
        ("daily_budget", 0, 1, "LITDECK_OPENALEX_KEY"),
        ("first_dollar", 300, 1, "in 5 minutes"),
        ("503", 0, transport.ATTEMPTS, "HTTP 503"),
        ("504", 0, 1, "narrower"),
        ("html", 0, transport.ATTEMPTS, "login"),
    ],
)
async def test_lasting_faults_name_the_way_out(server, fault, retry_after, requests, advice):
    server.fail(fault, times=9, retry_after=retry_after)
    with pytest.raises(SourceFailed, match=advice) as failure:
        await search(server.url)
    assert len(server.requests) == requests
    assert failure.value.search.error == str(failure.value)
    assert not failure.value.unreachable


async def test_a_silent_host_is_asked_once(server, monkeypatch):
    monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.5)
    server.fail("stall", times=9)
    with pytest.raises(SourceFailed, match=r"does not answer.*network") as failure:
        await search(server.url)
    assert failure.value.unreachable
    assert len(server.requests) <= 1


async def test_a_refused_connection_is_unreachable(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(SourceFailed, match="connection failed") as failure:
            await search(f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert failure.value.unreachable


async def test_a_failed_look_up_is_unreachable(server, monkeypatch):
    def no_names(*_):
        raise socket.gaierror(socket.EAI_AGAIN, "no name server")

    monkeypatch.setattr(socket, "getaddrinfo", no_names)
    with pytest.raises(SourceFailed, match="name was not found") as failure:
        await search(f"http://localhost:{server.port}")
    assert failure.value.unreachable


async def test_an_oversized_reply_is_refused(server, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 100)
    with pytest.raises(SourceFailed, match="reply is over"):
        await search(server.url)


async def test_the_key_is_sent_in_a_header_and_never_repeated(server):
    server.script(Reply(json.dumps({"message": f"bad request by {KEY}"}).encode(), 400))
    with pytest.raises(SourceFailed, match="bad request by") as failure:
        await search(server.url, key=KEY)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in f"{failure.value} {failure.value.search} {server.requests[0].params}"


@pytest.mark.parametrize("key", ["wrong", "two\nlines", KEY])
async def test_a_refused_key_is_bad_input(server, key):
    server.fail("key_not_activated")
    with pytest.raises(BadInput, match="LITDECK_OPENALEX_KEY"):
        await search(server.url, key=key)


@pytest.mark.parametrize("url", ["localhost", "http://[", "file:///works"])
async def test_a_malformed_address_is_bad_input(url):
    with pytest.raises(BadInput, match="LITDECK_OPENALEX_URL"):
        await search(url)


async def test_odd_records_are_skipped(server):
    records = [None, [], work(1, None), work(2, "Kept"), work(3, "Odd") | {"id": "https://openalex.org/../x"}]
    server.script(Reply(json.dumps({"meta": None, "results": records}).encode()))
    assert ids(await search(server.url)) == ["W2"]


@needs_shared
@pytest.mark.parametrize("name", ["search_page_200", "search_title_2", "cites_5", "cursor_last_page_empty"])
async def test_recorded_pages_are_read_whole(server, name):
    content = (REPLIES / f"{name}.json").read_bytes()
    server.script(Reply(content), Reply(b'{"results": []}'))
    result = await search(server.url, wanted=200)
    records = [record for record in json.loads(content)["results"] if record["title"]]
    assert [f"https://openalex.org/{paper.id}" for paper in result.papers] == [record["id"] for record in records]
    for paper, record in zip(result.papers, records, strict=True):
        assert bool(paper.abstract) == bool(record["abstract_inverted_index"])
        assert (paper.year, len(paper.authors)) == (record["publication_year"], len(record["authorships"]))
        assert paper.pdf_urls or not any(place["pdf_url"] for place in record["locations"])


@needs_shared
@pytest.mark.parametrize(
    ("name", "status", "error"),
    [
        ("error_400_filter.json", 400, SourceFailed),
        ("error_403_filter.json", 403, SourceFailed),
        ("error_404.html", 404, SourceFailed),
        ("error_401_key.json", 401, BadInput),
    ],
)
async def test_recorded_errors_become_one_short_line(server, name, status, error):
    server.script(Reply((REPLIES / name).read_bytes(), status))
    with pytest.raises(error, match=r"\A.{20,250}\Z"):
        await search(server.url, key=KEY)
