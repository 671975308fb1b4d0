"""A reading plan as an SVG: the steps from top to bottom, and an arrow from each to those that build on it."""

from html import escape

from ..deck.measuring import ems
from ..text import one_line
from .models import ReadingPlan, Step

_BOX, _HEIGHT, _GAP, _MARGIN, _LANE, _TEXT = 560, 58, 26, 12, 22, 52
_INK, _DEEP, _TINT, _PAPER = "#17262e", "#0e3a43", "#e8f1f2", "#ffffff"


def plan_picture(plan: ReadingPlan) -> str:
    rows = {step.paper: row for row, step in enumerate(plan.steps)}
    edges = [(rows[need], row) for row, step in enumerate(plan.steps) for need in step.needs if need in rows]
    # Each paper that is needed further down than the next step has a lane of its own.
    reach = {start: max(end for other, end in edges if other == start) for start, end in edges if end > start + 1}
    lanes = {start: lane for lane, start in enumerate(sorted(reach, key=lambda it: reach[it] - it), 1)}
    left = _MARGIN + _LANE * (len(lanes) + 1) * bool(lanes)
    width, height = left + _BOX + _MARGIN, _top(len(plan.steps)) + 16
    order = "; ".join(f"{row}. {step.name or step.title}" for row, step in enumerate(plan.steps, 1))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Arial, Helvetica, sans-serif">',
        f"<title>{_safe(f'Reading plan for {plan.target}: {order}')}</title>",
        f'<rect width="{width}" height="{height}" fill="{_PAPER}"/>',
    ]
    for start, end in edges:
        if end == start + 1:
            x, y = left + 27, _top(end)
            parts.append(_arrow(f"M{x} {y - _GAP}V{y - 8}", f"M{x} {y}l-5 -9h10z"))
        else:
            sources = sorted((it for it, to in edges if to == end and to > it + 1), key=lanes.__getitem__)
            y = _top(end) + 8 + 30 * (sources.index(start) + 1) // (len(sources) + 1)
            line = f"M{left} {_top(start) + _HEIGHT - 10}H{left - _LANE * lanes[start] - 8}V{y}H{left - 8}"
            parts.append(_arrow(line, f"M{left} {y}l-9 -4v8z"))
    parts += [_box(step, row, left) for row, step in enumerate(plan.steps)]
    if edges:
        legend = "Read from the top. An arrow leads to a paper that draws on the one it leaves."
        parts.append(_text(legend, left, height - 18, 12, _INK))
    return "\n".join([*parts, "</svg>"])


def _top(row: int) -> int:
    return _MARGIN + row * (_HEIGHT + _GAP)


def _safe(text: str) -> str:
    return escape(one_line(text))


def _arrow(line: str, head: str) -> str:
    return f'<path d="{line}" fill="none" stroke="{_DEEP}" stroke-width="1.5"/><path d="{head}" fill="{_DEEP}"/>'


def _box(step: Step, row: int, left: int) -> str:
    fill, ink = (_DEEP, _PAPER) if step.goal else (_TINT, _INK)
    top = _top(row)
    head = f"{step.name} ({step.label})" if step.name else step.label
    return (
        f'<g><title>{_safe(step.title)}</title><rect x="{left}" y="{top}" width="{_BOX}" height="{_HEIGHT}" rx="8" '
        f'fill="{fill}" stroke="{_DEEP}"/>'
        + _text(str(row + 1), left + 18, top + 36, 20, ink, bold=True)
        + _text(head, left + _TEXT, top + 24, 15, ink, bold=True)
        + _text(step.title, left + _TEXT, top + 44, 13, ink)
        + "</g>"
    )


def _text(text: str, x: int, y: int, size: int, colour: str, bold: bool = False) -> str:
    shown = one_line(text)[:200]
    while ems(shown, bold) * size > _BOX - _TEXT - 14:
        shown = shown[:-2].rstrip() + "…"
    weight = ' font-weight="bold"' * bold
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{weight}>{_safe(shown)}</text>'
