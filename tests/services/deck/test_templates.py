from zipfile import ZIP_DEFLATED, ZipFile

import pypdfium2
import pytest
from pptx import Presentation

from litdeck.services.deck import templates
from litdeck.services.deck.adopting import design_for
from litdeck.services.deck.colours import contrast
from litdeck.services.deck.inspection import inspect_deck
from litdeck.services.deck.measuring import EMU_PER_POINT, Box
from litdeck.services.deck.models import Branch, Lineage, Node, Outline, Point, Slide, Table, ThemeMap
from litdeck.services.deck.office import convert_to_pdf, find_office
from litdeck.services.deck.outlining import plan_outline
from litdeck.services.deck.repair import refit
from litdeck.services.deck.templates import check_template
from litdeck.services.errors import BadInput
from litdeck.services.writing.citations import SAMPLE_NOTICE
from litdeck.tests.services.deck.reviews import awkward, review
from litdeck.tests.services.deck.templates import BAND, LOGO, SAMPLE, build, rewritten
from litdeck.tests.shared_data import DATA, needs_shared

COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)


def zipped(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)


def spoiled(part):
    return lambda path: rewritten(build(path), lambda name, content: b"<a" if name == part else content)


@pytest.fixture
def draw(render):
    def on(template, source=None):
        source = source or review(4)
        outline = refit(plan_outline(source), design_for(template))
        return render(outline, source, template), outline

    return on


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("Slides"), "not a PowerPoint file"),
        (lambda path: path.write_bytes(COMPOUND), r"such as \.ppt"),
        (lambda path: path.write_bytes(COMPOUND + "EncryptedPackage".encode("utf-16-le")), "password"),
        (lambda path: zipped(path, {"mimetype": "application/vnd.oasis.opendocument.presentation"}), r"\.odp"),
        (lambda path: zipped(path, {"Index/Document.iwa": ""}), "Keynote"),
        (lambda path: zipped(path, {"[Content_Types].xml": "wordprocessingml.document.main+xml"}), "Word document"),
        (lambda path: zipped(path, {"big": bytes(3 * 2**20)}), "unpacks to more than 2 MB"),
        (lambda path: path.write_bytes(build(path).read_bytes()[:9000]), "damaged"),
        (spoiled("ppt/slideLayouts/slideLayout2.xml"), "damaged"),
        (spoiled("ppt/theme/theme1.xml"), "damaged theme"),
        (lambda path: build(path, keep=[6]), "no layout with a title"),
    ],
)
def test_a_file_that_is_no_template_is_refused_with_the_cause(tmp_path, monkeypatch, make, cause):
    monkeypatch.setattr(templates, "MOST_UNPACKED_MB", 2)
    make(tmp_path / "house.pptx")
    with pytest.raises(BadInput, match=rf"house\.pptx .*{cause}"):
        check_template(tmp_path / "house.pptx")


@pytest.mark.parametrize("keep", [None, [1], [5], [0, 3]])
def test_layouts_are_found_by_their_placeholders_and_none_is_left_empty(tmp_path, draw, keep):
    pptx, outline = draw(build(tmp_path / "t.potx", keep=keep), review(4, sample=True))
    assert inspect_deck(pptx, None, outline) == []
    slides = list(Presentation(pptx).slides)
    for slide in slides:
        offered = {
            (slot.placeholder_format.idx, slot.placeholder_format.type) for slot in slide.slide_layout.placeholders
        }
        assert {
            (shape.placeholder_format.idx, shape.placeholder_format.type) for shape in slide.placeholders
        } <= offered
        assert SAMPLE_NOTICE in slide.element.xpath(".//a:t/text()")
    assert bool(slides[0].element.xpath(".//p:ph[@type='ctrTitle']")) == (keep is None or 0 in keep)


def test_nothing_of_the_sample_slides_is_left_and_the_package_is_sound(tmp_path, draw):
    template = build(tmp_path / "t.pptx")
    pptx, outline = draw(template)
    with ZipFile(pptx) as package:
        names = package.namelist()
        assert len(names) == len(set(names))
        assert not [name for name in names if SAMPLE.encode() in package.read(name) or "thumbnail" in name]
    assert sum(name.startswith("ppt/slides/slide") for name in names) == len(outline.slides)
    deck = Presentation(pptx)
    assert len(deck.element.xpath("./p:notesMasterIdLst")) == 1
    for owner in (deck, deck.slide_master, *deck.slides):
        assert set(owner.element.xpath("//@r:id | //@r:embed")) <= set(owner.part.rels)
    assert pptx.read_bytes() == draw(template)[0].read_bytes()


