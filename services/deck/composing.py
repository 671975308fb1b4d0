"""Setting one slide: which layout it takes, and where and how large each of its parts is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from .design import LITDECK, Design, Layout, Purpose, Role, Slot
from .diagrams import Drawing, lay_out_diagram
from .measuring import Box, Paragraph, height_of, line_count
from .models import Flow, Picture, Point, Slide, Table
from .tables import Grid, lay_out_table
from .typesetting import inline, plain, stacked, usable

_REFERENCE_SIZES = (16, 14, 13, 12)
_CAPTION_GAP = 8
_USUAL_PICTURE = (800, 500)  # pixels, for planning before the picture is opened
_MOST_POINTS_PER_PIXEL = 1.25  # beyond this a picture blurs
_COLUMNS: tuple[Role, ...] = ("body", "second", "third")


@dataclass(frozen=True)
class Text:
    box: Box
    paragraphs: list[Paragraph]
    fits: bool


@dataclass(frozen=True)
class Frame:
    """Where a picture goes."""

    box: Box
    fits: bool = True


@dataclass(frozen=True)
class Page:
    layout: Layout
    texts: dict[Role, Text]
    visual: Frame | Grid | Drawing | None

    @property
    def body_fits(self) -> bool:
        texts = [text for role, text in self.texts.items() if role in (*_COLUMNS, "caption")]
        return all(text.fits for text in texts) and (self.visual is None or self.visual.fits)

    @property
    def fits(self) -> bool:
        return self.body_fits and all(text.fits for text in self.texts.values())


def _set(slot: Slot, style: Callable[[int], list[Paragraph]], reserve: int, sizes: Sequence[int] = ()) -> Text:
    inner = slot.box.inset(slot.inset)
    for size in sizes or slot.sizes:
        paragraphs = style(size)
        if fits := height_of(paragraphs, usable(inner.width, reserve)) <= inner.height:
            break
    return Text(slot.box, paragraphs, fits)


def set_line(slot: Slot, text: str, reserve: int = 0) -> Text:
    return _set(slot, lambda size: [plain(text, size, bold=slot.bold)], reserve)


def suits_title(text: str, design: Design = LITDECK, squeezed: bool = False) -> bool:
    """Whether it takes at most two lines, at the usual size or, if `squeezed`, the smallest."""
    slot = design.layouts["quote"].slots["title"]
    paragraph = plain(text, slot.sizes[-1 if squeezed else 0], bold=slot.bold)
    return line_count(paragraph, usable(slot.box.width, 0)) <= 2


def suits(role: Role, text: str, design: Design = LITDECK) -> bool:
    return set_line(design.layouts["beside"].slots[role], text).fits


def _purposes(slide: Slide) -> list[Purpose]:
    """The layouts that could hold the slide, the best first."""
    if slide.kind in ("title", "section"):
        return ["cover" if slide.kind == "title" else "section"]
    if slide.visual is None:
        cards: dict[int, list[Purpose]] = {1: ["quote"], 2: ["pair"], 3: ["trio"]}
        return ["list"] if slide.kind in ("references", "method") else [*cards.get(len(slide.points), []), "list"]
    if not slide.points:
        return ["visual"]
    return ["explained"] if isinstance(slide.visual, Flow) else ["beside", "below"]


def _paragraphs(points: Sequence[Point], purpose: Purpose, size: int) -> list[Paragraph]:
    if purpose in ("list", "explained", "below", "cover", "section"):
        return [inline(point, size, min(size - 7, 9) if place else 0) for place, point in enumerate(points)]
    lead_size = 14 if purpose == "beside" else 28 if purpose == "trio" and not points[0].claim else 18
    return [p for place, point in enumerate(points) for p in stacked(point, size, size if place else 0, lead_size)]


def _body(slide: Slide, purpose: Purpose, layout: Layout) -> dict[Role, Text]:
    if not slide.points:
        return {}
    columns = [role for role in _COLUMNS if role in layout.slots]
    shares = [[point] for point in slide.points] if len(columns) > 1 else [slide.points]
    for size in _REFERENCE_SIZES if slide.kind == "references" else layout.slots["body"].sizes:
        texts = {
            role: _set(layout.slots[role], partial(_paragraphs, points, purpose), slide.reserve, [size])
            for role, points in zip(columns, shares, strict=True)
        }
        if all(text.fits for text in texts.values()):
            break
    return texts


def _picture(room: Box, pixels: tuple[int, int]) -> Frame:
    scale = min(room.width / pixels[0], room.height / pixels[1], _MOST_POINTS_PER_PIXEL)
    width, height = pixels[0] * scale, pixels[1] * scale
    return Frame(Box(room.left + (room.width - width) / 2, room.top, width, height))


def _page(slide: Slide, purpose: Purpose, design: Design, pixels: tuple[int, int]) -> Page:
    layout, visual, reserve = design.layouts[purpose], slide.visual, slide.reserve
    lines: dict[Role, str] = {"title": slide.title, "kicker": slide.kicker, "source": slide.source}
    texts = {role: set_line(slot, lines[role], reserve) for role, slot in layout.slots.items() if lines.get(role)}
    texts |= _body(slide, purpose, layout)
    if visual is None or "visual" not in layout.slots:
        return Page(layout, texts, None)

    room, caption, caption_height = layout.slots["visual"].box, None, 0.0
    if slot := layout.slots.get("caption"):  # the visual takes whatever room its caption leaves
        if visual.caption:
            caption = set_line(slot, visual.caption, reserve)
            caption_height = min(height_of(caption.paragraphs, usable(slot.box.width, reserve)) + 1, slot.box.height)
        room = room._replace(height=slot.box.bottom - room.top - (caption_height + _CAPTION_GAP if caption else 0))

    def place(box: Box) -> Frame | Grid | Drawing:
        if isinstance(visual, Picture):
            return _picture(box, pixels)
        if isinstance(visual, Table):
            return lay_out_table(visual, box, reserve)
        return lay_out_diagram(visual, box, reserve)

    placed = place(room)
    if caption:
        if placed.fits:
            placed = place(
                room._replace(top=room.top + (room.height - placed.box.height) / 2, height=placed.box.height + 0.01)
            )
        top = min(placed.box.bottom, room.bottom) + _CAPTION_GAP
        centred = [Paragraph(p.runs, p.size, align="ctr") for p in caption.paragraphs]
        texts["caption"] = Text(caption.box._replace(top=top, height=caption_height), centred, caption.fits)
    return Page(layout, texts, placed)


def compose(slide: Slide, design: Design = LITDECK, pixels: tuple[int, int] = _USUAL_PICTURE) -> Page:
    """The best page that fits, else the roomiest. `pixels` is the size of the slide's picture, if it has one."""
    pages = [_page(slide, purpose, design, pixels) for purpose in _purposes(slide)]
    fitting = [page for page in pages if page.body_fits]
    if fitting and isinstance(slide.visual, Picture):
        return max(fitting, key=lambda page: page.visual.box.width if page.visual else 0)
    return fitting[0] if fitting else pages[-1]
