"""Faults planted in a deck, a template and a vision model, through the real agents."""

from base64 import b64decode

import pytest
from pptx import Presentation
from pptx.util import Pt

from litdeck.services.deck.office import find_office
from litdeck.services.stages import presenting
from litdeck.tests.reviewing import message_types, plans_chosen, traced
from litdeck.tests.services.deck.templates import build
from litdeck.tests.standins.model_server import ModelServer, failure

ONE = ["sensor_network"]
needs_office = pytest.mark.skipif(find_office() is None, reason="LibreOffice is not installed")


def remedies(folder):
    return [set(line.remedies) for line in traced(folder, "message") if line.type == "repair"]


@pytest.fixture
def seeing_bench(bench, monkeypatch):
    monkeypatch.setattr("litdeck.agents.renderer.find_office", find_office)
    return bench


async def test_each_kind_of_fault_gets_its_remedy_with_no_libreoffice(bench, monkeypatch):
    def too_long(shapes):
        shapes.title.text_frame.paragraphs[0].runs[0].font.size = Pt(150)

    def overlap_and_missing(shapes):
        shapes.title.text_frame.text = "Other words"
        shapes.title.left, shapes.title.top, shapes.title.width, shapes.title.height = 0, 0, Pt(900), Pt(500)

    damage = [too_long, overlap_and_missing]

    async def draw(run):
        await presenting.draw_deck(run)
        if damage:
            deck = Presentation(run.folder.pptx)
            damage.pop(0)(deck.slides[1].shapes)
            deck.save(run.folder.pptx)

    monkeypatch.setattr("litdeck.agents.renderer.draw_deck", draw)
    folder = await bench.review(papers=ONE)
    assert remedies(folder) == [{"shorten"}, {"adjust", "redraw"}]
    assert plans_chosen(folder)[-1] == "accept"
    assert folder.faults.load() == []


async def test_the_outline_is_fitted_to_a_template_before_the_first_round(bench):
    bench.start(papers=ONE)
    build(bench.path / "template.pptx", artwork=True)
    manifest = bench.folder.manifest.load()
    manifest.settings.template = "template.pptx"
    bench.folder.manifest.save(manifest)
    folder = await bench.resume()
    deck = Presentation(folder.pptx)
    assert (deck.slide_width, len(deck.slides)) == (Pt(720), len(folder.outline.load().slides))
    assert "fit_to_template" in plans_chosen(folder)
    assert message_types(folder).count("inspect") == 1


@needs_office
async def test_what_the_vision_model_sees_is_sent_back_and_what_remains_is_reported(seeing_bench):
    bench = seeing_bench

    def look(request):
        picture = request.messages[1]["content"][1]["image_url"]["url"]
        assert b64decode(picture.removeprefix("data:image/png;base64,")).startswith(b"\x89PNG")
        return {"faults": [{"kind": "overlap", "detail": "two\x00 lines\ncollide"}] * (len(server.requests) == 1)}

    bench.edit_plan("validator", "most_rounds(3)", "most_rounds(2)")
    with ModelServer(look) as server:
        bench.set(vision_model="openai/eyes", model_url=server.url)
        folder = await bench.review(papers=ONE)
    assert remedies(folder) == [{"adjust"}]
    assert "Check slide 1 by hand: the vision model says “two lines collide”" in folder.manifest.load().warnings
    calls = [(call.sender, call.task) for call in traced(folder, "model_call")]
    assert calls == [("Validator", "slides")] * len(folder.outline.load().slides)  # an unchanged slide is shown once


@needs_office
async def test_a_vision_model_that_fails_does_not_end_the_run(seeing_bench):
    bench = seeing_bench
    with ModelServer([failure(400, "This model takes no images.")] * 3) as server:
        bench.set(vision_model="openai/blind", model_url=server.url)
        folder = await bench.review(papers=ONE)
    assert plans_chosen(folder)[-1] == "accept_unseen"
    assert any("takes no images" in warning for warning in folder.manifest.load().warnings)
    assert {bool(call.error) for call in traced(folder, "model_call")} == {True}
