"""The whole path, with the user's own papers."""

import json
import shutil

import pytest
from pypdfium2 import PdfDocument
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from litdeck.agents.member import title_of
from litdeck.agents.runner import AGENTS
from litdeck.services.errors import BadInput, NoEvidence
from litdeck.services.text import squeezed
from litdeck.services.writing.citations import SAMPLE_NOTICE
from litdeck.tests.reviewing import TWO_PAPERS, ScriptedUser, message_types, plans_chosen, sample, slide_texts, traced


async def test_all_eight_agents_make_a_review_whose_quotes_are_on_their_pages(bench, monkeypatch):
    from pyjabber.network.protocols.XMLProtocol import XMLProtocol

    at_server, receive = bytearray(), XMLProtocol.data_received
    monkeypatch.setattr(XMLProtocol, "data_received", lambda self, data: (at_server.extend(data), receive(self, data)))
    user = ScriptedUser()

    folder = await bench.review(papers=[*TWO_PAPERS, "vocabulary"], user=user)

    messages = traced(folder, "message")
    assert {line.sender for line in messages} == {"Gateway", *(title_of(agent.role) for agent in AGENTS)}
    assert at_server.count(b"</message>") == len(messages)
    assert user.asked == ["papers", "findings", "outline"]
    assert folder.manifest.load().state == "done"
    papers = {paper.id: paper for paper in folder.research.load().papers}
    assert [name for name, paper in papers.items() if paper.off_topic] == ["vocabulary"]
    claims = folder.claims.load()
    assert {claim.kind for claim in claims} - {"remark"} == {"aim", "method", "finding", "limit", "future_work"}
    assert any(claim.about == "sensor_network" and "contradict" in claim.text for claim in claims)
    assert "What later papers say" in folder.report.read_text()
    for claim in claims:
        page = PdfDocument(folder.path / papers[claim.paper].file)[claim.page - 1].get_textpage().get_text_range()
        assert squeezed(claim.quote)[:25] in squeezed(page)
    assert json.loads((folder.path / "analysis.json").read_text()).keys() == papers.keys()
    for name in ("report.md", "research.json", "analysis.json", "final_report.json", "vocabulary.md"):
        assert SAMPLE_NOTICE in (folder.path / name).read_text()
    assert all(SAMPLE_NOTICE in text for text in slide_texts(folder))
    assert "skip_pdf" in plans_chosen(folder)
    assert any("LibreOffice" in warning for warning in folder.manifest.load().warnings)
    written = [path for path in folder.path.rglob("*") if path.suffix in (".json", ".jsonl", ".md", ".csv")]
    assert not [path for path in written if str(bench.scratch) in path.read_text()]


async def test_a_change_at_each_gate_shows_in_the_result(bench):
    dropped = {}

    async def drop_paper(folder):
        return {"drop": ["drought"]}

    async def drop_claim(folder):
        dropped["claim"] = next(claim for claim in folder.claims.load() if claim.kind == "finding")
        others = folder.extras(dropped["claim"].paper).load().alternatives
        dropped["other"] = next(claim for claim in others if claim.kind == "finding")
        return {"drop": [dropped["claim"].id], "keep": [dropped["other"].id]}

    async def drop_slide(folder):
        dropped["slides"] = folder.outline.load().slides
        return {"drop": ["2"]}

    user = ScriptedUser(papers=drop_paper, findings=drop_claim, outline=drop_slide)
    folder = await bench.review(papers=[*TWO_PAPERS, "drought"], user=user)

    assert {paper.id for paper in folder.research.load().papers} == set(TWO_PAPERS)
    assert "Dropped by the user" in folder.screening.read_text()
    assert next(claim for claim in folder.claims.load() if claim.kind == "finding") == dropped["other"]
    assert squeezed(dropped["other"].text) in squeezed(folder.report.read_text())
    assert dropped["claim"] not in folder.claims.load()
    assert squeezed(dropped["claim"].text) not in squeezed(folder.report.read_text() + "".join(slide_texts(folder)))
    assert dropped["slides"][1].title not in [slide.title for slide in folder.outline.load().slides]
    assert len(slide_texts(folder)) == len(dropped["slides"]) - 1
    assert [decision.gate for decision in folder.decisions.load()] == ["papers", "findings", "outline"]


async def test_bad_files_are_listed_with_their_reasons_and_the_others_go_on(bench, tmp_path):
    papers = tmp_path / "papers"
    papers.mkdir()
    shutil.copy(sample("drought"), papers / "Report.PDF")
    shutil.copy(sample("drought"), papers / "the same again.pdf")
    (papers / "cut.pdf").write_bytes(sample("drought").read_bytes()[:2000])
    (papers / "page.pdf").write_text("<!doctype html><html><body>Sign in</body></html>")
    locked = Canvas(str(papers / "locked.pdf"), encrypt=StandardEncryption("secret"))
    locked.drawString(100, 700, "Hidden")
    locked.save()
    scan = Canvas(str(papers / "scan.pdf"))
    scan.drawInlineImage(PdfDocument(sample("drought"))[0].render().to_pil(), 0, 0)
    scan.save()

    folder = await bench.review(papers=[papers])

    account = folder.review.load().account
    reasons = {skipped.name: skipped.reason for skipped in account.skipped}
    for name, word in {"cut": "damaged", "page": "web page", "locked": "password", "scan": "scan"}.items():
        assert word in reasons[f"{name}.pdf"]
        assert f"{name}.pdf" in folder.report.read_text()
    assert [paper.id for paper in folder.research.load().papers] == ["Report_paper"]
    assert (account.own, account.duplicates, account.unread, account.included) == (6, 1, 4, 1)


async def test_chatter_is_refused_with_an_example_before_any_search(bench):
    with pytest.raises(BadInput, match="Try one like"):
        await bench.review("Hello, how are you?")
    assert message_types(bench.folder) == ["question", "ended"]


async def test_papers_on_another_subject_give_no_review_unless_the_user_keeps_them(bench):
    question = "Does vitamin D prevent fractures?"
    with pytest.raises(NoEvidence, match="addresses the question"):
        await bench.review(question)
    assert not bench.folder.report.exists()

    async def keep(folder):
        return {"keep": ["sensor_network"]}

    folder = await bench.review(question, user=ScriptedUser(papers=keep))
    assert any("evidence is thin" in warning for warning in folder.review.load().warnings)


async def test_without_the_embedding_model_keywords_do(bench, tmp_path, monkeypatch, closed_port):
    from litdeck.services.workers import Workers

    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port}")
    bench.set(model_dir=tmp_path / "no models")
    with Workers(1) as bench.workers:
        folder = await bench.review(papers=["sensor_network", "vocabulary"])

    assert any("could not be downloaded" in text and "BM25" in text for text in folder.manifest.load().warnings)
    assert [paper.off_topic for paper in folder.research.load().papers] == [False, True]
    assert any(claim.kind == "finding" for claim in folder.claims.load())
