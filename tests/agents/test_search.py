"""Runs that search a loopback OpenAlex and download from it."""

import pytest
from pydantic import SecretStr

from litdeck.services.errors import BadInput, LitdeckError, NoEvidence
from litdeck.tests.reviewing import ON_TOPIC, message_types, plans_chosen, sample, sample_work
from litdeck.tests.samples.content import demo_papers
from litdeck.tests.standins.archives import ArxivStandIn, EuropePmcStandIn, as_arxiv_html, as_jats
from litdeck.tests.standins.openalex import OpenAlexStandIn, work

BROAD = "What is the effect of trees on temperature?"


@pytest.fixture
def openalex():
    with OpenAlexStandIn(key="right-key") as stand_in:
        yield stand_in


def add_samples(openalex):
    for number, stem in enumerate(ON_TOPIC, 1):
        sample_work(openalex, number, stem)


async def up_to_the_gate(bench, openalex, question, sources=("openalex",), **request):
    bench.set(openalex_url=openalex.url)
    bench.start(question, papers=(), offline=False, sources=sources, **request)
    return await bench.screened()


async def test_a_search_reads_what_it_can_get_and_accounts_for_the_rest(bench, openalex):
    pdf = openalex.publish("last.pdf", sample("sensor_network").read_bytes())
    other = openalex.publish("other.pdf", sample("vocabulary").read_bytes())
    sample_work(openalex, 1, "sensor_network", pdf_urls=[openalex.paywall("a.pdf"), other, pdf])
    sample_work(openalex, 2, "night_traverses", pdf_urls=[openalex.forbidden("b.pdf")])
    for number, stem in enumerate(ON_TOPIC[2:], 3):
        sample_work(openalex, number, stem)
    openalex.works += [
        work(7, "The effect of trees on temperature"),
        work(8, "Trees and temperature in an old study", year=1995),
    ]
    bench.set(openalex_key=SecretStr("right-key"))

    folder = await bench.search(openalex, "What is the effect of trees on temperature, since 2000?", papers=["drought"])

    papers = {paper.id: paper for paper in folder.research.load().papers}
    assert (papers["W1"].file, papers["W1"].read_from) == ("papers/W1.pdf", "full_text")
    assert "another paper" in folder.reading("W1").load().failures[1]
    assert (papers["W2"].file, papers["W2"].read_from) == (None, "abstract")
    assert {claim.page for claim in folder.claims.load() if claim.paper == "W2"} == {None}
    assert papers["drought"].openalex_id == "W4"
    assert folder.reading("drought").load().confirmation.record.id == "W4"
    assert [search.query for search in folder.searches.load() if search.kind == "database"] == openalex.searches[1:]
    assert "W8" not in folder.screening.read_text()
    account = folder.review.load().account
    assert [skipped.name for skipped in account.skipped] == ["The effect of trees on temperature"]
    assert account.found + account.own == sum(
        [account.duplicates, account.excluded, account.not_chosen, account.unread, account.included]
    )
    assert "refine" not in message_types(folder)
    assert not [path for path in folder.path.rglob("*") if path.is_file() and b"right-key" in path.read_bytes()]


async def test_too_few_relevant_papers_are_refined_until_a_round_brings_nothing_new(bench, openalex):
    for number, stem in enumerate(ON_TOPIC[:3], 1):
        sample_work(openalex, number, stem)

    folder = await up_to_the_gate(bench, openalex, BROAD)

    assert message_types(folder).count("refine") == 1
    assert "learn_from_hits" in plans_chosen(folder)
    assert {search.round for search in folder.searches.load() if search.kind == "database"} == {1, 2}


