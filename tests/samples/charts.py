"""Vector charts whose labels stay legible on a slide."""

import math

from reportlab.graphics.shapes import Circle, Drawing, Group, Line, PolyLine, Rect, String
from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import stringWidth

COLOURS = [HexColor("#1B7F79"), HexColor("#E0752D"), HexColor("#5B5F97")]
INK, GRID = HexColor("#222222"), HexColor("#E0E0E0")
FONT, SIZE = "Helvetica", 8.5
WIDTH, HEIGHT = 232, 165
LEFT, BOTTOM, TOP = 38, 31, HEIGHT - 18


def draw(chart):
    drawing = Drawing(WIDTH, HEIGHT)
    drawing.hAlign = "CENTER"
    ticks = _ticks(chart)
    slot = (WIDTH - LEFT) / len(chart.x)
    centres = _centres(chart, slot)

    def height_of(value):
        return BOTTOM + (TOP - BOTTOM) * (value - ticks[0]) / (ticks[-1] - ticks[0])

    for tick in ticks:
        y = height_of(tick)
        drawing.add(Line(LEFT - 2, y, LEFT, y, strokeColor=INK, strokeWidth=0.6))
        if tick == 0 or chart.kind == "lines":  # a grid would strike through the values on bars
            drawing.add(Line(LEFT, y, WIDTH, y, strokeColor=INK if tick == 0 else GRID, strokeWidth=0.6))
        drawing.add(_text(LEFT - 4, y - 3, f"{tick:g}", "end"))
    drawing.add(Line(LEFT, BOTTOM, LEFT, TOP, strokeColor=INK, strokeWidth=0.6))
    for x, label in zip(centres, chart.x, strict=True):
        drawing.add(_text(x, BOTTOM - 12, label))
    drawing.add(_text((LEFT + WIDTH) / 2, 4, chart.x_label))
    drawing.add(Group(_text(0, 0, chart.y_label), transform=(0, 1, -1, 0, 10, (BOTTOM + TOP) / 2)))

    bar = slot * 0.68 / len(chart.series)
    for place, values in enumerate(chart.series.values()):
        colour = COLOURS[place]
        points = [(x, height_of(value)) for x, value in zip(centres, values, strict=True)]
        if chart.kind == "lines":
            drawing.add(PolyLine([n for point in points for n in point], strokeColor=colour, strokeWidth=1.8))
        for (x, y), value in zip(points, values, strict=True):
            if chart.kind == "lines":
                drawing.add(Circle(x, y, 2.3, fillColor=colour, strokeColor=None))
                continue
            left, base = x + bar * (place - len(chart.series) / 2), height_of(0)
            drawing.add(Rect(left + 1, min(y, base), bar - 2, abs(y - base), fillColor=colour, strokeColor=None))
            drawing.add(_text(left + bar / 2, y + (3 if value >= 0 else -9), f"{value:.1f}"))
    if len(chart.series) > 1:
        _add_legend(drawing, chart.series)
    return drawing


def _centres(chart, slot):
    """Lines over numbers are drawn to scale; anything else is spaced evenly."""
    places = list(range(len(chart.x)))
    if chart.kind == "lines" and all(label.isdigit() for label in chart.x):
        numbers = [int(label) for label in chart.x]
        places = [places[-1] * (number - numbers[0]) / (numbers[-1] - numbers[0]) for number in numbers]
    return [LEFT + slot * (place + 0.5) for place in places]


def _ticks(chart):
    values = [value for series in chart.series.values() for value in series]
    low, high = min(values), max(values) * 1.02
    if chart.kind == "bars":  # from zero, with room for the values
        low, high = min(0, low * 1.2), max(0, high * 1.1)
    elif 0 < low < high / 2:
        low = 0
    step = next(size * 10**power for power in range(-2, 9) for size in (1, 2, 5) if size * 10**power * 7 > high - low)
    return [round(n * step, 2) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _add_legend(drawing, names):
    x = LEFT
    for name, colour in zip(names, COLOURS, strict=False):
        drawing.add(Rect(x, TOP + 7, 7, 7, fillColor=colour, strokeColor=None))
        drawing.add(_text(x + 10, TOP + 7.5, name, "start"))
        x += stringWidth(name, FONT, SIZE) + 20


def _text(x, y, text, anchor="middle"):
    return String(x, y, text.replace("-", "−"), fontName=FONT, fontSize=SIZE, fillColor=INK, textAnchor=anchor)
