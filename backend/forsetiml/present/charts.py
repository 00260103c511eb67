"""The geometry of the report's charts; templates/parts.html draws them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from forsetiml.metrics import wording
from forsetiml.metrics.estimate import Estimate

GAP_AXIS = "Largest difference between two groups; lower is more even"


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: list[float]
    as_percent: bool

    @classmethod
    def around(cls, title: str, values: Iterable[float | None], style: wording.Style) -> Self:
        """Round ticks, about five, that enclose the values."""
        known = [value for value in values if value is not None] or [0.0]
        low, high = min(known), max(known)
        span = high - low or abs(high) or 1.0
        unit = 10.0 ** math.floor(math.log10(span / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 6)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        ticks = [index * step for index in range(first, max(last, first + 1) + 1)]
        return cls(title, ticks, style is wording.percent)

    def place(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def label(self, tick: float) -> str:
        return f"{tick * 100:z.6g}%" if self.as_percent else f"{tick:z,.10g}"

    def format_value(self, value: float) -> str:
        return wording.percent(value) if self.as_percent else wording.number(value)


@dataclass(frozen=True)
class IntervalChart:
    """One row for each estimate: a dot on a line that spans its interval."""

    title: str
    caption: str
    axis: Axis
    rows: Sequence[tuple[str, Estimate]]
    style: wording.Style
    marks: dict[str, float]
    """Labelled lines to compare with, such as a tolerance."""

    @classmethod
    def of(
        cls,
        title: str,
        caption: str,
        axis_title: str,
        rows: Sequence[tuple[str, Estimate]],
        style: wording.Style,
        marks: dict[str, float] | None = None,
        spanning: Sequence[float] = (0.0,),
    ) -> Self:
        marks = marks or {}
        ends = [end for _, each in rows for end in (each.value, each.low, each.high)]
        axis = Axis.around(axis_title, [*ends, *marks.values(), *spanning], style)
        return cls(title, caption, axis, rows, style, marks)


@dataclass(frozen=True)
class LineChart:
    title: str
    x: Axis
    y: Axis
    lines: dict[str, list[tuple[float, float]]]
    diagonal: bool = False
    marks: dict[str, float] = field(default_factory=dict)
    """Labelled places on the horizontal axis."""

    @classmethod
    def of(
        cls,
        title: str,
        x: tuple[str, wording.Style],
        y: tuple[str, wording.Style],
        lines: dict[str, list[tuple[float, float]]],
        diagonal: bool = False,
        marks: dict[str, float] | None = None,
    ) -> Self:
        """Each axis is given as its title and its style."""
        xs, ys = ([point[side] for line in lines.values() for point in line] for side in (0, 1))
        if diagonal:
            xs = ys = xs + ys
        elif y[1] is wording.percent:
            ys.append(0)
        across, up = Axis.around(x[0], xs, x[1]), Axis.around(y[0], ys, y[1])
        return cls(title, across, up, lines, diagonal, marks or {})


def label_lines(label: str, letters: int) -> list[str]:
    """SVG text does not wrap. A line ends after a space or an underscore where it can."""
    line = rf".{{1,{letters}}}$|.{{1,{letters}}}(?<=[\s_])|.{{{letters}}}"
    return [each.strip() for each in re.findall(line, label, re.DOTALL)]


def known_points(xs: Iterable[float], ys: Iterable[float | None]) -> list[tuple[float, float]]:
    return [(x, y) for x, y in zip(xs, ys, strict=True) if y is not None]
