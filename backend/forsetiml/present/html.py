"""A report as one self-contained page. The templates draw; this module does their geometry."""

import math
import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

import jinja2

from forsetiml.metrics import wording
from forsetiml.present.report import (
    LEVELS,
    Axis,
    BoxChart,
    IntervalChart,
    LineChart,
    Report,
    WaterfallChart,
    shown,
)


def to_html(report: Report) -> str:
    return _templates().get_template("report.html").render(report=report)


class Scale:
    """Round ticks, about five, that enclose an axis's values."""

    def __init__(self, axis: Axis, values: Iterable[float | None]) -> None:
        known = [each for each in (*values, *axis.spans, *axis.marks.values()) if each is not None]
        low, high = min(known, default=0.0), max(known, default=0.0)
        span = high - low or abs(high) or 1.0
        unit = 10.0 ** math.floor(math.log10(span / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 6)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        self.ticks = [index * step for index in range(first, max(last, first + 1) + 1)]
        self._ends, self._unit, self._labels = (
            (self.ticks[0], self.ticks[-1]),
            axis.unit,
            axis.labels,
        )
        if count := len(axis.labels):
            self.ticks, self._ends = [*range(0, count, math.ceil(count / 8))], (-0.5, count - 0.5)

    def place(self, value: float) -> float:
        """From 0 at the axis's start to 1 at its end."""
        return (value - self._ends[0]) / (self._ends[1] - self._ends[0])

    def label(self, tick: float) -> str:
        if self._labels:
            return self._labels[int(tick)]
        if self._unit in ("percent", "points"):
            return f"{tick * 100:z.6g}{'%' if self._unit == 'percent' else ''}"
        return f"{tick:z,.10g}"


def _scales(chart: IntervalChart | BoxChart | LineChart | WaterfallChart) -> list[Scale]:
    if isinstance(chart, WaterfallChart):
        placed = zip(chart.starts(), (step.size for step in chart.steps), strict=True)
        reach = (
            at + (end or 0) for at, size in placed for end in (0, size.value, size.low, size.high)
        )
        return [Scale(chart.axis, reach)]
    if isinstance(chart, IntervalChart):
        ends = (end for _, each in chart.rows for end in (each.value, each.low, each.high))
        return [Scale(chart.axis, ends)]
    if isinstance(chart, BoxChart):
        boxes = (box for _, row in chart.rows for box in row)
        return [Scale(chart.axis, (end for box in boxes for end in box.spread or ()))]
    points = [point for line in chart.lines for point in line.points]
    points += [(dot.x, dot.y) for dot in chart.dots]
    xs, ys = ([point[side] for point in points] for side in (0, 1))
    if chart.diagonal:
        xs = ys = [*xs, *ys, *chart.x.spans, *chart.y.spans]
    return [Scale(chart.x, xs), Scale(chart.y, ys)]


def label_lines(label: str, letters: int) -> list[str]:
    """SVG text does not wrap. A line ends after a space or an underscore where it can."""
    line = rf".{{1,{letters}}}$|.{{1,{letters}}}(?<=[\s_])|.{{{letters}}}"
    return [each.strip() for each in re.findall(line, label, re.DOTALL)]


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("forsetiml.present"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(LEVELS=LEVELS)
    environment.filters.update(
        lines=label_lines,
        scales=_scales,
        shown=shown,
        written=lambda value, unit: wording.written(value, wording.STYLES[unit]),
        runs=lambda blocks: [list(run) for _, run in groupby(blocks, type)],
    )
    return environment
