"""Whether two runs differ by more than the luck of their shared test rows."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from forsetiml.experiments.predictions import Predictions
from forsetiml.experiments.split import Part
from forsetiml.metrics import confusion
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.evidence import Evidence
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.grouping import headline_groups
from forsetiml.metrics.intervals import TAIL, critical_z, divide
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.sampling import LARGE_TABLE_ROWS

_DRAWS = 300
_LEAST_DEFINED = 0.9
_QUALITIES = {"classification": ("accuracy", "balanced_accuracy"), "regression": ("r2",)}
_ROUNDING = 1e-12


class MeasureDifference(Result):
    id: str
    is_gap: bool
    """A notion's gap, where lower is better; otherwise a utility metric, where higher is."""
    first: float | None
    second: float | None
    difference: Estimate
    """Second minus first. The intervals of all measures hold together at 95%."""
    better: Literal["first", "second"] | None
    """None where noise could explain the difference, or where it is undefined."""


class RunDifference(Result):
    test_rows: int
    decided_differently: int
    measures: list[MeasureDifference]


def run_difference(
    test: Part, first: Predictions, second: Predictions, notions: Sequence[str], seed: int
) -> RunDifference:
    """Rows are resampled within their groups, and each resample judges both runs.

    So what the two have in common cancels, and only the rows that they decide apart count.
    """
    sides = [test.observe(one.decisions, one.scores) for one in (first, second)]
    qualities = _QUALITIES[sides[0].kind]
    codes = sides[0].groups.codes
    members = [np.flatnonzero(codes == code) for code in np.unique(codes)]
    random = np.random.default_rng(seed)

    def measured(rows: Ints) -> list[list[float]]:
        return [_measures(side.take(rows), qualities, notions) for side in sides]

    values = np.array(measured(np.arange(len(codes))))
    counted = sides[0].kind == "classification" and set(notions) <= confusion.NOTION_RATES.keys()
    if counted and len(test.problem.groups) > LARGE_TABLE_ROWS:
        drawn = _drawn_from_counts(sides, notions, random)
    else:
        drawn = np.array(
            [
                measured(np.concatenate([random.choice(rows, len(rows)) for rows in members]))
                for _ in range(_DRAWS)
            ]
        )
    names = [*qualities, *notions]
    z = critical_z(TAIL / len(names))
    return RunDifference(
        test_rows=len(codes),
        decided_differently=int((~np.isclose(first.decisions, second.decisions)).sum()),
        measures=[
            _judged(name, at >= len(qualities), values[:, at], drawn[:, 1, at] - drawn[:, 0, at], z)
            for at, name in enumerate(names)
        ],
    )


def _drawn_from_counts(
    sides: Sequence[Observations], notions: Sequence[str], random: np.random.Generator
) -> Floats:
    """The same resampling without touching the rows, where only counts of decisions matter."""
    first, second = map(Evidence, sides)
    cells = first.codes * 8 + (first.outcome * 4 + first.decisions * 2 + second.decisions)
    counts = np.bincount(cells.astype(np.int64), minlength=8 * len(first.names)).reshape(-1, 8)
    drawn = random.multinomial(first.sizes, counts / first.sizes[:, None], (_DRAWS, len(counts)))
    joint = drawn.reshape(_DRAWS, -1, 2, 2, 2).astype(float)
    measures = [
        [confusion.rate(side.sum(axis=1), name) for name in _QUALITIES["classification"]]
        + [confusion.gap(side, notion, first.headline) for notion in notions]
        for side in (joint.sum(axis=4), joint.sum(axis=3))
    ]
    return np.moveaxis(np.array(measures), -1, 0)


def _measures(side: Observations, qualities: Sequence[str], notions: Sequence[str]) -> list[float]:
    assert side.outcome is not None
    assert side.decisions is not None

    def measured_gap(notion: str) -> float:
        gap = notion_gap(side, notion)
        return np.nan if gap is None else gap

    if side.kind == "regression":
        unexplained = divide(np.mean((side.decisions - side.outcome) ** 2), side.outcome.var())
        return [1 - float(unexplained), *map(measured_gap, notions)]
    names = [str(name) for name in side.groups.categories]
    codes = side.groups.codes.astype(np.int64)
    counts = confusion.tally(codes, len(names), side.outcome, side.decisions)
    compared = headline_groups(names, counts.sum(axis=(1, 2)))
    return [float(confusion.rate(counts.sum(axis=0), name)) for name in qualities] + [
        float(confusion.gap(counts, notion, compared))
        if notion in confusion.NOTION_RATES
        else measured_gap(notion)
        for notion in notions
    ]


def _judged(name: str, is_gap: bool, values: Floats, drawn: Floats, z: float) -> MeasureDifference:
    first, second = (None if np.isnan(value) else float(value) for value in values)
    better = None
    if first is None or second is None:
        difference = Estimate.undefined("It is not defined for at least one of the runs.")
    elif np.isfinite(drawn).mean() < _LEAST_DEFINED:
        difference = Estimate(value=second - first, reason="Too few rows decide it to say more.")
    else:
        change, margin = second - first, z * float(np.nanstd(drawn, ddof=1))
        difference = Estimate(value=change, low=change - margin, high=change + margin)
        if abs(change) > margin + _ROUNDING:
            better = "second" if (change < 0) == is_gap else "first"
    return MeasureDifference(
        id=name, is_gap=is_gap, first=first, second=second, difference=difference, better=better
    )
