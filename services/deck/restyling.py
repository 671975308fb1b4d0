"""A slide that was drawn in litdeck's colours and points, put into a template's."""

from typing import Any

from .design import Layout, Paint
from .shapes import element_from

_TWO_DIGITS = 24  # points
_LENGTHS = {
    "off": ("x", "y"),
    "chOff": ("x", "y"),
    "ext": ("cx", "cy"),
    "chExt": ("cx", "cy"),
    "gridCol": ("w",),
    "tr": ("h",),
    "ln": ("w",),
    "tcPr": ("marL", "marR", "marT", "marB"),
    "bodyPr": ("lIns", "tIns", "rIns", "bIns"),
    "rPr": ("sz",),
    "endParaRPr": ("sz",),
    "spcPts": ("val",),
}


def restyle(slide: Any, layout: Layout, scale: float) -> None:
    tree = slide.shapes.element
    for name, attributes in _LENGTHS.items():
        step = 50 if attributes == ("sz",) else 1  # type comes in half points
        for element in tree.iter(f"{{*}}{name}"):
            for attribute in set(attributes) & set(element.attrib):
                element.set(attribute, str(int(int(element.get(attribute)) * scale // step * step)))
    for colour in tree.xpath(".//a:solidFill/a:schemeClr"):
        if paint := layout.colours.get(colour.get("val")):
            colour.getparent().replace(colour, element_from(_markup(paint)))
    for style in tree.xpath(".//p:style"):  # the theme's shadows and bevels
        style.getparent().remove(style)
    for paragraph in tree.xpath(".//a:p[a:r]"):
        _as_measured(paragraph, layout)
    if (number := layout.slots.get("number")) and number.box.width < _TWO_DIGITS:
        for frame in tree.xpath("./p:sp[.//p:ph[@type='sldNum']]//a:bodyPr"):
            frame.attrib.update({"lIns": "0", "rIns": "0"})
    for picture in tree.xpath("./p:pic/p:spPr"):  # a figure's black ink needs its paper
        picture.append(element_from('<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>'))


def _markup(paint: Paint) -> str:
    tag = "a:srgbClr" if paint.base.startswith("#") else "a:schemeClr"
    changes = "".join(f'<a:{name} val="{by}"/>' for name, by in paint.changes)
    return f'<{tag} val="{paint.base.removeprefix("#")}">{changes}</{tag}>'


def _as_measured(paragraph: Any, layout: Layout) -> None:
    """Without the bullets, indents, spacing and capitals that the template would add."""
    properties = paragraph.get_or_add_pPr()
    properties.attrib.update({"marL": "0", "marR": "0", "indent": "0"})
    properties.insert(0, element_from('<a:lnSpc><a:spcPct val="100000"/></a:lnSpc>'))
    properties.extend(map(element_from, ('<a:spcAft><a:spcPts val="0"/></a:spcAft>', "<a:buNone/>")))
    is_title = paragraph.xpath("../../*/p:nvPr/p:ph[@type='title' or @type='ctrTitle']")
    for run in paragraph.xpath("./a:r/a:rPr"):
        run.attrib.update({"cap": "none", "spc": "0"})
        if not is_title:
            run.get_or_add_latin().set("typeface", layout.typeface)
