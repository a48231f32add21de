"""Plots as SVG. Series differ by dash and marker as well as colour, so they read in grey."""

import math
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from statdrill.problem import Plot, Series

Spot: TypeAlias = tuple[float, float]
Spots: TypeAlias = Sequence[Spot]

WIDTH, HEIGHT = 480, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 16, 12, 44
_COLOURS = ("#1d4f91", "#b4470f", "#1c7245", "#7040a0")
_DASHES = ("none", "9 4", "2 3", "10 3 2 3")
_MARKERS = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.7-3.7h7.4v7.4h-7.4z",
    "m0-5l4.8 8.4h-9.6z",
    "m0-5l5 5-5 5-5-5z",
)
_INK = "#222"
_LETTER_WIDTH = 6.8


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]


def axis(numbers: Sequence[float]) -> Axis:
    """About five round ticks that span the numbers."""
    low, high = min(numbers), max(numbers)
    if high - low <= 1e-9 * max(abs(low), 1):
        low, high = low - max(abs(low) / 10, 1), high + max(abs(high) / 10, 1)
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * m for m in (1, 2, 5, 10, 20) if (high - low) / (power * m) <= 6.01)
    return _round_axis(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9), step)


@lru_cache(maxsize=1024)
def _round_axis(first: int, last: int, step: float) -> Axis:
    ticks = [(n * step, f"{n * step:.10g}".replace("-", "−")) for n in range(first, last + 1)]
    return Axis(first * step, last * step, tuple(ticks))


def svg(plot: Plot) -> str:
    xs, ys = zip(*[point for series in plot.series for point in series.points], strict=True)
    if plot.categories:
        x_axis = Axis(0.6, len(plot.categories) + 0.4, tuple(enumerate(plot.categories, 1)))
    else:
        x_axis = axis(xs)
    styles = list(_styles(plot.series))
    legend, top = _legend(plot.series, styles)
    frame = _frame(x_axis, axis(ys), top)
    bottom, height = frame.bottom, frame.bottom + _BOTTOM
    placed = [frame.placed(series.points) for series in plot.series]
    drawn = [*map(_series, plot.series, styles, placed), _labels(plot.series, placed, top, bottom)]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'aria-label="{escape(plot.caption)}" font-size="13" text-anchor="middle" fill="{_INK}" '
        'font-family="system-ui, Helvetica, Arial, Libertinus Serif, sans-serif">'
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>{frame.drawn}'
        f'<text x="{(_LEFT + frame.right) / 2}" y="{height - 6}">{escape(plot.x_label)}</text>'
        f'<text transform="translate(14 {(top + bottom) / 2})rotate(-90)"'
        f"{_squeezed(plot.y_label, height - 2 * _BOTTOM + 40)}>{escape(plot.y_label)}</text>"
        f"{''.join(drawn)}{legend}</svg>"
    )


class _Frame:
    """The axes, with their ticks and grid. Those are round numbers, so many plots share them."""

    def __init__(self, x_axis: Axis, y_axis: Axis, top: int) -> None:
        self.right = right = WIDTH - _RIGHT
        self.bottom = bottom = top + HEIGHT - _TOP - _BOTTOM
        self._origin = x_axis.low, y_axis.low
        self._scales = (
            (right - _LEFT) / (x_axis.high - x_axis.low),
            (bottom - top) / (y_axis.high - y_axis.low),
        )
        grid, labels = [], []
        for y, name in y_axis.ticks:
            [(_, at)] = self.placed([(0, y)])
            grid.append(f"M{_LEFT} {at:.1f}H{right}")
            labels.append(f'<text x="{_LEFT - 7}" y="{at + 4:.1f}" text-anchor="end">{name}</text>')
        lines = [f"M{_LEFT} {top}V{bottom}H{right}"]
        for x, name in x_axis.ticks:
            [(at, _)] = self.placed([(x, 0)])
            lines.append(f"M{at:.1f} {bottom}v4")
            labels.append(f'<text x="{at:.1f}" y="{bottom + 18}">{escape(name)}</text>')
        if y_axis.low < 0 < y_axis.high:
            [(_, at)] = self.placed([(0, 0)])
            lines.append(f"M{_LEFT} {at:.1f}H{right}")
        self.drawn = (
            f'<path d="{"".join(grid)}" stroke="#e4e4e4"/>'
            f'<path d="{"".join(lines)}" stroke="#777" fill="none"/>{"".join(labels)}'
        )

    def placed(self, points: Spots) -> Spots:
        """Where the points fall in the picture."""
        (x0, y0), (across, up) = self._origin, self._scales
        return [(_LEFT + (x - x0) * across, self.bottom - (y - y0) * up) for x, y in points]


_frame = lru_cache(maxsize=1024)(_Frame)


def data_url(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg(plot).encode()).decode()


