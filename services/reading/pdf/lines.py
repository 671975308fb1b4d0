"""From a page's words to its lines."""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

from ..scripts import lowered, raised
from .shapes import Box, Font, Line, Piece

WIDEST_SPACE = 1.9  # ems; a loosely justified line has less
NARROWEST_GUTTER = 0.9

TYPEWRITER = re.compile(r"(?i)sftt|cmtt|xtt|mono|monl|courier|consol")


def lines_of(pieces: list[Piece]) -> list[Line]:
    runs = _split_at_gutters(_mended(_with_loose_lines(_in_file_order(pieces))))
    return [line_of(run) for run in runs]


def line_of(pieces: list[Piece]) -> Line:
    sizes: Counter[float] = Counter()
    fonts: Counter[Font] = Counter()
    for piece in pieces:
        sizes[piece.size] += len(piece.text)
        fonts[piece.font] += len(piece.text)
    size = sizes.most_common(1)[0][0]
    main = max((piece for piece in pieces if piece.size == size), key=lambda piece: len(piece.text))
    larger = [p for p in pieces if size < p.size < 1.7 * size and p.text[0].isalpha()]
    if larger and (main.text.isupper() or main.baseline > larger[0].baseline + 0.08 * size):
        main = larger[0]  # small capitals, or a symbol with a long subscript
    elif larger and TYPEWRITER.search(main.font.name):
        main = larger[0]
    size, baseline = main.size, main.baseline
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    box = Box(left, baseline - 0.78 * size, right, baseline + 0.22 * size)
    return Line(pieces, _text(pieces, baseline, size), box, baseline, size, fonts.most_common(1)[0][0])


def _text(pieces: list[Piece], baseline: float, size: float) -> str:
    def level(piece: Piece) -> int:
        rise = (baseline - piece.baseline) / size
        return 0 if piece.size > 0.88 * size else 1 if rise > 0.18 else -1 if rise < -0.07 else 0

    text, right = "", pieces[0].left
    above: tuple[int, str, float] | None = None  # a superscript just written: where in the text, what, and its left
    for height, group in groupby(pieces, level):
        run = list(group)
        part = run[0].text + "".join(" " * _is_spaced(b, a.right, size) + b.text for a, b in pairwise(run))
        if text and _is_spaced(run[0], right, size) and (height == 0 or run[0].left - right > 0.2 * size):
            text += " "
        if height == 1:
            above = (len(text), part, run[0].left)
            text += raised(text, part)
        elif (
            height == -1 and above and part[0].isdigit() and above[1].isdigit() and not text[: above[0]][-1:].isalpha()
        ):
            text = f"{text[: above[0]]} {above[1]}/{part}"
        else:
            text += lowered(text, part) if height else part
            above = None
        right = max(piece.right for piece in run)
    return re.sub(r"[◦°] ?(?=[CF]\b)", "°", " ".join(text.split()))


def _is_spaced(piece: Piece, right: float, size: float) -> bool:
    gap = (piece.left - right) / size
    return gap > 0.125 or (piece.spaced and (gap > 0.02 or piece.text[0].isalnum()))


def _in_file_order(pieces: list[Piece]) -> list[list[Piece]]:
    runs: list[list[Piece]] = []
    anchor, right = None, 0.0
    for piece in pieces:
        if anchor:
            em = max(anchor.size, piece.size)
            gap, rise = (piece.left - right) / em, abs(piece.baseline - anchor.baseline) / em
            symbol = piece.font.math or anchor.font.math  # roots and sums hang from a raised baseline
            beside = rise < 0.55 or (symbol and rise < 0.95 and -0.6 < gap < 0.8)
            drop_cap = anchor.size > 2 * piece.size and len(anchor.text) == 1
            run_in = anchor.font.bold and not piece.font.bold and right - runs[-1][0].left < 15 * em
            if beside and -4 < gap < WIDEST_SPACE * (1 + run_in) and piece.embedded == anchor.embedded and not drop_cap:
                last = runs[-1][-1]
                if piece.text == last.text and abs(piece.left - last.left) < 0.1 * em and rise < 0.1:
                    continue  # printed twice to look bold
                runs[-1].append(piece)
                right = max(right, piece.right)
                if piece.size > 1.1 * anchor.size or (piece.size > 0.9 * anchor.size and not piece.font.math):
                    anchor = piece
                continue
        runs.append([piece])
        anchor, right = piece, piece.right
    return _with_drop_caps(runs)


