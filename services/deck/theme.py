"""litdeck's own design as an empty presentation: theme, master and layouts."""

from io import BytesIO
from zipfile import ZipFile

from .design import DEEP, LITDECK, MASTER, PALETTE, WHITE, Layout, Role, Slot
from .fonts import ARIAL
from .measuring import EMU_PER_POINT, Box

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
NAMESPACES = f'{_DRAWING} xmlns:r="{_OFFICE}" xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
SLIDE_NUMBER_FIELD = 'id="{5C0DEC4A-11D0-4E5B-9A57-0D1E2F3A4B5C}" type="slidenum"'
_MASTER_ID = 2**31  # the lowest that the format allows
_PROMPTS: dict[Role, str] = {
    "title": "Title",
    "kicker": "Theme",
    "visual": "Figure, table or chart",
    "caption": "Caption and credit",
    "source": "Source",
    "footer": "Footer",
}


def solid(colour: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'


def geometry(box: Box) -> str:
    left, top, width, height = box.in_emu()
    place = f'<a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>'
    return f'{place}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


def _level(slot: Slot, level: int = 1, face: str = "mn") -> str:
    fonts = f'<a:latin typeface="+{face}-lt"/><a:ea typeface="+{face}-ea"/><a:cs typeface="+{face}-cs"/>'
    return (
        f'<a:lvl{level}pPr marL="{(level - 1) * 24 * EMU_PER_POINT}" indent="0" algn="{slot.align}"><a:buNone/>'
        f'<a:defRPr sz="{slot.sizes[0] * 100}" b="{slot.bold:d}">{solid(slot.colour)}{fonts}</a:defRPr>'
        f"</a:lvl{level}pPr>"
    )


def _placeholder(number: int, role: Role, slot: Slot) -> str:
    insets = " ".join(f'{side}Ins="{round(slot.inset * EMU_PER_POINT)}"' for side in "ltrb")
    index = f' idx="{slot.index}"' if slot.index else ""
    text = f"<a:r><a:t>{_PROMPTS.get(role, 'Text')}</a:t></a:r>"
    if role == "number":
        text = f"<a:fld {SLIDE_NUMBER_FIELD}><a:t>‹#›</a:t></a:fld>"
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="{role.capitalize()}"/><p:cNvSpPr><a:spLocks noGrp="1"/>'
        f'</p:cNvSpPr><p:nvPr><p:ph type="{slot.type}"{index}/></p:nvPr></p:nvSpPr>'
        f"<p:spPr>{geometry(slot.box)}{solid(slot.fill) if slot.fill else ''}</p:spPr>"
        f'<p:txBody><a:bodyPr wrap="square" {insets} anchor="{slot.anchor}"><a:noAutofit/></a:bodyPr>'
        f"<a:lstStyle>{_level(slot, face='mj' if role == 'title' else 'mn')}</a:lstStyle><a:p>{text}</a:p>"
        "</p:txBody></p:sp>"
    )


def _ornament(number: int, box: Box, colour: str) -> str:
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{number}" name="Rule {number}"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>'
        f"<p:spPr>{geometry(box)}{solid(colour)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>"
    )


def _shapes(layout: Layout) -> str:
    ornaments = [_ornament(number, *ornament) for number, ornament in enumerate(layout.ornaments, 50)]
    slots = [_placeholder(number, *slot) for number, slot in enumerate(layout.slots.items(), 2)]
    background = f"<p:bg><p:bgPr>{solid(DEEP if layout.dark else WHITE)}<a:effectLst/></p:bgPr></p:bg>"
    return (
        f'<p:cSld name="{layout.name}">{background if layout.dark or layout is MASTER else ""}<p:spTree>'
        '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
        f"{''.join(ornaments + slots)}</p:spTree></p:cSld>"
    )


def _layout(layout: Layout) -> str:
    kind = 'type="title"' if layout is LITDECK.layouts["cover"] else 'userDrawn="1"'
    return (
        f'<p:sldLayout {NAMESPACES} showMasterSp="{not layout.dark:d}" {kind} preserve="1">{_shapes(layout)}'
        "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>"
    )


