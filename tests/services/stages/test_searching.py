"""Rounds of the search and steps along citations, without the agents."""

import asyncio

import pytest

from litdeck.services.questions.models import Query, Understanding
from litdeck.services.screening.ledger import Assessment, Ledger
from litdeck.services.sources.failures import SourceFailed
from litdeck.services.sources.models import Paper
from litdeck.services.stages.following import follow_citations, outlook
from litdeck.services.stages.gathering import add_papers
from litdeck.services.stages.run import Run
from litdeck.services.stages.searching import SearchRound, seeds_waiting
from litdeck.services.stages.supplying import add_exports, exports_waiting
from litdeck.tests.standins.arxiv import ArxivStandIn
from litdeck.tests.standins.openalex import OpenAlexStandIn, work

BOTH = ["openalex", "arxiv"]
TREES = [work(n, f"Trees in {town}", "Shade.", doi=f"10.1234/{n}") for n, town in enumerate(["Oslo", "Lima"], 1)]


@pytest.fixture
def openalex(bench):
    with OpenAlexStandIn(TREES) as stand_in:
        bench.set(openalex_url=stand_in.url)
        yield stand_in


@pytest.fixture
def arxiv(bench):
    with ArxivStandIn([work(9, "Trees of Accra", "Shade.", arxiv_id="2201.00009"), TREES[0]]) as stand_in:
        bench.set(arxiv_url=stand_in.url)
        yield stand_in


def resumed(bench):
    return Run(bench.folder, bench.settings, None, lambda event: None)


def started(bench, words=("trees",), sources=("openalex",), limits=None, **request):
    bench.start("Do trees give shade?", papers=(), offline=False, sources=sources, **request)
    queries = [Query(groups=[[word]]) for word in words]
    understood = Understanding(question="", topic="", keywords=["trees"], queries=queries, limits=limits or {})
    bench.folder.understanding.save(understood)
    return resumed(bench)


async def searched(run, order=("openalex",)):
    round = SearchRound(run, 1, list(order))
    for source in order:
        await round.ask(source)
    if seeds_waiting(run):
        await round.look_up_seeds()
    await round.close()
    round.report_gaps()
    ledger = run.folder.ledger.load()
    for candidate in ledger.candidates:
        candidate.assessment = Assessment(score=1, verdict="include", reason="")
    run.folder.ledger.save(ledger)
    return ledger


def ids(ledger):
    return [candidate.paper.id for candidate in ledger.candidates]


def adds_up(folder):
    ledger = folder.ledger.load()
    logged = sum(search.retrieved for search in folder.searches.load())
    return logged == ledger.found == len(ledger.candidates) + len(ledger.duplicates)


async def test_the_result_does_not_depend_on_who_answers_first(bench, openalex, arxiv):
    ledgers = [await searched(started(bench, sources=BOTH), order) for order in (BOTH, BOTH[::-1])]
    assert ledgers[0] == ledgers[1]
    assert [candidate.paper.source for candidate in ledgers[0].candidates] == ["openalex", "openalex", "arxiv"]
    assert adds_up(bench.folder)


async def test_a_round_that_was_stopped_repeats_no_finished_request(bench, openalex, arxiv):
    arxiv.fail("stall")
    round = SearchRound(started(bench, ["trees", "shade"], BOTH), 1, BOTH)
    stalled = asyncio.create_task(round.ask("arxiv"))
    await round.ask("openalex")
    while not arxiv.requests:  # noqa: ASYNC110 (the stand-in is a thread)
        await asyncio.sleep(0.01)
    stalled.cancel()
    await asyncio.wait([stalled])

    for _ in range(2):
        await searched(resumed(bench), BOTH)

    assert (len(openalex.requests), len(arxiv.requests), len(bench.folder.searches.load())) == (2, 3, 4)
    assert adds_up(bench.folder)


async def test_one_failed_query_is_named_and_two_in_a_row_end_the_source(bench, openalex):
    openalex.fail("504")
    run = started(bench, ["shade", "trees"])
    assert ids(await searched(run)) == ["W1", "W2"]
    assert "ran out of time" in run.manifest.warnings[0]

    openalex.fail("504", times=2)
    with pytest.raises(SourceFailed):
        await searched(started(bench, ["shade", "trees", "oslo"]))
    assert "oslo" not in openalex.searches


async def test_the_budget_is_shared_between_sources_and_leaves_some_for_citations(bench, openalex, arxiv):
    bench.set(search_budget=4)
    run = started(bench, ["trees", "shade", "oslo"], BOTH)
    await searched(run, BOTH)
    assert (len(openalex.requests), len(arxiv.requests)) == (2, 1)

    await follow_citations(run, 2, best=5)

    assert len(openalex.requests) == 3
    assert outlook(run, 3, best=5).requests_left == 0
    assert "3 requests unsent" in run.manifest.warnings[0]
    assert "not all citations" in run.manifest.warnings[1]


async def test_a_seed_is_chosen_even_if_it_was_known_or_only_arxiv_has_it(bench, openalex, arxiv):
    run = started(bench, seeds=["https://doi.org/10.1234/2", "arXiv:2201.00009v2", "2201.00404"])
    await add_papers(run.folder.ledger.load(), [Paper(id="r", title="Trees", doi="10.1234/2", source="records")], 1)

    ledger = await searched(run)

    assert [(c.paper.id == "r", c.paper.arxiv_id) for c in ledger.candidates if c.seed] == [
        (True, None),
        (False, "2201.00009"),
    ]
    assert "2201.00404" in run.manifest.warnings[0]


