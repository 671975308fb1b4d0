"""Telling prose, headings, captions and formulas apart by how they are set."""

import re
from collections import Counter

from ..labels import ABSTRACT, REFERENCES, USUAL_HEADING, label_of, without_number
from .lines import TYPEWRITER, line_of
from .shapes import Block, Body, Line, Role

LONGEST_HEADING = 22  # words
LONGEST_RUN_IN = 10
MOST_CELLS = 600  # on a page

_WORD = re.compile(r"(?<![\w^])[A-Za-zÀ-ž][a-zß-ž]{2,}(?![\w(])|\b(?:a|an|as|at|be|by|in|is|it|of|on|or|to|we)\b")
_OPERATOR = re.compile(r"[=≈≤≥∑∏∫←→∝∈∇∂√≡]")
_FUNCTIONS = frozenset(["max", "min", "log", "exp", "arg", "argmax", "argmin", "sin", "cos", "tan", "lim", "sup"])
_ABSTRACT_OPENING = re.compile(r"(BACKGROUND|OBJECTIVE|AIM|PURPOSE|CONTEXT)[A-Z /&]{0,20}")
_STATEMENT = re.compile(
    r"(?i)(theorem|lemma|definition|proposition|corollary|remark|assumption)(?!s? (and|of) )|proof|step \d"
)


def is_caption(block: Block, body: Body) -> bool:
    line = block.lines[0]
    label = label_of(line.text)
    if label is None:
        return False
    if label.mark in ("–", "-") and label.rest[:1].isdigit():
        return False  # a range
    if label.rest.lower().startswith("(cont"):
        return True
    if label.mark or not label.rest:
        return block.text != line.text or bool(label.rest) or label.mark != "."
    set_off = line.pieces[0].font != line.pieces[-1].font or not body.has_size(line.size) or line.bold
    return label.rest[0].isupper() or (set_off and line.pieces[0].font.bold and label.rest[0] != "(")


def is_prose(block: Block, body: Body) -> bool:
    if block.lines[0].pieces[0].embedded or not body.has_size(block.size):
        return False
    even = [line for line in block.lines if line.widest_gap < 1.1 and _word_share(line) > 0.5]
    full = [line for line in even if line.box.width > 0.85 * body.width]
    if len(even) < len(block.lines) / 2:
        return False
    wrapped = sum(len(line.pieces) > 4 and line.box.right > block.box.right - 1 for line in even) >= 4
    return bool(full) or wrapped


def _word_share(line: Line) -> float:
    plain = " ".join(p.text for p in line.pieces if not p.font.math and p.size > 0.85 * line.size)
    letters = sum(len(word) for word in _WORD.findall(plain) if word not in _FUNCTIONS)
    letters += sum(len(word) for word in plain.split() if not word.isascii() and len(word) > 3 and word.isalpha())
    return letters / sum(len(piece.text) for piece in line.pieces)


def is_formula(line: Line, margin: float) -> bool:
    """A line of symbols set off from the margin, or a stray part of one."""
    share, indent = _word_share(line), (line.box.left - margin) / line.size
    symbols = bool(_OPERATOR.search(line.text)) or any(piece.font.math for piece in line.pieces)
    if re.fullmatch(r"\([A-Z]?[\d.]{1,5}[a-z]?\)", line.text):
        return True
    if symbols and re.search(r"\(\d{1,3}[a-z]?\)$", line.text) and share < 0.45:
        return True
    if abs(indent) < 0.5:
        return share < 0.1 and "=" in line.text and len(line.text) > 25 and not line.text.endswith(".")
    if symbols:
        return share < (0.5 if indent > 3.5 else 0.15) and not line.text.startswith("•")
    return indent > 3.5 and share < 0.3 and len(line.text) < 25


def is_heading(block: Block, body: Body) -> bool:
    text, first = block.text, block.lines[0]
    if first.pieces[0].embedded or len(block.lines) > 3 or len(text.split()) > LONGEST_HEADING:
        return False
    words, level = without_number(text)
    if REFERENCES.fullmatch(words) or ABSTRACT.fullmatch(words):
        return words[0].isupper() and (first.bold or words.isupper() or words[-1] != ".")
    letters = sum(map(str.isalpha, words))
    if letters < 3 or letters < 0.55 * len(words) or _OPERATOR.search(text) or first.widest_gap > 1.6:
        return False
    if block.size < 0.84 * body.size or words.endswith((",", ";")) or "@" in words or block.font.math:
        return False
    if (_STATEMENT.match(text) and block.size < 1.09 * body.size) or not re.search(r"[^\W\d_]{3}", words):
        return False
    if words.split()[0].islower() and not level:
        return False
    larger = block.size > 1.09 * body.size
    bold, italic = all(line.bold for line in block.lines), all(line.italic for line in block.lines)
    capitals = words.isupper() and letters > 4
    sentence = words.endswith(".")
    if larger or (bold and not body.font.bold):
        return not sentence or len(words.split()) <= 8
    if sentence or words.endswith(":"):
        return False
    other_font = block.font.name != body.font.name and not block.font.math
    if other_font and not level and TYPEWRITER.search(block.font.name):
        return False  # a line of code
    if level:
        return italic or capitals or other_font or (level > 1 and words[0].isupper())
    if USUAL_HEADING.fullmatch(words):
        return True
    short = len(block.lines) == 1 and block.box.width < 0.8 * body.width and body.has_size(block.size)
    if capitals and other_font and len(block.lines) == 1 and _ABSTRACT_OPENING.fullmatch(words):
        return True
    one_font = other_font and all(piece.font == block.font for piece in first.pieces) and words[0].isupper()
    return short and (capitals or ((italic or one_font) and len(words) > 5)) and not re.search(r"[(\[]", words)


