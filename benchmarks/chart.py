"""Ratios as bars to either side of 1, on a logarithmic scale, in SVG."""

import math
from html import escape

COLOURS = ("#d98a2b", "#2b6cb0")
TICKS = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)
WIDTH, ONE_AT, DECADE, ROW, TOP = 900, 570, 100, 32, 56


def _x(ratio):
    return round(ONE_AT + DECADE * math.log10(ratio), 1)


def _text(x, y, words, anchor="start"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(rows, series):
    """`rows` are pairs of a label and one ratio for each of the `series`."""
    bottom = TOP + ROW * len(rows)
    parts = [f'<rect width="{WIDTH}" height="{bottom + 30}" fill="white"/>']
    parts.append(_text(12, 24, "Our cost over upstream's (log scale; left of 1 is better)"))
    for number, name in enumerate(series):
        x = 640 + 90 * number
        parts.append(f'<rect x="{x}" y="14" width="12" height="12" fill="{COLOURS[number]}"/>')
        parts.append(_text(x + 18, 24, name))
    for tick in TICKS:
        colour = "#333" if tick == 1 else "#e4e4e4"
        parts.append(f'<path d="M{_x(tick)} {TOP - 8}V{bottom}" stroke="{colour}"/>')
        parts.append(_text(_x(tick), bottom + 18, str(tick), "middle"))
    for index, (label, ratios) in enumerate(rows):
        top = TOP + ROW * index
        parts.append(_text(12, top + 17, label.replace("`", "")))
        for number, ratio in enumerate(ratios):
            (left, right), y = sorted((_x(ratio), ONE_AT)), top + 14 * number
            parts.append(f'<path d="M{left} {y}H{right}v12H{left}z" fill="{COLOURS[number]}"/>')
            x, anchor = (left - 4, "end") if ratio < 1 else (right + 4, "start")
            parts.append(
                _text(
                    round(x, 1),
                    y + 11,
                    f"{ratio:.{2 if ratio < 1 else 1 if ratio < 10 else 0}f}",
                    anchor,
                )
            )
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}"'
    return "\n".join([f'{head} font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])
