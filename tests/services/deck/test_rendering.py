from itertools import product

import pytest
from pptx import Presentation

from litdeck.services.deck.design import PALETTE
from litdeck.services.deck.inspection import inspect_deck
from litdeck.services.deck.models import Outline, Picture, Slide
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.writing.citations import SAMPLE_NOTICE
from litdeck.tests.services.deck.reviews import FIGURE, awkward, chinese, draw_figure, review


def text_of(slide):
    return " ".join("".join(p.xpath(".//a:t/text()")) for p in slide.element.xpath(".//a:p"))


def test_the_deck_is_native_and_sits_in_its_layouts(render):
    outline = plan_outline(review())
    deck = Presentation(render(outline, review()))
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert [slide.shapes.title.text for slide in deck.slides] == [slide.title for slide in outline.slides]
    for slide in deck.slides:
        offered = {slot.placeholder_format.idx for slot in slide.slide_layout.placeholders}
        for shape in slide.shapes:
            if shape.name == "Rule":
                continue
            assert shape.name == "Diagram" or shape.placeholder_format.idx in offered
            assert shape.text_frame.text if shape.has_text_frame else shape.element.xpath("./*/p:cNvPr/@descr")[0]
        assert not slide.element.xpath(".//a:normAutofit | .//a:spAutoFit | .//a:srgbClr | .//a:latin")
    assert all(slide.element.xpath(".//a:fld[@type='slidenum']") for slide in list(deck.slides)[1:])
    assert {"Figure", "Table", "Diagram"} <= {shape.name for slide in deck.slides for shape in slide.shapes}


def test_each_finding_cites_its_page_and_has_its_quotes_in_the_notes(render):
    source = review()
    outline, claims = plan_outline(source), {claim.id: claim for claim in source.claims}
    for slide, planned in zip(Presentation(render(outline, source)).slides, outline.slides, strict=True):
        for key in planned.claims:
            assert claims[key].quote in slide.notes_slide.notes_text_frame.text
            assert f"p. {claims[key].page}" in text_of(slide)


def test_the_same_input_gives_the_same_bytes(render, monkeypatch):
    outline = plan_outline(review(2))
    first = render(outline, review(2)).read_bytes()
    monkeypatch.setattr("time.time", lambda: 1_900_000_000.0)
    assert render(outline, review(2)).read_bytes() == first


@pytest.mark.parametrize("sample", [True, False])
def test_every_slide_of_a_sample_says_so(render, sample):
    source = review(3, sample=sample)
    slides = Presentation(render(plan_outline(source), source)).slides
    assert {SAMPLE_NOTICE in text_of(slide) for slide in slides} == {sample}


@pytest.mark.parametrize("source", [awkward(), chinese(), review(1), review(200)])
def test_awkward_material_fits(render, source):
    outline = plan_outline(source)
    pptx = render(outline, source)
    assert inspect_deck(pptx, None, outline) == []
    assert not any(mark in text_of(slide) for slide in Presentation(pptx).slides for mark in ("_x00", "…", "None"))


@pytest.mark.parametrize("size", [(1800, 200), (300, 1700), (40, 30)])
def test_a_picture_is_whole_and_undistorted(render, tmp_path, size):
    draw_figure(tmp_path, size)
    outline = plan_outline(review(1), 3)
    pptx = render(outline, review(1))
    [picture] = [shape for shape in Presentation(pptx).slides[1].shapes if hasattr(shape, "image")]
    assert picture.width / picture.height == pytest.approx(size[0] / size[1], rel=0.001)
    assert not picture.element.xpath(".//a:srcRect")
    assert inspect_deck(pptx, None, outline) == []


@pytest.mark.parametrize("image", ["figures/gone.png", "figures/broken.png", f"../elsewhere/{FIGURE}"])
def test_a_picture_that_is_lost_broken_or_outside_the_run_is_left_out_and_reported(render, tmp_path, image):
    draw_figure(tmp_path.parent / "elsewhere")
    (tmp_path / "figures/broken.png").write_bytes((tmp_path / FIGURE).read_bytes()[:200])
    outline = Outline(slides=[Slide(kind="finding", title="T", visual=Picture(image=image, description="A plot"))])
    [fault] = inspect_deck(render(outline, review(1)), None, outline)
    assert (fault.kind, fault.detail) == ("missing", "its picture is not on the slide")


def test_text_colours_have_enough_contrast():
    def luminance(name):
        channels = [value / 255 for value in bytes.fromhex(PALETTE[name])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05

    on_light = product(["dk1", "dk2", "accent1", "accent2", "accent3"], ["lt1", "lt2"])
    for dark, light in [*on_light, *product(["dk2"], ["accent4", "accent6"])]:
        assert luminance(light) / luminance(dark) >= 4.5
