"""Following the text from block to block, into sections and paragraphs."""

import re
from dataclasses import dataclass, field

from ..labels import ABSTRACT, BACK_MATTER, FRONT_MATTER, REFERENCES, USUAL_HEADING, without_number
from ..models import Paragraph, Section
from .hyphens import Spelling
from .interruptions import has_relation, is_finished, without_interruptions
from .levels import heading_levels
from .lines import line_of
from .references import unheaded_start
from .roles import is_formula, run_in_heading
from .shapes import Block, Body, Line, Role

LONGEST_ABSTRACT = 3_500  # characters

_ITEM = re.compile(r"[•▪●◦∙] ?|[-–] (?=[A-Za-z])|(\(?\d{1,2}[.)]|\([a-z]\)|\([ivx]+\)) (?=[A-Z])")
_BULLET = re.compile(r"^(?:[•▪●◦∙] ?|[-–] (?=[A-Z][a-z]))")
_LEGENDS = re.compile(r"(?i)(figure|table) (legends|captions):?|affiliations?:")
_ABSTRACT_PART = re.compile(
    r"(?i)background|introduction|context|objective|aim|purpose|method|material|design|setting|participant|result"
    r"|(main|principal) |finding|conclusion|interpretation"
)
_LAST_PART = re.compile(r"(?i)conclu|interpretation")
_NOTICE = re.compile(
    r"©|\(c\) ?(19|20)\d\d|[Aa]ll rights reserved|[Cc]reative ?[Cc]ommons|Permission to make digital|\S@\S+\.\w"
    r"|[Cc]orresponding author|Copyright (19|20)\d\d|^Manuscript received|^Received:? \d"
)


@dataclass
class _Draft:
    """A paragraph that may yet go on."""

    paragraph: Paragraph
    parts: list[str]
    length: int
    line: Line
    block: Block
    full: bool = False  # its last line reaches the right edge