def _with_drop_caps(runs: list[list[Piece]]) -> list[list[Piece]]:
    for run, following in pairwise(runs):
        cap, first = run[0], following[0]
        tall = len(run) == 1 and len(cap.text) == 1 and cap.text.isupper() and cap.size > 2 * first.size
        if tall and -2 < first.left - cap.right < first.size and 0 <= cap.baseline - first.baseline < cap.size:
            first.text, first.left = cap.text + (first.text.lower() if first.text.isupper() else first.text), cap.left
            run.clear()
    return [run for run in runs if run]


def _with_loose_lines(runs: list[list[Piece]]) -> list[list[Piece]]:
    """In a narrow column, a justified line's spaces can be wider than a gutter. It still ends with its neighbours."""
    rows = [list(row) for _, row in groupby(runs, lambda run: round(run[0].baseline))]
    result: list[list[Piece]] = []
    for index, row in enumerate(rows):
        whole = [piece for run in row for piece in run]
        gaps = [after[0].left - before[-1].right for before, after in pairwise(row)]
        neighbours = [near[0] for near in rows[max(index - 2, 0) : index + 3] if len(near) == 1 and len(near[0]) > 3]
        flush = any(abs(n[-1].right - whole[-1].right) < 1 and abs(n[0].left - whole[0].left) < 20 for n in neighbours)
        stretched = len(gaps) > 1 and all(len(run) < 3 for run in row) and 0 < max(gaps) < 1.2 * min(gaps)
        result += [whole] if flush and stretched else row
    return result


def _mended(runs: list[list[Piece]]) -> list[list[Piece]]:
    """Join the parts of a line that the file holds apart, such as a heading and its number."""
    rows: dict[int, list[list[Piece]]] = defaultdict(list)
    for run in runs:
        rows[round(max(run, key=lambda piece: (piece.size, len(piece.text))).baseline)].append(run)
    for row in rows.values():
        row.sort(key=lambda run: run[0].left)
        kept = row[0]
        for run in row[1:]:
            gap = (run[0].left - kept[-1].right) / run[0].size
            label = len(kept) == 1 and re.fullmatch(r"\[?(\d{1,3}(\.\d+)*|[A-Z]|[IVX]+)[.)\]]?|[•▪●]", kept[0].text)
            alike = abs(run[0].size - kept[-1].size) < 1.5 and run[0].embedded == kept[0].embedded
            space = 0.4 if min(len(kept), len(run)) > 3 else 0.7  # two long parts may be captions side by side
            if alike and (-0.3 < gap < space or (label and 0 < gap < 3.2 and run[0].text[0].isalpha())):
                kept += run
                run.clear()
            else:
                kept = run
    return [run for run in runs if run]


def _split_at_gutters(runs: list[list[Piece]]) -> list[list[Piece]]:
    """Some files run each line across the columns. Wide gaps at one place in many wordy lines give that away."""

    def gaps(run: list[Piece]) -> list[int]:
        inner = range(3, len(run) - 2)
        return [i for i in inner if run[i].left - run[i - 1].right > NARROWEST_GUTTER * run[i].size]

    starts = Counter(round(run[found[0]].left) for run in runs if len(found := gaps(run)) == 1 and len(run) > 11)
    gutters = [x for x, count in starts.items() if count >= 8]
    for x in gutters:
        parts: list[list[Piece]] = []
        for run in runs:
            cut = next((i for i, piece in enumerate(run) if piece.left > x - 1), 0)
            apart = cut and run[cut - 1].right < x - 0.7 * run[cut].size
            parts += [run[:cut], run[cut:]] if apart else [run]
        runs = parts
    return runs