def run_in_heading(line: Line) -> tuple[str, Line] | None:
    """Split a paragraph's first line after a heading that opens it in bold or italics."""
    pieces = line.pieces
    numbered = (without_number(line.text)[1] or 0) > 1
    face = "bold" if pieces[min(numbered, len(pieces) - 1)].font.bold else "italic"
    plain = (i for i, p in enumerate(pieces) if not getattr(p.font, face) and any(map(str.isalnum, p.text)))
    cut = next((i for i in plain if i or not numbered), 0)
    if cut == 0 or pieces[0].font.math or re.match(r"\d+\. ", line.text):  # the last opens an item of a list
        return None
    heading, rest = line_of(pieces[:cut]).text, line_of(pieces[cut:])
    gap = (pieces[cut].left - pieces[cut - 1].right) / line.size
    closed = heading.endswith((".", ":", "?")) or (gap > 0.7 and rest.text[0].isupper())
    words = without_number(heading)[0]
    if len(words.split()) > LONGEST_RUN_IN or (face == "italic" and (rest.text[0].islower() or len(words) < 8)):
        return None
    if not closed or not words[0].isupper() or len(words) < 4 or _STATEMENT.match(words) or label_of(words):
        return None
    return heading.rstrip(".: "), rest


def assign_roles(blocks: list[Block], body: Body) -> None:
    own_captions = any(is_caption(block, body) and not block.lines[0].pieces[0].embedded for block in blocks)
    for block in blocks:
        if is_caption(block, body) and not (own_captions and block.lines[0].pieces[0].embedded):
            block.role = Role.CAPTION
        elif is_heading(block, body):
            block.role = Role.HEADING
        else:
            block.prose = is_prose(block, body)
    _join_two_column_captions(blocks, body)


def _join_two_column_captions(blocks: list[Block], body: Body) -> None:
    for index, caption in enumerate(blocks):
        if caption.role is not Role.CAPTION or body.has_size(caption.size) or len(caption.lines) < 2:
            continue
        for block in blocks:
            level = abs(block.box.top - caption.box.top) < 2 and 0 < block.box.left - caption.box.right < 40
            if level and block.role is Role.TEXT and block.size == caption.size and block.lines[0].widest_gap < 1:
                blocks[index], block.role = Block(caption.lines + block.lines, caption.page, Role.CAPTION), Role.FLOAT
                break


def drop_false_captions(blocks: list[Block], body: Body) -> None:
    """A column may happen to begin "Figure 3. The", but it is then set as text and unlike the paper's captions."""

    def style(block: Block) -> tuple[bool, bool, str]:
        label = label_of(block.text)
        return body.has_size(block.size), block.lines[0].pieces[0].font == body.font, label.mark if label else ""

    for initial in "FT":
        captions = [block for block in blocks if block.role is Role.CAPTION and block.text[0] == initial]
        styles = Counter(map(style, captions))
        for block in captions:
            as_text = all(style(block)[:2]) and is_prose(block, body)
            if as_text and styles[style(block)] < max(styles.values()) and styles[style(block)] <= 2:
                block.role, block.prose = Role.TEXT, True


def mark_uncaptioned_tables(blocks: list[Block], body: Body) -> None:
    """Short blocks that stand side by side within one column's width are cells, with or without a caption."""
    loose = [b for b in blocks if b.role in (Role.TEXT, Role.HEADING) and not b.prose][:MOST_CELLS]
    narrow = [block for block in loose if block.box.width < 0.6 * body.width]
    for block in loose:
        gappy = sum(line.widest_gap > 1.3 for line in block.lines) > 0.6 * len(block.lines) > 1
        if gappy and not any(is_formula(line, 0) for line in block.lines):
            block.role = Role.CELL
    for block in narrow:
        beside = [other for other in narrow if other is not block and other.box.shared_height(block.box) > 2]
        near = [b for b in beside if abs(b.box.x - block.box.x) < 0.8 * body.width and any(map(str.isalnum, b.text))]
        symbols = any(_OPERATOR.search(other.text) or other.font.math for other in (block, *near))
        numbered = block.role is Role.HEADING and (without_number(block.text)[1] or USUAL_HEADING.fullmatch(block.text))
        if (
            near
            and not symbols
            and not numbered
            and not ABSTRACT.match(block.text)
            and not REFERENCES.match(block.text)
        ):
            block.role = Role.CELL