@dataclass
class Flow:
    body: Body
    spelling: Spelling
    sections: list[Section] = field(default_factory=list)
    reference_blocks: list[Block] = field(default_factory=list)
    _draft: _Draft | None = None
    _size: float | None = None  # of this section's text, which may differ from the body's
    _level: int = 0  # of the last heading on a line of its own
    _under_bold: bool = False  # a bold run-in heading has come since then
    _in_references: bool = False
    _skipping: bool = False  # under a heading such as "Keywords"
    _abstract: Block | None = None  # its first block, while it lasts
    _parts: list[Block] = field(default_factory=list)  # the headings within a structured abstract

    def read(self, blocks: list[Block], abstract: Block | None) -> None:
        blocks = without_interruptions(blocks, self.body)
        levels = heading_levels(blocks)
        first_reference = unheaded_start(blocks)
        pages: dict[int, list[Block]] = {}
        for block in blocks:
            pages.setdefault(block.page, []).append(block)
        for block in blocks:
            if block is abstract:
                self._open("Abstract", 1)
                self._abstract_block(block)
            elif block is first_reference:
                self._close()
                self._in_references = True
                self.reference_blocks.append(block)
            elif block.role is Role.HEADING and not (self._in_references and self._is_reference(block)):
                self._heading(block, levels[block])
            elif self._in_references and not self._ends_references(block):
                self.reference_blocks.append(block)
            elif block.role is Role.TEXT:
                self._text(block, pages[block.page])
        self._close()

    def _heading(self, block: Block, level: int) -> None:
        text = self.spelling.joined(line.text for line in block.lines)
        words, numbered = without_number(text)
        pieces = block.lines[0].pieces
        if (
            not numbered
            and re.match(r"[A-Z] ", words)
            and len(pieces) > 1
            and pieces[1].left - pieces[0].right > 0.6 * block.size
        ):
            words, level = words[2:], 1  # an appendix's letter
        if REFERENCES.fullmatch(words):
            self._close()
            self._in_references, self._abstract = True, None
        elif FRONT_MATTER.match(words) or _LEGENDS.fullmatch(words):
            self._skipping, self._abstract = True, None
        elif self._abstract and not numbered and self._is_part_of_abstract(block):
            self._close()  # "Background", "Methods" and so on within the abstract
        else:
            self._open(words.rstrip(".: "), level)
            self._level, self._under_bold = level, False

    def _is_part_of_abstract(self, block: Block) -> bool:
        """A structured abstract opens with such a heading, and ends where one comes again or is set larger."""
        like_first = bool(self._parts) and block.font == self._parts[0].font and block.size < self.body.size
        if not (_ABSTRACT_PART.match(block.text) or like_first) or self._abstract is None:
            return False
        if not self._parts:
            belongs = not self.sections[-1].paragraphs
        else:
            fresh = all(part.text.lower() != block.text.lower() for part in self._parts)
            belongs = fresh and block.size == self._parts[0].size and not _LAST_PART.match(self._parts[-1].text)
        self._parts += [block] * belongs
        return belongs

    def _is_reference(self, block: Block) -> bool:
        """A line of an entry may be all in italics or capitals."""
        plain = not block.lines[0].bold and block.size < 1.05 * self.body.size and not block.text.isupper()
        return plain and not USUAL_HEADING.fullmatch(block.text) and not re.match(r"[A-Z][.\d]* ", block.text)

    def _open(self, heading: str, level: int) -> None:
        self._close()
        self.sections.append(Section(heading=heading, level=level))
        self._size, self._in_references, self._skipping, self._abstract = None, False, False, None

    def _abstract_block(self, block: Block) -> None:
        self._abstract = block
        lines = list(block.lines)
        if label := ABSTRACT.match(lines[0].text):
            rest = lines[0].text[label.end() :]
            lines[0] = line_of(lines[0].pieces)
            lines[0].text = rest
        if lines := [line for line in lines if line.text]:
            self._size = block.size
            self._lines(lines, block, block.box.left, block.box.right)

    def _ends_references(self, block: Block) -> bool:
        """A heading run into its paragraph, such as "Funding:", ends the list too."""
        found = run_in_heading(block.lines[0])
        return bool(found and BACK_MATTER.match(found[0]))

    def _text(self, block: Block, neighbours: list[Block]) -> None:
        if block.lines[0].pieces[0].embedded:
            return
        if len(block.text) < 12 and not re.search(r"[^\W\d_]{3}|\.$", block.text):
            return  # part of a fraction or a sum
        wordy = len(block.text) > 60 and all(line.widest_gap < 1.5 for line in block.lines[:2])
        if FRONT_MATTER.match(block.text):
            return
        if _NOTICE.search(block.text) and block.page == 1 and len(block.text) < 700 and not self._is_abstract(block):
            return
        if self._skipping:
            if not (block.prose and len(block.lines) > 3 and block.text.count(". ") > 1):
                return
            self._open("", 1)
        if self._size is None and wordy and self.sections:
            self._size = block.size
        own_size = self._size is not None and abs(block.size - self._size) < 0.03 * block.size
        if not (self.body.has_size(block.size) or own_size):
            if not self._is_small_print_of_the_text(block, wordy):
                return
        elif self._abstract and self.sections[-1].paragraphs and self._ends_abstract(block):
            self._open("", 1)
        column = [b.box for b in neighbours if b.prose and b.box.shared_width(block.box) > 0]
        nearest = min(
            column,
            key=lambda box: (box.width < 0.8 * self.body.width, -box.shared_height(block.box)),
            default=block.box,
        )
        edges = block.box if (block.prose and len(block.lines) > 2) or not self.body.has_size(block.size) else nearest
        self._lines(block.lines, block, min(edges.left, block.box.left), edges.right)

    def _ends_abstract(self, block: Block) -> bool:
        """Some papers go on from the abstract to the introduction with no heading."""
        draft, first = self._draft, self._abstract
        if not (draft and first and block.prose):
            return False
        if not self._is_abstract(block):
            return True
        length = draft.length + sum(len(paragraph.text) for paragraph in self.sections[-1].paragraphs)
        unlabelled = not ABSTRACT.match(first.lines[0].text) and not run_in_heading(block.lines[0])
        return is_finished(draft.parts[-1]) and length > (500 if unlabelled else LONGEST_ABSTRACT)

    def _is_abstract(self, block: Block) -> bool:
        if self._abstract is None:
            return False
        first = self._draft.block if self._draft else self._abstract
        return (
            first.role is Role.HEADING
            or bool(self._parts)
            or (abs(block.size - first.size) < 0.2 and block.font == first.font)
        )

    def _is_small_print_of_the_text(self, block: Block, wordy: bool) -> bool:
        """Larger type, and statements under a run-in heading, belong to the text; footnotes do not."""
        if not wordy or block.page == 1:
            return False
        return block.size > self.body.size or (
            block.size > 0.8 * self.body.size and bool(run_in_heading(block.lines[0]))
        )

    def _lines(self, lines: list[Line], block: Block, left: float, right: float) -> None:
        for index, line in enumerate(lines):
            awaited = self._draft and self._draft.full and not is_finished(self._draft.parts[-1])
            flush = line.box.left < left + (3 if block.prose else 0.5) * line.size and line.widest_gap < 1.5
            if not (flush and (awaited or block.prose)) and is_formula(line, left):  # statistics are prose
                if len(line.text) > 6 and not (self._draft and self._draft.full and not has_relation(line)):
                    self._close()
                continue
            following = lines[index + 1] if index + 1 < len(lines) else None
            if self._starts_paragraph(line, following, block, left):
                self._close()
                if FRONT_MATTER.match(line.text) and block.page <= 2:
                    return
                while not self._abstract and (found := run_in_heading(line)):
                    words, level = without_number(found[0])
                    if FRONT_MATTER.match(words):
                        return
                    self._under_bold = self._under_bold or line.pieces[0].font.bold
                    deeper = self._under_bold and not line.pieces[0].font.bold
                    self._open(words, level or (1 if BACK_MATTER.match(words) else max(self._level, 0) + 1 + deeper))
                    self._size, line = block.size, found[1]
            self._add(line, block, line.box.right > right - 0.15 * (right - left))

    def _starts_paragraph(self, line: Line, following: Line | None, block: Block, left: float) -> bool:
        draft = self._draft
        if draft is None or (_BULLET.match(line.text) and line.text[0] not in "-–"):
            return True
        finished = is_finished(draft.parts[-1])
        if FRONT_MATTER.match(line.text) and line.pieces[0].font != draft.line.font:
            return True
        if draft.block is block:
            indented = line.box.left - draft.line.box.left > 0.6 * line.size
            hangs = following is not None and abs(following.box.left - line.box.left) < 1 and draft.full
            opens = _ITEM.match(line.text) or (line.pieces[0].font.bold and not draft.line.pieces[-1].font.bold)
            if not finished:
                return bool(_ITEM.match(line.text)) and not draft.full
            room = block.box.right - draft.line.box.right > line.pieces[0].right - line.pieces[0].left + line.size
            return not line.text[0].islower() and ((indented and not hangs) or room or bool(opens))
        if line.text[0].islower():
            return finished and not draft.full
        if (finished or line.pieces[0].font.bold) and run_in_heading(line):
            return True
        moved_on = block.page != draft.block.page or line.baseline < draft.line.baseline
        if finished:
            reaches_edge = draft.line.box.right > draft.block.box.right - line.size and draft.full
            return not (moved_on and reaches_edge and line.box.left - left < 0.5 * line.size)
        return not draft.full or bool(_ITEM.match(line.text))

    def _add(self, line: Line, block: Block, full: bool) -> None:
        draft = self._draft
        if draft and block.page > draft.block.page + 1:
            # Pages of figures lie between: each has its break at the same place, so that pages still count up.
            draft.paragraph.page_breaks += [draft.length] * (block.page - draft.block.page - 1)
        if draft is None:
            text = _BULLET.sub("", line.text)
            if not text:
                return
            if not self.sections:
                self.sections.append(Section(heading=""))
            self._draft = _Draft(Paragraph(text="", page=block.page), [text], len(text), line, block, full)
            self.sections[-1].paragraphs.append(self._draft.paragraph)
            return
        last = draft.parts[-1]
        cut, between = self.spelling.seam(last, line.text)
        draft.parts[-1] = last[: len(last) - cut] + between
        draft.length += len(between) - cut
        if block.page != draft.block.page:
            draft.paragraph.page_breaks.append(draft.length)
        draft.parts.append(line.text)
        draft.length += len(line.text)
        draft.line, draft.block, draft.full = line, block, full

    def _close(self) -> None:
        if self._draft:
            text = self._draft.paragraph.text = "".join(self._draft.parts)
            if len(re.findall(r"[^\W\d_]{2,}", text)) < 3 - text.endswith("."):
                self.sections[-1].paragraphs.pop()  # a scrap of a formula or a drawing
        self._draft = None
