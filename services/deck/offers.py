"""What one of a template's layouts offers: room for a title and for content, clear of its artwork."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from .backdrop import Backdrop
from .design import ACCENT, INK, MUTED, Layout, Paint, Purpose, Role, Slot, arrangements
from .inheritance import FURNITURE, TITLES, Style, Theme
from .measuring import Align, Anchor, Box

_MARGIN, _WIDEST_MARGIN = 36, 72
_HEADER, _KICKER, _SOURCE, _FOOTER = 96, 19, 30, 17
_TITLE_SIZES, _COVER_SIZES = (28, 26, 24, 22, 20, 18, 16, 14), (44, 40, 36, 32, 28, 24, 20, 18, 16, 14, 12)
_SUBTITLE_SIZES = (22, 20, 18, 16, 14)
_BODIES = ("body", "obj", "subTitle")
_ALIGNS: dict[str, Align] = {"ctr": "ctr", "r": "r"}
_ANCHORS: dict[str, Anchor] = {"ctr": "ctr", "b": "b"}


class Offer:
    """One of the template's layouts."""

    def __init__(self, layout: Any, origin: tuple[int, int], canvas: Box, scale: float) -> None:
        self.origin, self.type, self._canvas, self._scale = origin, layout.element.get("type"), canvas, scale
        self._theme = Theme(layout)
        self._styles = [Style(shape.element, self._theme) for shape in layout.placeholders]
        shown = [style for style in self._styles if style.upright and self._box(style).area]
        self.titles = [style for style in shown if style.kind in TITLES]
        bodies = sorted((style for style in shown if style.kind in _BODIES), key=lambda style: -style.box.area)
        self._bodies = [style for style in bodies if style.box.area > bodies[0].box.area / 3]
        self._furniture = {style.kind: style for style in shown if style.kind in FURNITURE}

    def _box(self, style: Style) -> Box:
        return style.inner.scaled(1 / self._scale).clipped(self._canvas.inset(8))

    @cached_property
    def _backdrop(self) -> Backdrop:
        return Backdrop(self._theme, self._canvas, self._scale)

    @property
    def is_cover(self) -> bool:
        kinds = {style.kind for style in self._styles}
        return self.type == "title" or "ctrTitle" in kinds or (self.origin[1] == 0 and not self._is_headed)

    @property
    def _is_headed(self) -> bool:
        title = self._box(self.titles[0])
        above = all(self._box(body).top >= title.top + title.height / 2 for body in self._bodies)
        return above and title.top + title.height / 2 < self._canvas.height * 0.3

    @property
    def oddness(self) -> tuple[bool, int, int, bool]:
        """Least for a title over one body, then for a title alone."""
        others = sum(style.kind not in (*TITLES, *FURNITURE) for style in self._styles)
        special = not self._is_headed or self.is_cover or self.type == "secHead"
        rank = 0 if others == len(self._bodies) == 1 else others + 1
        return special, self.origin[0], rank, self.type not in ("obj", "tx", "titleOnly")

    def has_two_columns_like(self, other: "Offer") -> bool:
        def look(offer: "Offer") -> tuple[object, ...]:
            title = offer.titles[0]
            return offer.origin[0], title.box, title.paint, title.typeface

        two = len(self._bodies) == 2 and self.oddness[2] == 3
        if not two or look(self) != look(other):
            return False
        same_ground = self._backdrop.grounds(other.room) == other._backdrop.grounds(other.room)
        return same_ground and self._clear(other.room, other.room).area > 0.97 * other.room.area

    def _clear(self, limit: Box, given: Box) -> Box:
        """Where the artwork leaves little, it is a texture or a photograph, and the designer's own box stands."""
        clear = self._backdrop.clear_within(limit, given)
        return clear if clear and clear.area >= 0.5 * given.area else given

    @cached_property
    def _header(self) -> Box:
        title, canvas = self._box(self.titles[0]), self._canvas
        if not self._is_headed:
            return title
        middle = min(title.top + title.height / 2, title.top + _HEADER / 2 + 10)
        top = max(middle - _HEADER / 2, 12)
        bottom = min([top + _HEADER, *(max(self._box(body).top, title.bottom) for body in self._bodies)])
        limit = Box.between(title.left, top, min(title.right, canvas.width - _MARGIN), bottom)
        return self._clear(limit, title.clipped(limit))

    @cached_property
    def room(self) -> Box:
        """For the content, its source and, if the layout has no place for one, the footer."""
        canvas, header = self._canvas, self._header
        boxes = [self._box(body) for body in self._bodies]
        lowest = [self._box(style).top - 4 for style in self._furniture.values()]
        bottom = min([canvas.height - 14, *(top for top in lowest if top > canvas.height * 0.8)])
        if not boxes:
            right = max(header.right, canvas.width - max(header.left, _MARGIN))
            boxes = [Box.between(header.left, header.bottom + 30, right, bottom - 30)]
        lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
        given = Box.between(min(lefts), min(tops), max(rights), max(bottoms))
        if not self._is_headed:
            return self._clear(given, given)
        right = max(given.right, canvas.width - max(given.left, _WIDEST_MARGIN))
        limit = Box.between(given.left, header.bottom + 8, right, bottom)
        clear = self._clear(limit, given)
        return clear.after(top=clear.top + 8) if clear.top > limit.top else clear

    @property
    def space(self) -> float:
        """The room's area, less where a narrow title would crowd a sentence."""
        return min(self.room.width, self._header.width * 1.25) * self.room.height

    def _slot(self, style: Style, box: Box, sizes: tuple[int, ...], colour: str) -> Slot:
        anchor = _ANCHORS.get(style.of_shape("./p:txBody/a:bodyPr/@anchor"), "t")
        align, font = _ALIGNS.get(style.of_text("./@algn"), "l"), self._theme.family(style.typeface)
        return Slot(style.index, style.kind or "", box, sizes, colour, style.bold, anchor, align, font=font)

    def _layout(self, slots: dict[Role, Slot], ground: Box, wishes: dict[Role, Paint]) -> Layout:
        """A slot in `wishes` gets a colour of its own, which can be read on what lies behind that slot."""
        scheme, text = self._theme.scheme, self._text_style
        colours = scheme.palette_on(self._backdrop.grounds(ground)[0], text.paint)
        for role, wish in wishes.items():
            if role in slots:
                colours[role] = scheme.legible(wish, self._backdrop.grounds(slots[role].box))
                slots[role] = replace(slots[role], colour=role)
        family = self._theme.family(text.typeface)
        stated = {
            role: replace(slot, stated=True, font=slot.font if role == "title" else family)
            for role, slot in slots.items()
        }
        return Layout(self._theme.layout.name, stated, origin=self.origin, colours=colours, typeface=text.typeface)

    @cached_property
    def _text_style(self) -> Style:
        in_master = (Style(shape.element, self._theme) for shape in self._theme.master.placeholders)
        return next(iter(self._bodies), None) or next((s for s in in_master if s.kind == "body"), self.titles[0])

    def _footer(self, room: Box) -> tuple[Slot, Box]:
        """The footer, and the room that it leaves."""
        style, number = self._furniture.get("ftr"), self._furniture.get("sldNum")
        if style and (given := self._box(style)).top >= room.bottom:
            limit = Box(room.left, given.top + (given.height - _FOOTER) / 2, room.width, _FOOTER)
            if number and min((taken := self._box(number)).shared_with(limit)) > 0:
                sides = limit._replace(width=taken.left - 12 - limit.left), limit.after(left=taken.right + 12)
                limit = max(sides, key=lambda side: side.width)
            if (box := self._backdrop.clear_within(limit, limit)) and box.height == _FOOTER and box.width > 400:
                return Slot(style.index, "ftr", box, (12,), anchor="ctr"), room
        box = Box(room.left, room.bottom - _FOOTER, room.width, _FOOTER)
        return Slot(0, "", box, (12,), anchor="ctr"), room._replace(height=room.height - _FOOTER - 2)

    def content(self, like: "Offer | None" = None) -> dict[Purpose, Layout]:
        header, (footer, room) = (like or self)._header, self._footer((like or self).room)
        title = self._slot(self.titles[0], header, _TITLE_SIZES, INK)
        barred = self.titles[0].of_shape("p:spPr/a:solidFill | p:spPr/a:gradFill") is not None
        if barred:  # the placeholder is its own bar, which must stay where it is
            whole = self.titles[0].box.scaled(1 / self._scale).clipped(self._canvas)
            title = replace(title, box=whole, inset=6, anchor="ctr")
        if header.height >= _HEADER * 0.75 and not barred:
            kicker = header._replace(height=_KICKER)
            title = replace(title, box=header.after(top=kicker.bottom + 2), anchor="t")
        else:
            kicker, room = room._replace(height=_KICKER), room.after(top=room.top + _KICKER + 6)
        source = Box(room.left, room.bottom - _SOURCE, room.width, _SOURCE)
        frame: dict[Role, Slot] = {
            "title": title,
            "kicker": Slot(0, "", kicker, (14, 12), bold=True, align=title.align),
            "source": Slot(0, "", source, (12,), MUTED, anchor="b"),
            "footer": footer,
        }
        if number := self._furniture.get("sldNum"):
            frame["number"] = Slot(number.index, "sldNum", self._box(number), (12,))
        palette = self._layout({}, room, {}).colours
        on_same_ground = self._backdrop.grounds(kicker)[0] == self._backdrop.grounds(room)[0]
        wishes: dict[Role, Paint] = {
            "title": self.titles[0].paint,
            "kicker": palette[ACCENT] if on_same_ground else self.titles[0].paint,
            "footer": palette[MUTED],
        }
        plans = arrangements(frame, room._replace(height=room.height - _SOURCE - 2))
        return {
            purpose: replace(self._layout(self._seated(plan.slots), room, wishes), room=plan.room)
            for purpose, plan in plans.items()
        }

    def _seated(self, slots: dict[Role, Slot]) -> dict[Role, Slot]:
        """Content takes the layout's placeholders while they last, and text boxes after that."""
        seats, seated = sorted(self._bodies, key=lambda style: (style.box.left, style.box.top)), dict(slots)
        for role in ("body", "second", "third", "visual", "caption"):
            if role in slots:
                takes = seats and role != "caption" and (role != "visual" or seats[0].kind == "obj")
                seat = seats.pop(0) if takes else None
                seated[role] = replace(slots[role], index=seat.index if seat else 0, type=(seat and seat.kind) or "")
        return seated

    def _cover_boxes(self) -> tuple[Box, Box]:
        """The title's, and the subtitle's with any free room under it."""
        title = self._box(self.titles[0])
        if self._bodies:
            below = self._box(self._bodies[0])
        else:
            title = title._replace(height=title.height * 0.65) if self._box(self.titles[0]).height > 150 else title
            below = title._replace(top=title.bottom + 6, height=60).clipped(self._canvas)
        if below.top < title.top + title.height / 2:
            return title, below
        if below.shared_with(title)[0]:
            below = below._replace(top=max(below.top, title.bottom + 6))
        limit = below._replace(height=max(below.height, 130)).clipped(self._canvas.inset(20))
        return title, self._clear(limit, below)

    def opening(self) -> Layout:
        """A cover or a section's heading."""
        style, canvas = self.titles[0], self._canvas
        box, below = self._cover_boxes()
        body = self._slot((self._bodies or self.titles)[0], below, _SUBTITLE_SIZES, INK)
        if not self._bodies:
            body = replace(body, index=0, type="", anchor="t")
        footer = Box(below.left, below.bottom - 2 * _FOOTER, below.width, 2 * _FOOTER)
        if below.height < 100:
            footer = Box(_MARGIN, canvas.height - 8 - _FOOTER, canvas.width - 2 * _MARGIN, _FOOTER)
        else:
            below = below._replace(height=below.height - footer.height)
        above = Box.between(box.left, min(box.top, 20), box.right, box.bottom)
        sizes = tuple(size for size in _COVER_SIZES if size <= max(style.size / self._scale, 32))
        slots: dict[Role, Slot] = {
            "title": replace(self._slot(style, box, sizes, INK), roomier=self._clear(above, box)),
            "body": replace(body, box=below, bold=False),
            "footer": Slot(0, "", footer, (14, 12), anchor="b", align=body.align),
        }
        subtitle = (self._bodies[0] if self._bodies else style).paint
        return self._layout(slots, below, {"title": style.paint, "body": subtitle, "footer": subtitle})