def _master(layout_count: int) -> str:
    same = " ".join(f'{name}="{name}"' for name in PALETTE if name[:2] not in ("dk", "lt"))
    layouts = "".join(f'<p:sldLayoutId id="{_MASTER_ID + n}" r:id="rId{n}"/>' for n in range(1, layout_count + 1))
    levels = "".join(_level(MASTER.slots["body"], level) for level in range(1, 6))
    return (
        f'<p:sldMaster {NAMESPACES}>{_shapes(MASTER)}<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" {same}/>'
        f"<p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst><p:txStyles>"
        f"<p:titleStyle>{_level(MASTER.slots['title'], face='mj')}</p:titleStyle>"
        f"<p:bodyStyle>{levels}</p:bodyStyle><p:otherStyle>{levels}</p:otherStyle></p:txStyles></p:sldMaster>"
    )


def _theme() -> str:
    colours = "".join(f'<a:{name}><a:srgbClr val="{value}"/></a:{name}>' for name, value in PALETTE.items())
    faces = f'<a:latin typeface="{ARIAL}"/><a:ea typeface=""/><a:cs typeface=""/>'
    fill = solid("phClr")
    lines = "".join(f'<a:ln w="{width}">{fill}</a:ln>' for width in (9525, 19050, 28575))
    return (
        f'<a:theme {_DRAWING} name="litdeck"><a:themeElements><a:clrScheme name="litdeck">{colours}</a:clrScheme>'
        f'<a:fontScheme name="litdeck"><a:majorFont>{faces}</a:majorFont><a:minorFont>{faces}</a:minorFont>'
        f'</a:fontScheme><a:fmtScheme name="litdeck"><a:fillStyleLst>{fill * 3}</a:fillStyleLst>'
        f"<a:lnStyleLst>{lines}</a:lnStyleLst>"
        f"<a:effectStyleLst>{'<a:effectStyle><a:effectLst/></a:effectStyle>' * 3}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>"
    )


def _presentation() -> str:
    _, _, width, height = LITDECK.canvas.in_emu()
    return (
        f'<p:presentation {NAMESPACES}><p:sldMasterIdLst><p:sldMasterId id="{_MASTER_ID}" r:id="rId1"/>'
        f'</p:sldMasterIdLst><p:sldSz cx="{width}" cy="{height}"/><p:notesSz cx="6858000" cy="9144000"/>'
        "</p:presentation>"
    )


def _relations(*targets: tuple[str, str]) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{_OFFICE}/{kind}" Target="/{part}"/>'
        for number, (kind, part) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{items}</Relationships>'


def empty_deck() -> BytesIO:
    main, master, theme = "ppt/presentation.xml", "ppt/slideMasters/slideMaster1.xml", "ppt/theme/theme1.xml"
    layouts = {f"ppt/slideLayouts/slideLayout{n}.xml": layout for n, layout in enumerate(LITDECK.layouts.values(), 1)}
    parts = {
        main: ("presentationml.presentation.main", _presentation()),
        master: ("presentationml.slideMaster", _master(len(layouts))),
        theme: ("theme", _theme()),
        "ppt/presProps.xml": ("presentationml.presProps", f"<p:presentationPr {NAMESPACES}/>"),
        **{name: ("presentationml.slideLayout", _layout(layout)) for name, layout in layouts.items()},
    }
    relations = {
        "": _relations(("officeDocument", main)),
        main: _relations(("slideMaster", master), ("theme", theme), ("presProps", "ppt/presProps.xml")),
        master: _relations(*(("slideLayout", name) for name in layouts), ("theme", theme)),
        **dict.fromkeys(layouts, _relations(("slideMaster", master))),
    }
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    stream = BytesIO()
    with ZipFile(stream, "w") as package:
        for name, (kind, content) in parts.items():
            package.writestr(name, content)
            content_type = f"application/vnd.openxmlformats-officedocument.{kind}+xml"
            types += f'<Override PartName="/{name}" ContentType="{content_type}"/>'
        for name, content in relations.items():
            folder, _, file = name.rpartition("/")
            package.writestr(f"{folder}/_rels/{file}.rels".lstrip("/"), content)
        package.writestr("[Content_Types].xml", f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>')
    return stream