async def test_seeds_that_could_not_be_looked_up_still_wait(bench, openalex):
    run = started(bench, words=[], seeds=["10.1234/2"])
    openalex.fail("daily_budget")
    await searched(run)
    assert "10.1234/2. OpenAlex's daily budget" in run.manifest.warnings[0]

    assert ids(await searched(resumed(bench))) == ["W2"]
    assert [search.error for search in bench.folder.searches.load()] == [None]


async def test_citations_are_followed_both_ways_within_the_limits_and_once(bench, openalex):
    openalex.works += [
        work(3, "Trees in Quito", references=["W1", "W4", "W5"]),
        work(4, "A cited study"),
        work(5, "An old cited study", year=1990),
        work(6, "A citing study", references=["W3"]),
        work(7, "An old citing study", year=1991, references=["W3"]),
    ]
    run = started(bench, limits={"from_year": 2000})
    ledger = await searched(run)
    ledger.apply(keep=["W1"], drop=["W3"])
    assert outlook(run, 2, best=9).leads == 2
    ledger.apply(keep=["W3"], drop=["W2"])

    await follow_citations(run, 2, best=9)

    assert [c.paper.id for c in ledger.candidates if c.round == 2] == ["W4", "W6"]
    assert [c.by_user for c in ledger.candidates] == ["keep", "drop", "keep", None, None]
    assert [(s.source, s.kind) for s in run.folder.searches.load()[1:]] == [("citations", "citations")] * 2
    assert outlook(run, 3, best=9).model_dump(exclude={"requests_left"}) == {"steps": 1, "gain": 0, "leads": 0}
    assert adds_up(bench.folder)


async def test_a_paper_with_references_makes_up_for_a_better_one_without(bench, openalex):
    openalex.works += [work(3, "Trees in Quito", references=["W4"]), work(4, "A cited study")]
    run = started(bench)
    await searched(run)

    await follow_citations(run, 2, best=1)

    assert ids(run.folder.ledger.load()) == ["W1", "W2", "W3", "W4"]


async def test_among_many_citing_works_those_on_the_topic_are_sought(bench, openalex):
    openalex.works += [work(n, f"Famous study {n}", cited_by=n, references=["W1"]) for n in range(100, 201)]
    run = started(bench, words=["oslo"])
    await searched(run)
    openalex.works.append(work(50, "Little known trees", cited_by=0, references=["W1"]))

    await follow_citations(run, 2, best=9)

    assert "W50" in ids(run.folder.ledger.load())


async def test_a_paper_from_elsewhere_gets_its_references_and_its_retraction(bench, openalex, arxiv):
    openalex.works = [
        work(9, "Trees of Accra", doi="10.48550/arxiv.2201.00009", references=["W4"], retracted=True),
        work(4, "A cited study"),
    ]
    run = started(bench, ["accra"], BOTH)
    ledger = await searched(run, BOTH)

    await follow_citations(run, 2, best=9)

    assert [(c.paper.openalex_id, c.paper.retracted) for c in ledger.candidates] == [("W9", True), ("W4", False)]
    assert adds_up(bench.folder)


async def test_a_failure_along_the_citations_keeps_what_was_found(bench, openalex):
    openalex.works += [work(3, "Trees in Quito", references=["W4"]), work(4, "A cited study")]
    run = started(bench)
    await searched(run)
    openalex.script(None)
    openalex.fail("daily_budget")

    with pytest.raises(SourceFailed, match="budget"):
        await follow_citations(run, 2, best=9)

    assert "W4" in ids(bench.folder.ledger.load())
    assert bench.folder.searches.load()[-1].error


async def test_exports_of_one_name_are_each_logged_and_broken_records_are_named(bench):
    exports = [bench.scratch / folder / "export.ris" for folder in "ab"]
    for export, broken in zip(exports, (1, 12), strict=True):
        export.parent.mkdir()
        export.write_text(
            f"TY  - JOUR\nTI  - Trees of {broken} towns\nER  - \n" + "TY  - JOUR\nPY  - 2020\nER  - \n" * broken
        )
    run = started(bench, records=exports)

    await add_exports(run)

    assert [search.query for search in bench.folder.searches.load()] == ["export.ris", "export.ris (2)"]
    assert run.manifest.warnings[0].startswith("export.ris, line 4: ")
    assert "2 more broken records" in run.manifest.warnings[-1]
    assert len((bench.path / run.manifest.warnings[-1].split()[-1].rstrip(".")).read_text().splitlines()) == 12
    assert not exports_waiting(resumed(bench))
    assert adds_up(bench.folder)


async def test_two_papers_never_share_an_id():
    ledger = Ledger()
    await add_papers(ledger, [Paper(id="w1", title="My own notes", source="user")], 1)
    await add_papers(ledger, [Paper(id="W1", title="Another study", source="openalex")], 1)
    assert (ids(ledger), ledger.duplicates) == (["w1", "W1_2"], [])


async def test_a_web_page_becomes_the_duplicate_of_the_paper_that_it_is_about():
    ledger, about = Ledger(), {"title": "Trees in Oslo", "doi": "10.1234/1"}
    await add_papers(ledger, [Paper(id="page", source="web", **about)], 1)
    await add_papers(ledger, [Paper(id="W1", source="openalex", **about)], 2)
    assert [paper.source for paper in (ledger.candidates[0].paper, *ledger.duplicates)] == ["openalex", "web"]
