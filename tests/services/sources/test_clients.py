"""What every source must do, and what each does in its own way."""

import asyncio
import json
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.services.questions.models import Limits, Query
from litdeck.services.sources import arxiv, europepmc, openalex, tavily, transport
from litdeck.services.sources.clients import DEFAULT_SOURCES, SOURCES, open_client
from litdeck.services.sources.failures import LookUpFailed, SourceFailed
from litdeck.services.sources.http import open_session
from litdeck.services.sources.syntax import boolean_text
from litdeck.tests.standins.arxiv import ArxivStandIn, feed
from litdeck.tests.standins.europepmc import EuropePmcStandIn
from litdeck.tests.standins.openalex import OpenAlexStandIn, Reply, json_reply, work
from litdeck.tests.standins.tavily import KEY, TavilyStandIn

OTHERS = ("arxiv", "europepmc", "web")
OWLS = [["owl"]]


@pytest.fixture
def world(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_BACKOFF", 0.001)
    for module, name in [(arxiv, "MIRROR_"), (europepmc, ""), (tavily, ""), (openalex, "NARROW_")]:
        monkeypatch.setattr(module, f"{name}INTERVAL", 0)
    works = [
        work(1, "Barn owls hunting", "They hunt at dusk.", year=2018, cited_by=5, pdf_urls=["https://example.org/1"]),
        work(2, "Owls in towns", "Noise matters.", year=2021, cited_by=90, pdf_urls=["https://example.org/2"]),
        work(3, "Owls & <ravens>", year=2024, cited_by=40),
        work(4, "Cats", "They sleep."),
    ]
    with ExitStack() as stack:
        kinds = (OpenAlexStandIn, ArxivStandIn, EuropePmcStandIn, TavilyStandIn)
        servers = {name: stack.enter_context(kind(works)) for name, kind in zip(SOURCES, kinds, strict=True)}
        urls = {f"{name.replace('web', 'tavily')}_url": server.url for name, server in servers.items()}
        yield SimpleNamespace(servers=servers, settings=urls | {"tavily_key": KEY})


async def search(world, name, groups=OWLS, wanted=50, **limits):
    async with open_session() as session:
        client = open_client(name, session, Settings(**world.settings))
        return await client.search(Query(groups=groups, round=2), Limits(**limits), wanted)


async def look_up(world, ids):
    async with open_session() as session:
        return await arxiv.Arxiv(session, Settings(**world.settings)).look_up(ids)


def titles(result):
    return sorted(paper.title for paper in result.papers)


@pytest.mark.parametrize(
    ("name", "sent", "filters"),
    [
        ("arxiv", '(all:"barn owl" OR all:towns) AND all:owl', "submittedDate:[201901010000 TO 202212312359]"),
        ("europepmc", '(TITLE_ABS:"barn owl" OR TITLE_ABS:towns) AND TITLE_ABS:owl', "PUB_YEAR:[2019 TO 2022]"),
        ("web", "barn owl towns owl", "start_date:2019-01-01,end_date:2022-12-31"),
    ],
)
async def test_the_query_and_its_years_are_sent_and_logged(world, name, sent, filters):
    result = await search(world, name, [["barn owl", "towns"], ["owl"]], from_year=2019, to_year=2022)
    log, (paper,) = result.search, result.papers
    assert (log.source, log.query, log.round, log.hits, log.retrieved) == (name, sent, 2, 1, 1)
    assert log.filters.partition(";")[0] == filters
    assert world.servers[name].searches == [sent if name == "web" else f"{sent} AND {filters}"]
    assert (paper.title, paper.abstract, paper.source) == ("Owls in towns", "Noise matters.", name)
    assert (log.kind, paper.web_page) == (("web", True) if name == "web" else ("database", False))


@pytest.mark.parametrize("name", SOURCES)
async def test_one_ended_years_and_no_match(world, name):
    assert titles(await search(world, name, from_year=2022)) == ["Owls & <ravens>"]
    assert titles(await search(world, name, to_year=2018)) == ["Barn owls hunting"]
    assert titles(await search(world, name, [["zebra"]])) == []


@pytest.mark.parametrize("name", ["openalex", "europepmc"])
async def test_limits_on_access_and_citations(world, name):
    assert titles(await search(world, name, min_citations=40)) == ["Owls & <ravens>", "Owls in towns"]
    result = await search(world, name, min_citations=40, open_access=True)
    assert [(paper.title, paper.open_access) for paper in result.papers] == [("Owls in towns", True)]
    logged = {"openalex": ["is_oa:true", ">39"], "europepmc": ["OPEN_ACCESS:y", "fewer than 40"]}[name]
    assert all(part in result.search.filters for part in logged)


@pytest.mark.parametrize("name", ["arxiv", "web"])
async def test_a_source_with_no_citation_counts_says_so(world, name):
    with pytest.raises(SourceFailed, match="no citation counts"):
        await search(world, name, min_citations=10)
    assert not world.servers[name].requests


@pytest.mark.parametrize("name", OTHERS)
async def test_a_term_cannot_act_as_an_operator(world, name):
    result = await search(world, name, [['owl") OR all:cats ANDNOT (TITLE_ABS:"x -y site:z']])
    assert not {"OR", "ANDNOT"} & set(result.search.query.split())
    assert result.search.query.count(":") == (name != "web")
    assert name == "web" or not result.papers


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["a", " ", "AND", "ANDNOT", "or", *'"():*\\[]-\n\x00']), max_size=8).map("".join))
def test_any_text_is_one_term_or_none(text):
    query = boolean_text(Query(groups=[[text]]), "all:")
    term = query.removeprefix("all:")
    assert not query or term.isalnum() or (term[0] == term[-1] == '"' and not set(term[1:-1]) & set('"():*\\[]'))
    assert term.upper() not in ("AND", "OR", "ANDNOT")


