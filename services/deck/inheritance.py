"""What a shape takes from its layout, its master and the theme."""

from functools import cache, cached_property
from typing import Any

from .colours import Scheme, paint_of
from .design import Paint
from .fonts import ARIAL
from .measuring import EMU_PER_POINT, Box

TITLES, FURNITURE = ("title", "ctrTitle"), ("dt", "ftr", "sldNum", "hdr")
_DEFAULT_INSETS = {"l": 91440, "t": 45720, "r": 91440, "b": 45720}
_PREFIXES = {
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}


@cache
def _compiled(path: str) -> Any:
    from lxml.etree import XPath

    return XPath(path, namespaces=_PREFIXES)


def find(element: Any, path: str) -> Any:
    """The first match, or None. Unlike python-pptx's own, it works on every element."""
    return next(iter(_compiled(path)(element)), None)


def kind_of(element: Any) -> str | None:
    """A placeholder's type; None for any other shape."""
    mark = find(element, "./*/p:nvPr/p:ph")
    return None if mark is None else str(mark.get("type", "obj"))


def index_of(element: Any) -> int:
    return int(find(element, "./*/p:nvPr/p:ph/@idx") or 0)


def _family_of(kind: str | None) -> str | None:
    return "title" if kind in TITLES else kind if kind in (*FURNITURE, None) else "body"


class Theme:
    """As one layout sees it."""

    def __init__(self, layout: Any) -> None:
        from pptx.oxml import parse_xml

        self.layout, self.master = layout, layout.slide_master
        self.part = self.master.part.part_related_by(f"{_PREFIXES['r']}/theme")
        self.element = parse_xml(self.part.blob)

    @cached_property
    def scheme(self) -> Scheme:
        named = {entry.tag.rpartition("}")[2]: entry for entry in find(self.element, ".//a:clrScheme")}
        colours = {name: Scheme({}).rgb(paint_of(entry[0])) for name, entry in named.items() if name != "extLst"}
        mapping = find(self.layout.element, ".//a:overrideClrMapping")
        names = (find(self.master.element, "./p:clrMap") if mapping is None else mapping).attrib
        return Scheme(colours | {name: colours[target] for name, target in names.items()})

    def family(self, typeface: str) -> str:
        """The font that "+mj-lt" or "+mn-lt" stands for."""
        if not typeface.startswith("+"):
            return typeface
        group = "major" if typeface.startswith("+mj") else "minor"
        return str(find(self.element, f".//a:{group}Font/a:latin/@typeface") or ARIAL)


class Style:
    """That of a shape on a slide, or of a layout's own placeholder."""

    def __init__(self, element: Any, theme: Theme) -> None:
        self.kind, self.index = kind_of(element), index_of(element)
        self._lineage, family = [element], _family_of(self.kind)
        if family:
            self._lineage += [s.element for s in theme.layout.placeholders if index_of(s.element) == self.index][:1]
            self._lineage += [s.element for s in theme.master.placeholders if _family_of(kind_of(s.element)) == family]
        levels = [find(shape, "./p:txBody/a:lstStyle/a:lvl1pPr") for shape in self._lineage]
        if family in ("title", "body"):
            levels.append(find(theme.master.element, f"./p:txStyles/p:{family}Style/a:lvl1pPr"))
        self._levels = [level for level in levels if level is not None]

    def of_shape(self, path: str) -> Any:
        return next((value for shape in self._lineage if (value := find(shape, path)) is not None), None)

    def of_text(self, path: str) -> Any:
        return next((value for level in self._levels if (value := find(level, path)) is not None), None)

    @cached_property
    def box(self) -> Box:
        paths = ("off/@x", "off/@y", "ext/@cx", "ext/@cy")
        return Box(*(int(self.of_shape(f"./p:spPr/a:xfrm/a:{path}") or 0) / EMU_PER_POINT for path in paths))

    @cached_property
    def inner(self) -> Box:
        """The box, less its insets."""
        left, top, right, bottom = (
            int(self.of_shape(f"./p:txBody/a:bodyPr/@{side}Ins") or default) / EMU_PER_POINT
            for side, default in _DEFAULT_INSETS.items()
        )
        box = self.box
        return Box(box.left + left, box.top + top, box.width - left - right, box.height - top - bottom)

    @property
    def upright(self) -> bool:
        turned = int(self.of_shape("./p:spPr/a:xfrm/@rot") or 0)
        return not turned and self.of_shape("./p:txBody/a:bodyPr/@vert") in (None, "horz")

    @property
    def size(self) -> float:
        return int(self.of_text("./a:defRPr/@sz") or 1800) / 100

    @property
    def bold(self) -> bool:
        return self.of_text("./a:defRPr/@b") in ("1", "true")

    @property
    def typeface(self) -> str:
        return str(self.of_text("./a:defRPr/a:latin/@typeface") or ("+mj-lt" if self.kind in TITLES else "+mn-lt"))

    @property
    def paint(self) -> Paint:
        colour = self.of_text("./a:defRPr/a:solidFill/* | ./a:defRPr/a:gradFill//a:gs/*")
        return Paint("tx1") if colour is None else paint_of(colour)
