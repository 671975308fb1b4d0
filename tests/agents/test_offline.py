from litdeck.tests.reviewing import plans_chosen
from litdeck.tests.samples.content import demo_papers


async def test_an_offline_review_of_an_export_downloads_nothing(bench, tmp_path):
    paper, export = demo_papers()["sensor_network"], tmp_path / "export.ris"
    abstract = " ".join(paper.abstract.split())
    export.write_text(f"TY  - JOUR\nTI  - {paper.title}\nAB  - {abstract}\nDO  - 10.48550/arXiv.2401.00001\nER  - \n")

    folder = await bench.review(papers=(), records=[export])

    (read,) = folder.research.load().papers
    assert read.read_from == "abstract"
    assert all("offline" in reason for reason in read.why_no_full_text)
    assert read.why_no_full_text
    assert not any("try_route" in plan for plan in plans_chosen(folder))