def test_content_keeps_clear_of_the_artwork(tmp_path, draw):
    pptx, outline = draw(build(tmp_path / "t.pptx", artwork=True))
    assert inspect_deck(pptx, None, outline) == []
    for shape in (shape for slide in list(Presentation(pptx).slides)[1:] for shape in slide.shapes):
        box = Box(shape.left, shape.top, shape.width, shape.height).scaled(1 / EMU_PER_POINT)
        assert min(box.shared_with(Box(*LOGO))) == 0 or shape.name == "Slide number"
        assert box.bottom <= BAND[3] if shape.name in ("Title", "Kicker") else box.top >= BAND[3]


def test_an_outline_is_split_to_fit_a_smaller_template_and_loses_nothing(tmp_path, render):
    template = build(tmp_path / "t.pptx", artwork=True, font="No Such Face")
    rows = [[Point(text=f"Row {n}: " + "the roof stayed cool all afternoon, " * 6)] for n in range(7)]
    entries = [Point(text=f"Author {n} (2020). " + "A long title of a paper. " * 5) for n in range(12)]
    table = Slide(kind="recap", title="Roofs", visual=Table(header=["Quote"], rows=rows, description="Quotes"))
    outline = Outline(slides=[table, Slide(kind="references", title="References", points=entries)])
    assert inspect_deck(render(outline, review(1)), None, outline) == []
    assert inspect_deck(render(outline, review(1), template), None, outline) != []

    fitted = refit(outline, design_for(template))
    assert inspect_deck(render(fitted, review(1), template), None, fitted) == []
    assert [row for slide in fitted.slides if slide.visual for row in slide.visual.rows] == rows
    assert [point for slide in fitted.slides for point in slide.points] == entries
    assert refit(fitted, design_for(template)) == fitted


def test_a_crowded_map_is_split_and_a_lineage_keeps_its_papers_and_arrows(tmp_path, render):
    template = build(tmp_path / "t.pptx", artwork=True)
    label = Point(lead="Doe", text="A study of roofs", source="three-dimensional simulation of a district")
    nodes = [Node(column=n, row=n % 4, point=label) for n in range(6)]
    lineage = Lineage(description="Citations", periods=list("123456"), nodes=nodes, links=[(0, 5)])
    branches = [Branch(name=f"Group {n}", members=[label] * 3) for n in range(6)]
    visuals = [lineage, ThemeMap(description="Groups", root="Papers", branches=branches)]
    outline = Outline(slides=[Slide(kind="overview", title=visual.type, visual=visual) for visual in visuals])
    fitted = refit(outline, design_for(template))
    assert inspect_deck(render(fitted, review(1), template), None, fitted) == []
    first, *maps = (slide.visual for slide in fitted.slides)
    assert ([node.point.lead for node in first.nodes], first.links) == (["Doe"] * 6, [(0, 5)])
    assert len(maps) > 1
    assert [branch for part in maps for branch in part.branches] == branches


@pytest.mark.skipif(find_office() is None, reason="LibreOffice is not installed")
@pytest.mark.parametrize("look", [{"dark": True, "wide": True, "font": "No Such Face"}, {"artwork": True}])
async def test_the_real_render_has_no_fault_and_its_text_can_be_read(tmp_path, draw, look):
    pptx, outline = draw(build(tmp_path / "t.pptx", **look), awkward())
    await convert_to_pdf(pptx, tmp_path / "final.pdf")
    assert inspect_deck(pptx, tmp_path / "final.pdf", outline) == []
    with pypdfium2.PdfDocument(tmp_path / "final.pdf") as document:
        for page in document:
            picture = page.render().to_pil().convert("RGB")
            for text in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]):
                left, bottom, right, top = text.get_bounds()
                if right - left > 40:
                    around = picture.crop((left - 2, picture.height - top - 2, right + 2, picture.height - bottom + 2))
                    ground = [value / 255 for value in max(around.getcolors(10**6))[1]]
                    ink = [pypdfium2.raw.c_uint() for _ in "rgba"]
                    pypdfium2.raw.FPDFPageObj_GetFillColor(text, *ink)
                    assert contrast([part.value / 255 for part in ink[:3]], ground) >= 4.45


@needs_shared
@pytest.mark.parametrize("template", sorted((DATA / "templates").glob("*.pptx")), ids=lambda path: path.stem)
def test_real_templates(draw, template):
    pptx, outline = draw(template)
    assert inspect_deck(pptx, None, outline) == []