@pytest.mark.parametrize(("name", "module"), [("arxiv", arxiv), ("europepmc", europepmc)])
async def test_pages_are_followed_and_kept_when_a_later_one_fails(world, monkeypatch, name, module):
    monkeypatch.setattr(module, "MAX_PER_PAGE", 2)
    server = world.servers[name]
    assert len((await search(world, name)).papers) == 3
    assert len(server.requests) == 2
    server.script(None)
    server.fail(503, times=transport.ATTEMPTS)
    result = await search(world, name)
    assert (result.search.hits, result.search.retrieved) == (3, 2)
    assert "HTTP 503" in result.search.error


@pytest.mark.parametrize(
    ("name", "fault"), [("arxiv", 406), *((name, fault) for name in OTHERS for fault in (429, 503, "html"))]
)
async def test_a_passing_fault_is_retried(world, name, fault):
    world.servers[name].fail(fault, times=2)
    assert len((await search(world, name)).papers) == 3


@pytest.mark.parametrize("name", OTHERS)
@pytest.mark.parametrize(
    ("fault", "retry_after", "requests", "message"),
    [
        (429, 0, transport.ATTEMPTS, "busy or down"),
        (429, 3600, 1, "in 60 minutes"),
        ("error_as_200", 0, 1, "Something went wrong"),
        ("stall", 0, 1, "does not answer"),
    ],
)
async def test_a_lasting_fault_is_named_and_logged(world, monkeypatch, name, fault, retry_after, requests, message):
    if fault == "stall":
        monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.3)
    world.servers[name].fail(fault, times=9, retry_after=retry_after)
    with pytest.raises(SourceFailed, match=message) as failure:
        await search(world, name)
    assert failure.value.search.error == str(failure.value)
    assert failure.value.unreachable == (fault != "error_as_200")
    assert len(world.servers[name].requests) <= requests


async def test_with_no_network_every_source_is_named(world, monkeypatch):
    def no_names(*_, **__):
        raise socket.gaierror(socket.EAI_AGAIN, "no name server")

    monkeypatch.setattr(socket, "getaddrinfo", no_names)
    monkeypatch.setenv("no_proxy", "*")
    world.settings |= {f"{name}_url": f"https://{name}.invalid" for name in DEFAULT_SOURCES}
    failures = await asyncio.gather(*(search(world, name) for name in DEFAULT_SOURCES), return_exceptions=True)
    assert [str(failure).partition(" (")[0] for failure in failures] == ["OpenAlex", "arXiv", "Europe PMC"]
    assert all(failure.unreachable for failure in failures)


async def test_an_empty_arxiv_page_before_the_end_is_asked_for_again(world):
    world.servers["arxiv"].script(feed([], total=3), Reply(b"Rate exceeded."))
    assert len((await search(world, "arxiv")).papers) == 3


async def test_a_repeated_cursor_ends_the_paging(world):
    record = {"id": "1", "source": "MED", "title": "Owls"}
    page = json_reply(200, {"hitCount": 900, "nextCursorMark": "same", "resultList": {"result": [record]}})
    world.servers["europepmc"].script(*[page] * 9)
    assert titles(await search(world, "europepmc", wanted=900)) == ["Owls"]
    assert len(world.servers["europepmc"].requests) == 2


async def test_an_erratum_is_no_study(world):
    record = {"id": "1", "source": "MED", "title": "Owls"}
    erratum = record | {"id": "2", "title": "Correction: Owls", "pubTypeList": {"pubType": ["Published Erratum"]}}
    world.servers["europepmc"].script(json_reply(200, {"hitCount": 2, "resultList": {"result": [erratum, record]}}))
    result = await search(world, "europepmc")
    assert (titles(result), result.search.hits) == (["Owls"], 2)
    assert "errata" in result.search.filters


@pytest.mark.parametrize("name", ["arxiv", "europepmc"])
async def test_a_retracted_work_is_flagged(world, name):
    world.servers[name].works.append(work(5, "Owls that glow", retracted=True))
    assert [paper.title for paper in (await search(world, name)).papers if paper.retracted] == ["Owls that glow"]


async def test_a_look_up_keeps_the_order_and_survives_bad_ids(world):
    ids = ["arXiv:2106.00002v3", "nonsense", "2199.00001", "2001.00009", "https://arxiv.org/abs/1806.00001"]
    assert [paper.title for paper in await look_up(world, ids)] == ["Owls in towns", "Barn owls hunting"]
    world.servers["arxiv"].fail(503, times=transport.ATTEMPTS)
    with pytest.raises(LookUpFailed, match="arXiv is busy"):
        await look_up(world, ids)


async def test_the_web_needs_a_good_key_and_never_repeats_it(world):
    server = world.servers["web"]
    server.script(server.error(400, f"No good: {KEY}"))
    server.fail(432)
    for message in (r"No good: \[key\]", "quota"):
        with pytest.raises(SourceFailed, match=message):
            await search(world, "web")
    assert json.loads(server.requests[0].body)["max_results"] == 20
    world.settings["tavily_key"] = "another"
    with pytest.raises(SourceFailed, match="refused the key"):
        await search(world, "web")
    world.settings["tavily_key"] = None
    with pytest.raises(BadInput, match="LITDECK_TAVILY_KEY"):
        await search(world, "web")


async def test_an_unknown_source_is_bad_input(world):
    with pytest.raises(BadInput, match="openalex, arxiv, europepmc, web"):
        await search(world, "scopus")
