"""Small templates, made from the one that comes with python-pptx."""

from copy import deepcopy
from io import BytesIO
from zipfile import ZipFile

from PIL import Image
from pptx import Presentation
from pptx.util import Pt

from litdeck.services.deck.shapes import element_from

SAMPLE = "Quarterly sales of umbrellas"
LOGO, BAND = (600, 440, 100, 60), (0, 0, 720, 122)  # in points


def rewritten(path, change):
    """`change` takes a part's name and content, and returns the content to keep."""
    with ZipFile(BytesIO(path.read_bytes())) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return path


def _add_artwork(master, box, colour):
    left, top, width, height = map(Pt, box)
    shape = element_from(
        f'<p:sp><p:nvSpPr><p:cNvPr id="{900 + box[0]}" name="Art"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>'
        f'<a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm><a:prstGeom prst="rect"/>'
        f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill></p:spPr></p:sp>'
    )
    master.shapes.element.insert(2, shape)


def _add_samples(deck):
    picture = BytesIO()
    Image.new("RGB", (40, 30), "red").save(picture, "PNG")
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = deck.core_properties.author = SAMPLE
    slide.shapes.add_picture(picture, 0, 0)
    sections = (
        '<p:extLst><p:ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}">'
        f'<sectionLst xmlns="http://schemas.microsoft.com/office/powerpoint/2010/main"><section name="{SAMPLE}">'
        f'<sldIdLst><sldId id="{slide.slide_id}"/></sldIdLst></section></sectionLst></p:ext></p:extLst>'
    )
    deck.element.append(element_from(sections))
    key = deck.slide_master.part.relate_to(slide.part, deck.part.rels[deck.slides._sldIdLst[0].rId].reltype)
    link = f'<a:hlinkClick r:id="{key}" action="ppaction://hlinksldjump"/>'
    deck.slide_master.element.xpath(".//p:sp//p:cNvPr")[0].append(element_from(link))


def build(path, *, dark=False, artwork=False, font="Calibri", wide=False, keep=None):
    """It has a sample slide, and layouts whose names and order say nothing. `keep` picks layouts by their place."""
    deck = Presentation()
    master = deck.slide_master
    _add_samples(deck)
    if wide:
        deck.slide_width = Pt(960)
        for owner in (master, *master.slide_layouts):
            for element in owner.element.xpath(".//a:off | .//a:ext[@cx]"):
                side = "x" if element.tag.endswith("off") else "cx"
                element.set(side, str(int(element.get(side)) * 4 // 3))
    if dark:
        master.element.xpath("./p:clrMap")[0].attrib.update({"bg1": "dk2", "tx1": "lt1", "bg2": "dk1", "tx2": "lt2"})
    if artwork:
        _add_artwork(master, BAND, "102040")  # behind a title that is black
        _add_artwork(master, LOGO, "E07000")
    listing = master.element.xpath("./p:sldLayoutIdLst")[0]
    for layout in master.slide_layouts:
        layout.name = "Диапозитив"
        layout.element.attrib.pop("type", None)
    listing[:] = [deepcopy(entry) for place, entry in enumerate(listing) if keep is None or place in keep][::-1]
    deck.save(path)

    def change(name, content):
        if path.suffix == ".potx" and name == "[Content_Types].xml":
            return content.replace(b"presentation.main", b"template.main")
        return content.replace(b'"Calibri"', f'"{font}"'.encode())

    return rewritten(path, change)
