"""Setting one slide: which layout it takes, and where and how large each of its parts is."""

from dataclasses import dataclass, field, replace

from .design import LITDECK, Design, Layout, Purpose, Role
from .diagrams import lay_out_diagram
from .measuring import Box, line_count, measured_in
from .models import Flow, Picture, Point, Slide, Table
from .panels import BODIES, Text, set_line, set_points
from .pieces import Drawing
from .tables import Grid, lay_out_table
from .typesetting import plain, usable

_CAPTION_GAP = 8
_USUAL_PICTURE = (800, 500)  # pixels, for planning before the picture is opened
_MOST_POINTS_PER_PIXEL = 1.25  # beyond this a picture blurs
_MOST_IN_A_NARROW_CARD = 90  # characters
_OWN_TITLE = "Presenter’s own title"
_MOST_SMALL_PRINT = 75  # points of height for a caption or a source in a template, whose lines may be short
# The shares of the room that text may take. A template may have less room, so there it may take one more.
_SHARES: dict[Purpose, tuple[float, ...]] = {
    "beside": (0.34, 0.27, 0.4, 0.5),
    "below": (0.32, 0.42),
    "explained": (0.4, 0.5),
}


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
    bars: list[tuple[Box, str]] = field(default_factory=list)
    balanced: bool = True  # no card is half empty

    @property
    def body_fits(self) -> bool:
        texts = [text for role, text in self.texts.items() if role in (*BODIES, "caption")]
        return all(text.fits for text in texts) and (self.visual is None or self.visual.fits)

    @property
    def fits(self) -> bool:
        return self.body_fits and all(text.fits for text in self.texts.values())


def suits_title(text: str, design: Design = LITDECK, squeezed: bool = False) -> bool:
    """Whether it takes at most two lines, at nearly the usual size or, if `squeezed`, the smallest."""
    slot = design.layouts["quote"].slots["title"]
    paragraph = plain(text, slot.sizes[-1 if squeezed else 1], bold=slot.bold)
    return line_count(paragraph, usable(slot.box.width, 0)) <= 2


def suits(role: Role, text: str, design: Design = LITDECK) -> bool:
    return set_line(design.layouts["beside"].slots[role], text).fits


def _purposes(slide: Slide) -> list[Purpose]:
    """The layouts that could hold the slide, the best first."""
    if slide.kind in ("title", "section"):
        return ["cover" if slide.kind == "title" else "section"]
    if slide.visual is None:
        cards: dict[int, list[Purpose]] = {1: ["quote"], 2: ["pair", "two_rows"], 3: ["trio", "three_rows"]}
        if any(len(point.text) > _MOST_IN_A_NARROW_CARD for point in slide.points):
            cards[3].reverse()
        return ["list"] if slide.kind in ("references", "method") else [*cards.get(len(slide.points), []), "list"]
    if not slide.points:
        return ["visual"]
    return ["explained"] if isinstance(slide.visual, Flow) else ["beside", "below"]


def _picture(room: Box, pixels: tuple[int, int]) -> Frame:
    scale = min(room.width / pixels[0], room.height / pixels[1], _MOST_POINTS_PER_PIXEL)
    width, height = pixels[0] * scale, pixels[1] * scale
    return Frame(Box(room.left + (room.width - width) / 2, room.top, width, height))


def _frame(slide: Slide, layout: Layout, adopted: bool) -> tuple[dict[Role, Text], Box]:
    """The title, kicker and source, and the room that they leave."""
    slots = layout.slots
    texts: dict[Role, Text] = {"title": set_line(slots["title"], slide.title, slide.reserve)} if slide.title else {}
    if layout.room is None:
        return texts, slots["body"].box
    kicker, source, foot = slide.kicker, slide.source, slots["source"]
    mark = _OWN_TITLE if slide.title_by_user else ""
    heading = set_line(slots["kicker"], " · ".join(filter(None, (mark, kicker))))
    if not heading.fits and (adopted or mark):
        heading, source = set_line(slots["kicker"], mark), ". ".join(filter(None, (kicker, source)))
        kicker = ""
    if mark or kicker:
        texts["kicker"] = heading
    bottom = foot.box.bottom - 8
    if source:
        if adopted:
            foot = replace(
                foot, box=foot.box._replace(top=foot.box.bottom - _MOST_SMALL_PRINT, height=_MOST_SMALL_PRINT)
            )
        line = set_line(foot, source, slide.reserve)
        height = max(min(line.height, foot.box.height), 16)
        texts["source"] = replace(line, box=foot.box.after(top=foot.box.bottom - height))
        bottom -= height
    return texts, layout.room._replace(height=bottom - layout.room.top)


def _page(slide: Slide, purpose: Purpose, share: float, design: Design, pixels: tuple[int, int]) -> Page:
    layout, visual, reserve = design.layouts[purpose], slide.visual, slide.reserve
    texts, room = _frame(slide, layout, design.adopted)
    if layout.room is None and slide.title_by_user:
        slide = slide.model_copy(update={"points": [*slide.points, Point(text=f"({_OWN_TITLE})")]})
    panels = set_points(slide, purpose, layout, room, share)
    texts |= panels.texts
    if visual is None or "visual" not in layout.slots:
        return Page(layout, texts, None, panels.bars, panels.balanced)

    room, caption = panels.rest, None
    if (slot := layout.slots.get("caption")) and visual.caption:  # the visual takes whatever its caption leaves
        caption = set_line(replace(slot, box=room._replace(height=_MOST_SMALL_PRINT)), visual.caption, reserve)
        caption = replace(caption, box=room._replace(height=min(caption.height + 1, _MOST_SMALL_PRINT)))
        room = room._replace(height=max(room.height - caption.box.height - _CAPTION_GAP, 1))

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
        centred = [replace(paragraph, align="ctr") for paragraph in caption.paragraphs]
        texts["caption"] = replace(caption, box=caption.box._replace(top=top), paragraphs=centred)
    return Page(layout, texts, placed, panels.bars)


def _picture_merit(page: Page) -> float:
    """The picture's width, of which a little is given up for larger text."""
    sizes = [paragraph.size for paragraph in page.texts["body"].paragraphs] if "body" in page.texts else []
    return (page.visual.box.width if page.visual else 0) * (1 + max(sizes, default=0) / 70)


def compose(slide: Slide, design: Design = LITDECK, pixels: tuple[int, int] = _USUAL_PICTURE) -> Page:
    """The best page that fits, else the roomiest. `pixels` is the size of the slide's picture, if it has one."""
    fitting: list[Page] = []
    with measured_in(design.layouts["visual"].slots["visual"].font):
        for purpose in _purposes(slide):
            if purpose == "list" and fitting:
                break
            for share in _SHARES.get(purpose, (1, 1))[: None if design.adopted else -1]:
                page = _page(slide, purpose, share, design, pixels)
                if page.body_fits and page.balanced and not isinstance(slide.visual, Picture):
                    return page
                fitting += [page] * page.body_fits
    return max(fitting, key=_picture_merit, default=page)