def _squeezed(label: str, room: float) -> str:
    """An attribute that shrinks a label to fit `room`, or "" if it fits already."""
    width = len(label) * _LETTER_WIDTH
    return f' font-size="{13 * room / width:.1f}"' if width > room else ""


def _styles(series: Sequence[Series]) -> Iterator[int | None]:
    """Lines take the styles in turn. Other series with a line's label share its style."""
    taken: dict[str, int] = {}
    for index, each in enumerate(series):
        if each.style == "line":
            taken.setdefault(each.label or str(index), len(taken) % len(_COLOURS))
    for index, each in enumerate(series):
        if each.style == "dots" and each.label and len(each.points) > 1:
            taken.setdefault(each.label, len(taken) % len(_COLOURS))
        yield taken.get(each.label or str(index))


def _series(series: Series, style: int | None, points: Spots, marked: Spots = ()) -> str:
    """Markers go at every point, unless `marked` says where."""
    colour = _INK if style is None else _COLOURS[style]
    spots = [f"{x:.1f} {y:.1f}" for x, y in points]
    out = ""
    if series.style == "gap":
        ends = "".join(f"M{spot}m-4 0h8" for spot in spots)
        out = f'<path d="M{"L".join(spots)}{ends}" stroke="{_INK}" stroke-width="1.6" fill="none"/>'
    elif series.style != "dots":
        dash, width = ("4 4", 1.2) if series.style == "dashed" else (_DASHES[style or 0], 2.2)
        out = (
            f'<path d="M{"L".join(spots)}" stroke="{colour}" stroke-width="{width}" '
            f'stroke-dasharray="{dash}" fill="none"/>'
        )
    if series.style == "dots" or (series.style == "line" and series.marked):
        marks = "".join(f"M{x:.1f} {y:.1f}{_MARKERS[style or 0]}" for x, y in marked or points)
        fill = "#fff" if style is None else colour
        out += f'<path d="{marks}" stroke="{colour}" stroke-width="1.4" fill="{fill}"/>'
    return out


def _labels(series: Sequence[Series], placed: Sequence[Spots], top: float, bottom: float) -> str:
    """The labels of points and gaps, each in the first spot beside it that nothing crosses."""
    out = ""
    strokes: list[tuple[Spot, Spot]] = []
    for each, points in zip(series, placed, strict=True):
        strokes += zip(points, points, strict=True) if each.style == "dots" else pairwise(points)
    for each, points in zip(series, placed, strict=True):
        if not each.label or not _labelled_in_place(each):
            continue
        x, y = (sum(values) / len(points) for values in zip(*points, strict=True))
        width = len(each.label) * _LETTER_WIDTH
        rises = (0, 16, -16, 30, -30) if each.style == "gap" else (12, -12, 5, 26, -26)
        spots = [
            (left, y + rise)
            for rise in rises
            for left in (x + 8, x - 8 - width)
            if left > _LEFT and left + width < WIDTH and top <= y + rise <= bottom - 7
        ] or [(max(min(x + 8, WIDTH - width), 0), y)]
        left, y = next((s for s in spots if _is_clear(*s, width, strokes)), spots[0])
        strokes += [((left, edge), (left + width, edge)) for edge in (y - 4, y + 4)]
        text = f'<text x="{left + width / 2:.1f}" y="{y + 4:.1f}"'
        label = f">{escape(each.label)}</text>"
        out += f'{text} stroke="#fff" stroke-width="4" stroke-linejoin="round"{label}{text}{label}'
    return out


def _is_clear(left: float, middle: float, width: float, strokes: list[tuple[Spot, Spot]]) -> bool:
    right = left + width
    for (x0, y0), (x1, y1) in strokes:
        if (x0 < left and x1 < left) or (x0 > right and x1 > right):
            continue
        if x0 != x1:
            slope = (y1 - y0) / (x1 - x0)
            y0, y1 = (y0 + slope * (min(max(x, left), right) - x0) for x in (x0, x1))
        if min(y0, y1) < middle + 8 and max(y0, y1) > middle - 8:
            return False
    return True


def _labelled_in_place(series: Series) -> bool:
    return series.style == "gap" or (series.style != "line" and len(series.points) == 1)


def _legend(series: Sequence[Series], styles: Sequence[int | None]) -> tuple[str, int]:
    """The legend, above the plot, and the height at which the plot can start."""
    out, seen = "", {""}
    x, y = float(_LEFT), _TOP
    for each, style in zip(series, styles, strict=True):
        if each.label in seen or _labelled_in_place(each):
            continue
        seen.add(each.label)
        width = 38 + len(each.label) * _LETTER_WIDTH
        if x + width > WIDTH and x > _LEFT:
            x, y = _LEFT, y + 18
        out += _series(each, style, [(x, y), (x + 30, y)], marked=[(x + 15, y)])
        out += f'<text x="{x + 35:.1f}" y="{y + 4}" text-anchor="start">{escape(each.label)}</text>'
        x += width + 16
    return out, y + 20 if out else _TOP
