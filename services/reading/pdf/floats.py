"""Finding the figure or table that each caption belongs to."""

from dataclasses import dataclass, field
from functools import cached_property

from ..labels import label_of, without_number
from ..models import Figure, Table
from .hyphens import Spelling
from .shapes import Block, Body, Box, Page, Role, around
from .tables import rows_of

SMALLEST_FIGURE = 20  # points
MOST_CAPTIONS = 24  # on a page; more make a list of figures


@dataclass
class Floats:
    figures: list[tuple[Figure, Box | None]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def floats_of(page: Page, body: Body, spelling: Spelling, title: Block | None) -> Floats:
    """Also marks the blocks that lie inside them, so that they stay out of the text."""
    floats = Floats()
    captions = [(b, label) for b in page.blocks if b.role is Role.CAPTION and (label := label_of(b.text))]
    if not captions or len(captions) > MOST_CAPTIONS:
        return floats
    space = _Space(page, body, title)
    for block, label in captions:
        if label.kind not in ("Figure", "Scheme"):
            inside = space.take_table(block)
            if label.kind == "Table":
                rows = rows_of([line for part in inside for line in part.lines])
                caption = spelling.joined(line.text for line in block.lines)
                floats.tables.append(Table(label=label.name, caption=caption, page=page.number, rows=rows))
    for block, label in captions:
        if label.kind in ("Figure", "Scheme"):
            caption = spelling.joined(line.text for line in block.lines)
            floats.figures.append(
                (Figure(label=label.name, caption=caption, page=page.number), space.take_figure(block))
            )
    floats.figures.sort(key=lambda found: (len(found[0].label), found[0].label))
    floats.tables.sort(key=lambda table: (len(table.label), table.label))
    return floats


def _is_rule(box: Box) -> bool:
    return box.height < 3.5 and box.width > 15


class _Space:
    """The parts of a page that no caption has claimed yet."""

    def __init__(self, page: Page, body: Body, title: Block | None) -> None:
        self.page, self.body = page, body
        heads = [line.box.bottom for line in page.furniture if line.box.y < page.height / 2]
        feet = [line.box.top for line in page.furniture if line.box.y > page.height / 2]
        self.area = Box(0, max(heads, default=0) + 1, page.width, min(feet, default=page.height) - 1)
        self.drawings = [box for box in page.drawings if not self._decorates(box)]
        self.captions = [block.box for block in page.blocks if block.role is Role.CAPTION]
        self.taken = [title.box] if title and title.page == page.number else []

    def _decorates(self, box: Box) -> bool:
        """A running head's rule or logo."""
        if _is_rule(box) and box.width > 0.5 * self.page.width and box.y < self.area.top + 10:
            return not any(b.role is Role.CAPTION and 0 < b.box.top - box.y < 8 for b in self.page.blocks)
        behind_head = box.height < 50 and any(box.holds_centre_of(line.box) for line in self.page.furniture)
        return behind_head or box.y < self.area.top or box.y > self.area.bottom

    def _loose(self) -> list[Block]:
        return [block for block in self.page.blocks if block.role in (Role.TEXT, Role.HEADING)]

    def _walls(self, caption: Box) -> list[Box]:
        prose = [block.box for block in self._loose() if block.prose]
        return [*prose, *self.taken, *(box for box in self.captions if box is not caption)]

    def _lane(self, caption: Box) -> Box:
        """The caption's column, or the page's whole width."""
        left, right, middle = 0.0, self.page.width, self.page.width / 2
        if self.body.width < 0.5 * self.page.width:
            left, right = (left, middle + 4) if caption.right < middle + 10 else (left, right)
            left = middle - 4 if caption.left > middle - 10 else left
        for wall in self._walls(caption):
            if wall.shared_height(caption) > 0:
                if wall.right <= caption.left:
                    left = max(left, wall.right + 1 if wall not in self.captions else (wall.right + caption.left) / 2)
                elif wall.left >= caption.right:
                    right = min(right, wall.left - 1 if wall not in self.captions else (wall.left + caption.right) / 2)
        return Box(left, self.area.top, right, self.area.bottom)

    @cached_property
    def _habit(self) -> int:
        """Where this page's tables lie, going by the clear cases: 1 is below their captions, -1 above, 0 unknown."""
        captions = [b for b in self.page.blocks if b.role is Role.CAPTION and b.text.lower().startswith("t")]
        sides = [(self._table_side(caption, 1)[0], self._table_side(caption, -1)[0]) for caption in captions]
        votes = sum((above > below + 25) - (below > above + 25) for below, above in sides)
        return (votes > 0) - (votes < 0)

    def take_table(self, caption: Block) -> list[Block]:
        below, above = (self._table_side(caption, sign) for sign in (1, -1))
        _, blocks, boxes = below if below[0] <= above[0] + 20 * self._habit else above
        if not boxes:
            return []
        region = around(boxes)
        self._claim(region, blocks)
        return blocks

    def _table_side(self, caption: Block, sign: int) -> tuple[float, list[Block], list[Box]]:
        """What could be the table below (1) or above (-1) the caption, with how far from it that starts."""
        edge = caption.box.bottom if sign > 0 else caption.box.top
        lane, em = self._lane(caption.box), self.body.size

        def near(box: Box) -> float:
            return box.top - edge if sign > 0 else edge - box.bottom

        def far(box: Box) -> float:
            return near(box) + box.height

        rules = [b for b in self.drawings if _is_rule(b) and near(b) > -2 and b.shared_width(lane) > 0.4 * b.width]
        rules = _joined_rules(rules, sign)
        first = next((rule for rule in rules if rule.shared_width(caption.box.grown(40)) > 0), None)
        if first and near(first) < 3.5 * em:
            lane = Box(min(lane.left, first.left), lane.top, max(lane.right, first.right), lane.bottom)
        walls = [box for box in (*self.captions, *self.taken) if box is not caption.box and near(box) > -2]
        limit = min((near(box) for box in walls if box.shared_width(caption.box) > 0), default=self.page.height)
        blocks = [b for b in self._loose() if -2 < near(b.box) < limit and lane.left < b.box.x < lane.right]
        blocks.sort(key=lambda block: near(block.box))
        ruled: list[Box] = []
        if first and near(first) < min(3.5 * em, limit):
            for rule in rules:
                if near(rule) < limit and abs(rule.left - first.left) < 4 and abs(rule.right - first.right) < 4:
                    between = [b for b in blocks if ruled and near(ruled[-1]) < near(b.box) < near(rule)]
                    if self._interrupts(between, first, caption) or (
                        ruled and not between and near(rule) - near(ruled[-1]) > 4 * em
                    ):
                        break
                    ruled.append(rule)
        reach = far(ruled[-1]) if len(ruled) > 1 else 0
        inside = [b for b in blocks if near(b.box) < reach and first and b.box.shared_width(first) > 0]
        if any(block.prose and first and near(block.box) < near(first) for block in inside):
            return float("inf"), [], []
        if len({round(line.baseline) for block in inside for line in block.lines}) < 2 + (len(ruled) < 3):
            for block in blocks[len(inside) :]:  # no rule closes it: it goes on until the text resumes
                titled = block.role is Role.HEADING and (inside or without_number(block.text)[1])
                resumes = block.prose or (titled and self._is_alone(block, blocks))
                if resumes or near(block.box) - reach > (2 if inside else 3.5) * em:
                    break
                inside.append(block)
                reach = max(reach, far(block.box))
        boxes = [*ruled, *(block.box for block in inside)]
        if not inside:
            pictures = [
                b for b in self.drawings if -2 < near(b) < 3 * em and b.height > 30 and lane.left < b.x < lane.right
            ]
            return (100.0 if pictures else float("inf")), [], pictures
        return min(map(near, boxes)) + (0 if len(ruled) > 1 else 30) + (0 if sign > 0 else 4), inside, boxes

    def _interrupts(self, blocks: list[Block], rule: Box, caption: Block) -> bool:
        """Running text between two rules shows that the second belongs to something else."""
        if not caption.text.lower().startswith("t"):
            return False
        wide = [b for b in blocks if b.prose and b.box.shared_width(rule) > 0 and b.box.width > 0.93 * rule.width]
        return any(len(block.lines) > 1 and self._is_alone(block, blocks) for block in wide)

    @staticmethod
    def _is_alone(block: Block, others: list[Block]) -> bool:
        return not any(other is not block and other.box.shared_height(block.box) > 0 for other in others)

    def take_figure(self, caption: Block) -> Box | None:
        for room in self._rooms(caption.box):
            if found := self._figure_in(room, caption.box):
                return found
        return None

    def _rooms(self, caption: Box) -> list[Box]:
        """Where the figure may be: above its caption, beside it, or below it."""
        walls = [wall for wall in self._walls(caption) if not self._is_drawn_over(wall, caption)]
        lane = self._lane(caption)
        facing = [
            wall for wall in walls if wall.shared_width(caption) > 0 or wall.shared_width(lane) > 0.9 * lane.width
        ]
        top = max((wall.bottom + 1 for wall in facing if wall.y < caption.top), default=lane.top)
        bottom = min((wall.top - 1 for wall in facing if wall.y > caption.bottom), default=lane.bottom)
        rooms = [self._widened(Box(lane.left, top, lane.right, caption.top - 1), caption, walls)]
        for left, right in ((caption.right + 2, self.page.width), (0, caption.left - 2)):
            beside = [b for b in self.drawings if left < b.x < right and b.shared_height(caption) > 0]
            if beside and not any(wall.shared_height(caption) > 0 and left < wall.x < right for wall in walls):
                across = [wall for wall in walls if wall.shared_width(around(beside)) > 0]
                upper = max((wall.bottom + 1 for wall in across if wall.y < caption.top), default=lane.top)
                lower = min((wall.top - 1 for wall in across if wall.y > caption.bottom), default=lane.bottom)
                rooms.append(Box(left, upper, right, lower))
        return [*rooms, self._widened(Box(lane.left, caption.bottom + 1, lane.right, bottom), caption, walls)]

    def _is_drawn_over(self, wall: Box, caption: Box) -> bool:
        """Sentences in a frame just above a caption are part of the figure."""
        if wall in self.captions or wall in self.taken:
            return False
        frames = (box for box in self.drawings if 0 < caption.top - box.bottom + 2 < 25 and box.height > wall.height)
        return any(
            box.top < wall.top and box.left < wall.left and box.right > wall.right and box.bottom > wall.y
            for box in frames
        )

    def _widened(self, room: Box, caption: Box, walls: list[Box]) -> Box:
        """A wide figure may have a short caption, and text may wrap around a narrow one."""
        own = [box.within(room) for box in self.drawings if room.holds_centre_of(box)]
        crossing = [b for b in self.drawings if room.top < b.y < room.bottom and b.shared_width(room) > 15]
        if not crossing:
            return room
        span = around(own or crossing).within(room)
        left, right = room.left, room.right
        if any(box.left < left - 15 or box.right > right + 15 for box in crossing):
            left, right = 0, self.page.width
        for wall in walls:
            if wall.shared_height(span) > 3 or wall.shared_height(caption) > 0:
                if wall.right <= caption.left + 2:
                    left = max(left, room.left if wall in self.captions else wall.right + 1)
                elif wall.left >= caption.right - 2:
                    right = min(right, room.right if wall in self.captions else wall.left - 1)
        return Box(left, room.top, right, room.bottom)

    def _figure_in(self, room: Box, caption: Box) -> Box | None:
        if room.height < SMALLEST_FIGURE or room.width < SMALLEST_FIGURE:
            return None
        shapes = [
            box.within(room)
            for box in self.drawings
            if room.holds_centre_of(box) or min(box.shared_width(room), box.shared_height(room)) > 3 * SMALLEST_FIGURE
        ]
        if not shapes or around(shapes).height < SMALLEST_FIGURE:
            return None
        solid = [box for box in shapes if box.height > 3.5]
        reach = around(solid or shapes).grown(self.body.size)  # a rule further off is a formula's or a footnote's
        region = around(box for box in shapes if box.shared_height(reach) > -1)
        blocks = [block for block in self._loose() if room.holds_centre_of(block.box)]
        inside: list[Block] = []
        for block in sorted(blocks, key=lambda block: -block.box.shared_height(region)):
            gap = -block.box.shared_height(region)
            if block.role is Role.HEADING and without_number(block.text)[1] and gap > 0:
                continue
            in_text = block.size > 0.95 * self.body.size and not block.lines[0].pieces[0].embedded
            centred = abs(block.box.x - region.x) < 0.15 * region.width and block.box.width < 0.8 * region.width
            titles_panel = centred or (
                len(block.text) < 30 and block.box.left > region.left + 5 and not block.font.bold
            )
            before_caption = block.box.y > region.y and room.bottom < caption.y  # such as "(a)" and "(b)"
            apart = gap > (0.9 if in_text else 2) * self.body.size or (in_text and not titles_panel)
            if gap > -0.3 * block.size and apart and not (before_caption and gap < 4 * self.body.size):
                continue
            inside.append(block)
            region = around([region, block.box])
        self._claim(region, inside)
        texts = [block.box for block in blocks if block not in inside and block.box.bottom < region.top + 3]
        return region.grown(3).within(room._replace(top=max((box.bottom for box in texts), default=room.top)))

    def _claim(self, region: Box, blocks: list[Block]) -> None:
        for block in blocks:
            block.role = Role.FLOAT
        self.taken.append(region)
        margin = region.grown(2)
        self.drawings = [b for b in self.drawings if not (margin.holds_centre_of(b) and b.width < 1.3 * margin.width)]


def _joined_rules(rules: list[Box], sign: int) -> list[Box]:
    """Word draws a rule cell by cell."""
    joined: list[Box] = []
    for rule in sorted(rules, key=lambda rule: (sign * round(rule.y), rule.left)):
        if joined and abs(joined[-1].y - rule.y) < 1 and rule.left - joined[-1].right < 3:
            joined[-1] = around([joined[-1], rule])
        else:
            joined.append(rule)
    return joined
