"""Each kind of fault is planted, found and mended."""

import pytest
from pptx import Presentation
from pptx.util import Pt

from litdeck.services.deck.inspection import inspect_deck
from litdeck.services.deck.models import Fault, Outline, Picture, Point, Slide, Table
from litdeck.services.deck.office import convert_to_pdf, find_office
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.deck.repair import repair
from litdeck.tests.services.deck.reviews import FIGURE, awkward, review

needs_office = pytest.mark.skipif(find_office() is None, reason="LibreOffice is not installed")

SENTENCE = "The roof stayed cool through the whole of the long afternoon, and so did the room that lay under it. "


def points(count, repeats=3):
    return [Point(text=f"{SENTENCE * repeats}Point {n}.", claim=f"c{n}", quoted=True) for n in range(count)]


def table(rows):
    return Table(header=["Quote"], rows=[[point] for point in points(rows)], description="Quotes")


def one_slide(count=0, **content):
    return Outline(slides=[Slide(kind="finding", title="Roofs", claims=[f"c{n}" for n in range(count)], **content)])


def quote_beside_figure(repeats=1):
    figure = Picture(image=FIGURE, description="A plot")
    return Outline(
        slides=[Slide(kind="title", title="Q"), *one_slide(1, points=points(1, repeats), visual=figure).slides]
    )


def kinds(faults):
    return {(fault.slide, fault.kind) for fault in faults}


def tamper(pptx, change):
    deck = Presentation(pptx)
    change({shape.name: shape for shape in deck.slides[1].shapes})
    deck.save(pptx)


def test_too_much_text_moves_whole_to_further_slides(render):
    outline = one_slide(9, points=points(9))
    faults = inspect_deck(render(outline, review()), None, outline)
    assert kinds(faults) == {(1, "too_long")}
    assert repair(outline, faults, ["redraw", "adjust"]) == outline

    mended = repair(outline, faults, ["shorten"])
    assert inspect_deck(render(mended, review()), None, mended) == []
    assert [point for slide in mended.slides for point in slide.points] == points(9)
    assert [slide.title for slide in mended.slides][:2] == ["Roofs", "Roofs (II)"]
    assert all(slide.claims == [point.claim for point in slide.points] for slide in mended.slides)


def test_a_long_quote_leaves_its_figure_for_a_roomier_layout(render):
    outline = quote_beside_figure(repeats=7)
    faults = inspect_deck(render(outline, review(1)), None, outline)
    assert (2, "too_long") in kinds(faults)
    mended = repair(outline, faults, ["shorten"])
    assert inspect_deck(render(mended, review(1)), None, mended) == []
    assert mended.slides[1].points == outline.slides[1].points
    assert mended.slides[2].visual == outline.slides[1].visual


def test_a_table_that_runs_into_the_source_line_is_adjusted(render):
    outline = one_slide(8, visual=table(8), source="Doe, 2020, p. 1")
    faults = inspect_deck(render(outline, review()), None, outline)
    assert (1, "overlap") in kinds(faults)
    mended = repair(outline, faults, ["adjust"])
    assert inspect_deck(render(mended, review()), None, mended) == []
    assert [row for slide in mended.slides for row in slide.visual.rows] == table(8).rows


def test_what_cannot_be_mended_keeps_its_words_and_its_fault(render):
    outline = one_slide(1, points=points(1, repeats=60))
    faults = inspect_deck(render(outline, review()), None, outline)
    assert kinds(faults) == {(1, "too_long")}
    assert repair(outline, faults, ["shorten", "adjust"]) == outline


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda shapes: shapes["Body"].text_frame.clear(), "missing"),
        (lambda shapes: shapes["Figure"].element.getparent().remove(shapes["Figure"].element), "missing"),
        (lambda shapes: setattr(shapes["Figure"], "left", Pt(100)), "overlap"),
        (lambda shapes: setattr(shapes["Title"].text_frame.paragraphs[0].runs[0].font, "size", Pt(60)), "too_long"),
    ],
)
def test_a_damaged_file_is_found_and_drawn_again(render, change, kind):
    outline = quote_beside_figure()
    pptx = render(outline, review(1))
    tamper(pptx, change)
    faults = inspect_deck(pptx, None, outline)
    assert kinds(faults) == {(2, kind)}
    assert repair(outline, faults, ["redraw"]) == outline
    assert inspect_deck(render(outline, review(1)), None, outline) == []


def test_a_lost_slide_or_an_unreadable_file_is_missing(render, tmp_path):
    outline = plan_outline(review(1), 3)
    pptx = render(Outline(slides=outline.slides[:2]), review(1))
    assert kinds(inspect_deck(pptx, None, outline)) == {(3, "missing")}
    (tmp_path / "junk").write_text("junk")
    assert kinds(inspect_deck(render(outline, review(1)), tmp_path / "junk", outline)) == {(1, "missing")}
    assert kinds(inspect_deck(tmp_path / "junk", None, outline)) == {(1, "missing")}


def test_repair_leaves_other_slides_alone():
    outline = plan_outline(review())
    mended = repair(outline, [Fault(slide=5, kind="too_long", detail="")], ["shorten"])
    assert [old == new for old, new in zip(outline.slides, mended.slides, strict=True)].count(False) == 1


@needs_office
async def test_the_real_render_has_no_fault(render, tmp_path):
    slides = [*plan_outline(review()).slides, *plan_outline(awkward()).slides]
    outline = Outline(slides=slides)
    await convert_to_pdf(render(outline, review()), tmp_path / "final.pdf")
    assert inspect_deck(tmp_path / "final.pptx", tmp_path / "final.pdf", outline) == []


@needs_office
async def test_text_that_is_set_wider_than_measured_is_seen_only_in_the_render_and_mended(render, tmp_path):
    def widen(shapes):  # as a stand-in font would
        for run in shapes["Body"].element.xpath(".//a:rPr"):
            run.set("spc", "500")

    async def faults_of(outline):
        pptx = render(outline, review())
        tamper(pptx, widen)
        assert inspect_deck(pptx, None, outline) == []
        await convert_to_pdf(pptx, tmp_path / "final.pdf")
        return inspect_deck(pptx, tmp_path / "final.pdf", outline)

    outline = Outline(slides=[Slide(kind="title", title="Q"), *one_slide(4, points=points(4, repeats=3)).slides])
    faults = await faults_of(outline)
    assert (2, "too_long") in kinds(faults)
    for _ in range(3):
        outline = repair(outline, faults, ["shorten", "adjust"])
        if not (faults := await faults_of(outline)):
            break
    assert faults == []