async def test_seeds_and_citations_bring_what_no_query_finds_while_one_source_is_down(bench, openalex, archives):
    arxiv, europepmc = archives
    europepmc.fail(404, times=99)
    sample_work(openalex, 1, ON_TOPIC[0], references=["W3"])
    sample_work(openalex, 2, ON_TOPIC[1])
    arxiv.works.append(openalex.works.pop())
    openalex.works += [
        work(3, "Shade under urban canopies", "Canopies cool the air below them."),
        work(4, "Feudal dues in medieval Flanders", "Rents paid to manors.", doi="10.1234/seed"),
        work(5, "Manors and their courts", "Courts set the rents.", references=["W4"]),
    ]

    folder = await up_to_the_gate(bench, openalex, BROAD, sources=[], seeds=["10.1234/SEED", "10.1234/none"])

    ledger, warnings = folder.ledger.load(), " ".join(folder.manifest.load().warnings)
    sources = {candidate.paper.title: candidate.paper.source for candidate in ledger.candidates}
    assert sorted(sources.values()) == ["arxiv", "citations", "citations", "openalex", "seed"]
    assert "W4" in [candidate.paper.id for candidate in ledger.chosen()]
    assert "Europe PMC" in warnings
    assert "1 seed not found: 10.1234/none" in warnings
    assert {search.round for search in folder.searches.load() if search.source == "europepmc"} == {1}
    assert ledger.found == sum(search.retrieved for search in folder.searches.load())
    assert ledger.found == len(ledger.candidates) + len(ledger.duplicates)


async def test_an_export_is_reviewed_offline_by_its_abstracts(bench):
    papers = [demo_papers()[stem] for stem in (*ON_TOPIC[:2], ON_TOPIC[0])]
    export = bench.scratch / "search.ris"
    export.write_text(
        "".join(
            f"TY  - JOUR\nTI  - {p.title}\nAU  - {p.authors[0]}\nAB  - {' '.join(p.abstract.split())}\nER  - \n"
            for p in papers
        )
    )

    folder = await bench.review(papers=[], records=[export])

    account = folder.review.load().account
    assert (account.found, account.duplicates, account.included) == (3, 1, 2)
    assert [(search.kind, search.query) for search in account.searches] == [("export", "search.ris")]
    assert {paper.read_from for paper in folder.research.load().papers} == {"abstract"}


async def test_no_hits_end_after_three_rounds_with_the_queries_tried(bench, openalex):
    with pytest.raises(NoEvidence) as ending:
        await bench.search(openalex, "Do glacier algae darken polar ice sheets?")

    assert {search.round for search in bench.folder.searches.load()} == {1, 2, 3}
    assert all(query in str(ending.value) for query in openalex.searches)
    assert bench.folder.manifest.load().state == "no_evidence"
    assert not bench.folder.report.exists()


async def test_hits_on_another_subject_are_no_evidence(bench, openalex):
    abstract = "We survey rents paid to manors in tax rolls, such as dues on apple trees by street and lower field."
    openalex.works.append(work(1, "Feudal dues in late medieval Flanders and their courts", abstract))
    with pytest.raises(NoEvidence, match="1 paper screened"):
        await bench.search(openalex, "How do street trees lower air temperature in cities?")


async def test_editing_the_round_limit_in_the_plan_ends_the_search_sooner(bench, openalex):
    bench.edit_plan("verifier", "most_rounds(3).", "most_rounds(1).")
    with pytest.raises(NoEvidence):
        await bench.search(openalex, "Do glacier algae darken polar ice sheets?")
    assert {search.round for search in bench.folder.searches.load()} == {1}


async def test_editing_the_threshold_in_the_plan_refines_a_search_that_had_enough(bench, openalex):
    add_samples(openalex)
    bench.set(max_papers=1)
    bench.edit_plan("verifier", "enough_relevant(5).", "enough_relevant(50).")
    assert "refine" in message_types(await up_to_the_gate(bench, openalex, BROAD))


async def test_a_lost_paper_is_replaced_from_the_reserve(bench, openalex):
    add_samples(openalex)
    openalex.works.append(work(7, "The effect of trees on temperature", pdf_urls=[openalex.paywall("a.pdf")]))
    bench.set(max_papers=1)

    folder = await bench.search(openalex, BROAD)

    assert "replace_lost_paper" in plans_chosen(folder)
    assert [paper.read_from for paper in folder.research.load().papers] == ["full_text"]


async def test_a_failed_search_is_tried_again_on_resume(bench, openalex):
    add_samples(openalex)
    bench.set(max_papers=1)
    openalex.fail("daily_budget")
    with pytest.raises(LitdeckError, match=r"budget.*\n.*--papers.*demo") as ending:
        await bench.search(openalex, BROAD)
    assert ending.value.exit_code == 1

    assert (await bench.screened()).ledger.load().chosen()
    assert not [search for search in bench.folder.searches.load() if search.error]


