"""Adding to a finished review, and bringing it up to date."""

import pytest

from litdeck.agents.growing import prepare_addition, prepare_update
from litdeck.agents.member import Member
from litdeck.services.editing import edits
from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.growth.changes import latest_changes
from litdeck.tests.reviewing import ScriptedUser, sample, sample_work, slide_texts
from litdeck.tests.standins.openalex import OpenAlexStandIn

TUTORIAL = b"""<html><head><title>Planting for shade</title><meta name="author" content="Ada Example">
<meta property="article:published_time" content="2021-03-04"></head><body><nav><a href="/">Home</a></nav><main>
<h2>Results</h2><p>We found that street trees reduce summer air temperature by 1.4 degrees in narrow streets.
Our measurements show that a closed canopy lowers the surface temperature of the pavement by 9 degrees at noon.
Young trees give little shade in their first ten years, so a street needs them to be watered and pruned with care.
Planners should plant on the sunny side first, and leave room for the roots under the pavement of the street.</p>
</main></body></html>"""


@pytest.fixture
def openalex(bench):
    with OpenAlexStandIn() as stand_in:
        bench.set(openalex_url=stand_in.url)
        yield stand_in


def results(folder):
    return {file.name: file.read_bytes() for file in (folder.pptx, folder.report, folder.screening)}


def ids(papers):
    return sorted(paper.paper for paper in papers)


async def test_an_offline_run_takes_a_file_a_doi_and_a_page_and_keeps_its_edits(bench, openalex, tmp_path, monkeypatch):
    async def edit(folder):
        keys = [slide.key for slide in folder.outline.load().slides]
        title = edits.Write(slide=keys.index("finding:sensor_network:1") + 1, part="title", text="Plant more trees")
        return {"edits": [title, edits.Drop(slides=[keys.index("method:1") + 1])]}

    folder = await bench.review(papers=["sensor_network"], user=ScriptedUser(outline=edit))
    before, read_at = results(folder), folder.draft("sensor_network").path.stat().st_mtime_ns
    assert latest_changes(folder) is None
    with pytest.raises(BadInput, match="no searches to repeat"):
        prepare_update(folder, bench.settings)
    for named, why in ([], "nothing to add"), (["the one by Smith"], "no DOI"), (["https://"], "no web address"):
        with pytest.raises(BadInput, match=why):
            prepare_addition(folder, bench.settings, [], named)

    (broken := tmp_path / "broken.pdf").write_text("<html>Sign in</html>")
    in_vain = ["10.1000/none", openalex.paywall("login")]
    prepare_addition(folder, bench.settings, [broken, sample("sensor_network")], in_vain)
    folder = await bench.resume()
    said = latest_changes(folder).describe()
    phrases = ("Nothing was added", "broken.pdf could not", "Not found: 10.1000/none", "almost no text", "already")
    assert [phrase for phrase in phrases if phrase not in said] == []
    assert results(folder) == before
    assert [file.name for file in folder.path.glob("papers/*")] == ["sensor_network.pdf"]

    sample_work(openalex, 2, "night_traverses", doi="10.1000/two")
    page = openalex.publish("shade", TUTORIAL, headers={"Content-Type": "text/html"})
    prepare_addition(folder, bench.settings, [sample("drought")], ["https://doi.org/10.1000/two", page])
    tell, stops = Member.tell, ["admit", "acquire"]

    def stop_once(self, role, body):
        if body.type in stops:
            stops.remove(body.type)
            raise LitdeckError("stopped")
        tell(self, role, body)

    monkeypatch.setattr(Member, "tell", stop_once)
    while stops:
        with pytest.raises(LitdeckError, match="stopped"):
            await bench.resume()
        assert bench.folder.pptx.read_bytes() == before["final.pptx"]
    folder = await bench.resume()

    changes, review = latest_changes(folder), folder.review.load()
    tutorial = next(paper for paper in review.papers if paper.web_page)
    assert ids(changes.papers_added) == ["W2", "drought", tutorial.id]
    assert {it.claim.paper for it in changes.claims_added} == {"W2", "drought", tutorial.id}
    assert "Planting for shade (Example, 2021, not peer reviewed)" in changes.describe()
    assert {paper.read_from for paper in review.papers} == {"full_text"}
    assert (review.account.flow.identified, review.account.duplicates) == (4, 0)
    assert {name: (folder.path / changes.earlier / name).read_bytes() for name in before} == before
    assert folder.draft("sensor_network").path.stat().st_mtime_ns == read_at
    assert any("Plant more trees" in text for text in slide_texts(folder))
    assert "method:1" not in [slide.key for slide in folder.outline.load().slides]


async def test_an_update_counts_only_what_is_new_and_reports_retractions(bench, openalex):
    for number, stem in enumerate(("sensor_network", "night_traverses", "shade_simulation"), 1):
        sample_work(openalex, number, stem)
    bench.edit_plan("verifier", "most_rounds(3).", "most_rounds(1).")

    async def drop(folder):
        return {"drop": ["W3"]}

    question = "What is the effect of trees on temperature?"
    folder = await bench.search(openalex, question, user=ScriptedUser(papers=drop))
    before, flow = results(folder), folder.review.load().account.flow

    prepare_update(folder, bench.settings)
    folder = await bench.resume()
    assert latest_changes(folder).describe() == "Nothing is new. The report and the deck are untouched."
    assert results(folder) == before
    assert not (folder.path / "earlier").exists()

    bench.set(openalex_url=f"{openalex.url}/moved")
    prepare_update(folder, bench.settings)
    folder = await bench.resume()
    assert latest_changes(folder).describe().startswith("The update is incomplete")
    assert results(folder) == before

    bench.set(openalex_url=openalex.url)
    openalex.works[1]["is_retracted"] = True
    sample_work(openalex, 4, "satellite_survey", references=["W1"])
    prepare_update(folder, bench.settings)
    folder = await bench.resume()
    changes, review = latest_changes(folder), folder.review.load()
    assert (ids(changes.papers_added), ids(changes.papers_retracted), changes.screened) == (["W4"], ["W2"], 1)
    assert {it.claim.paper for it in changes.claims_removed} == {"W2"}
    assert sorted(paper.id for paper in review.papers) == ["W1", "W4"]
    today = review.account.flow
    assert today.identified - today.duplicates == flow.identified - flow.duplicates + 1
    assert today.identified == sum(search.retrieved for search in folder.searches.load())
    assert "failed" not in folder.report.read_text().partition("We searched")[2].partition("\n")[0]