async def test_a_failed_source_does_not_stop_the_users_own_papers(bench, openalex):
    openalex.fail("daily_budget", times=2)  # the paper's title is asked for first
    folder = await bench.search(openalex, BROAD, papers=["drought"])
    assert "The search is incomplete" in folder.report.read_text()


async def test_a_bad_key_is_bad_input(bench, openalex):
    bench.set(openalex_key=SecretStr("wrong-key"))
    with pytest.raises(BadInput, match="LITDECK_OPENALEX_KEY"):
        await bench.search(openalex, BROAD)


@pytest.fixture
def archives(bench):
    with ArxivStandIn() as arxiv, EuropePmcStandIn() as europepmc:
        bench.set(arxiv_url=arxiv.url, europepmc_url=europepmc.url, openalex_key=SecretStr("right-key"))
        yield arxiv, europepmc


async def test_every_route_is_walked_in_order(bench, openalex, archives):
    arxiv, europepmc = archives
    samples, hosted = demo_papers(), {"has_content": {"pdf": True}}
    sample_work(openalex, 1, ON_TOPIC[0], doi="10.48550/arxiv.2401.00001")
    arxiv.files["/pdf/2401.00001"] = sample(ON_TOPIC[0]).read_bytes()
    sample_work(openalex, 2, ON_TOPIC[1], doi="10.48550/arxiv.2401.00002")
    arxiv.files["/html/2401.00002"] = as_arxiv_html(samples[ON_TOPIC[1]])
    sample_work(openalex, 3, ON_TOPIC[2], **hosted)
    sample_work(openalex, 4, ON_TOPIC[3], doi="10.1234/d", pdf_urls=[f"{europepmc.url}/a?pdf=render"])
    europepmc.add("PMC4", as_jats(samples[ON_TOPIC[3]]), doi="10.1234/d")
    sample_work(openalex, 5, ON_TOPIC[4], doi="10.1234/e", pdf_urls=[], **hosted)
    europepmc.add("PMC5", as_jats(samples[ON_TOPIC[4]], body=False, doctype=True), doi="10.1234/e")
    openalex.hosted["W5"] = sample(ON_TOPIC[4]).read_bytes()
    abstract = f"Trees change the temperature of a street. {samples[ON_TOPIC[5]].abstract}"
    sample_work(openalex, 6, ON_TOPIC[5], abstract=abstract, doi="10.1234/f", pdf_urls=[openalex.paywall("f.pdf")])

    folder = await bench.search(openalex, BROAD)

    routes = [folder.reading(f"W{number}").load().route for number in range(1, 7)]
    assert routes == ["arxiv_pdf", "arxiv_html", "open_access", "europepmc", "openalex_copy", None]
    assert folder.reading("W5").load().failures == ["Europe PMC: its copy has no body text"]
    assert {claim.page for claim in folder.claims.load() if claim.paper in ("W2", "W4")} == {None}
    assert [request.path for request in openalex.requests if "/works/" in request.path] == ["/works/W5.pdf"]
    assert not [r for r in arxiv.requests + europepmc.requests if "Authorization" in r.headers or "pdf" in r.params]
    for text in (folder.report.read_text(), (folder.path / "fetch_by_hand.txt").read_text()):
        listed = text.partition("Papers to fetch by hand")[2]
        assert all(part in listed for part in ("--papers", "doi.org/10.1234/f", "paywall", "Europe PMC: it does not"))


async def test_the_plan_orders_the_routes_and_a_spent_budget_closes_one(bench, openalex, archives):
    for number, stem in enumerate(ON_TOPIC[:2], 1):
        sample_work(openalex, number, stem, has_content={"pdf": True})
    openalex.hosting_spent = True
    bench.edit_plan("acquisition", "open_access, europepmc, openalex_copy]", "openalex_copy, open_access]")

    folder = await bench.search(openalex, BROAD)

    assert "close_route" in plans_chosen(folder)
    assert sum(request.path.startswith("/works/W") for request in openalex.requests) == 1
    assert "budget is spent" in folder.reading("W1").load().failures[0]
    assert folder.reading("W1").load().route == "open_access"
