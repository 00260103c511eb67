"""Comparing several sets of decisions or scores for the same rows.

Each replicate draws the same people for every side. So what the sides have in common cancels,
and only the rows that they treat differently count.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse, special

from forsetiml.metrics import confusion
from forsetiml.metrics.comparison import LevelComparison
from forsetiml.metrics.design import Domains
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, divide
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.replicates import GapChanges, Resampled, batches
from forsetiml.metrics.verdict import point_gap
from forsetiml.schema import Bools, Floats, ProblemKind, Result

REPLICATES = 4000
_ROW_REPLICATES = 300
_PRIOR_ROWS = 0.5
_LEAST_DEFINED = 0.9
_ROUNDING = 1e-12
_QUALITIES = {"classification": ("accuracy", "balanced_accuracy"), "regression": ("r2",)}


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


def paired_differences(
    first: Observations,
    second: Observations,
    notions: Sequence[str],
    seed: int,
    qualities: Sequence[str] | None = None,
) -> list[MeasureDifference]:
    """Of the decisions' quality, where there is an outcome to judge it by, and of these gaps."""
    sides, compared = (first, second), GroupedRows(first).headline
    checkable = all(side.outcome is not None and side.decisions is not None for side in sides)
    if qualities is None:
        qualities = _QUALITIES[first.kind] if checkable else ()
    tail = TAIL / (len(qualities) + len(notions))
    found: dict[str, tuple[Floats, Interval]] = {}
    if checkable and first.kind == "classification":
        counts, everyone = resampled_counts(sides, seed)
        for name in qualities:
            quality = everyone.map(partial(confusion.rate, name=name))
            found[name] = quality.value, quality.less(0, -1).band(tail)
        for notion in confusion.NOTION_RATES.keys() & notions:
            changes = gap_changes(counts, notion, compared)
            found[notion] = changes.gaps, changes.band(tail)
    names = [*qualities, *notions]
    if rest := [name for name in names if name not in found]:
        found |= _from_rows(sides, rest, compared, tail, seed)
    return [_judged(name, name not in qualities, *found[name]) for name in names]


def resampled_counts(sides: Sequence[Observations], seed: int) -> tuple[Resampled, Resampled]:
    """Confusion counts shaped (sides, groups, 2, 2), and (sides, 2, 2) for everyone.

    A decision may be a fraction, such as the share of several models that decide favorably.
    """
    first, rng = sides[0], np.random.default_rng(seed)
    groups, outcome = len(first.groups.categories), np.asarray(first.outcome, np.int64)
    strata = first.design.by(2 * first.groups.codes.astype(np.int64) + outcome, 2 * groups)
    decisions = np.array([side.decisions for side in sides], dtype=float)
    # Rows that agree in all of this form a cell, and only the cells' masses are resampled.
    rows = pd.DataFrame(np.vstack([strata.codes, decisions]).T)
    codes = rows.groupby(list(rows.columns)).ngroup().to_numpy()
    members = np.unique(codes, return_index=True)[1]
    cells, stratum = first.design.by(codes, len(members)), strata.codes[members]
    shares = np.stack([1 - decisions[:, members].T, decisions[:, members].T], axis=-1)

    # What one unit of each cell's mass adds to the counts, which lie side by side.
    places = (np.arange(len(sides))[:, None] * strata.size + stratum[:, None, None]) * 2 + [0, 1]
    owners = np.arange(len(members)).repeat(2 * len(sides))
    shape = (len(sides), groups, 2, 2)
    tally = sparse.csr_array(
        (shares.ravel(), (owners, places.ravel())), (len(members), int(np.prod(shape)))
    )

    def with_prior(value: Floats, drawn: Floats, domains: Domains) -> Resampled:
        """Jeffreys' half a row in each cell, so that what few rows never showed stays possible.

        It is drawn apart for each side: two that agree on a few rows need not agree on all.
        """
        row = np.array([_effective_row(domains, each) for each in decisions])
        for some in batches(REPLICATES, value.size):
            prior = rng.standard_gamma(_PRIOR_ROWS, drawn[some].shape)
            drawn[some] += prior * row.reshape(*value.shape[:-1], 1)
        return Resampled(value, drawn)

    value = (cells.mass @ tally).reshape(shape)
    # Hundreds of groups make millions of counts, for which single precision is plenty.
    drawn = np.empty((REPLICATES, *shape), np.float32)
    overall = np.empty((REPLICATES, len(sides), 2, 2))
    for some in batches(REPLICATES, max(cells.size, value.size)):
        counts = cells.resampled_mass(len(drawn[some]), rng) @ tally
        drawn[some] = counts = counts.reshape(-1, *shape)
        overall[some] = counts.sum(axis=-3)
    return (
        with_prior(value, drawn, strata),  # type: ignore[arg-type]
        with_prior(value.sum(axis=-3), overall, first.design.by(outcome, 2)),
    )


def _effective_row(domains: Domains, values: Floats) -> Floats:
    """The mass that is worth one independent row. An empty domain takes the heaviest."""
    row = divide(domains.mass, domains.effective_n(values))
    return np.where(row > 0, row, np.nanmax(row))


def gap_changes(counts: Resampled, notion: str, compared: Bools) -> GapChanges:
    def levels(tables: Floats) -> Floats:
        rates = [confusion.rate(tables, name) for name in confusion.NOTION_RATES[notion]]
        return np.stack(rates, axis=-2)[..., compared]

    return GapChanges(counts.map(levels))


def mean_changes(differences: Floats, domains: Domains, kind: ProblemKind) -> Interval:
    """Each domain's mean of per-row differences; Bonett and Price's interval for paired rates."""
    size, mean = domains.effective_n(differences), domains.means(differences)
    if kind == "classification":
        up, down = ((domains.means(differences == s) * size + 1) / (size + 2) for s in (1, -1))
        margin = critical_z(TAIL) * np.sqrt((up + down - (up - down) ** 2) / (size + 2))
        return Interval.of(mean, up - down - margin, up - down + margin).clip(-1, 1)
    error = np.sqrt(divide(domains.means(domains.residuals(differences) ** 2), size - 1))
    reach = -special.stdtrit(size - 1, TAIL) * error
    return Interval.of(mean, mean - reach, mean + reach)


def _from_rows(
    sides: Sequence[Observations], names: list[str], compared: Bools, tail: float, seed: int
) -> dict[str, tuple[Floats, Interval]]:
    def measured(draw: Callable[[Observations], Observations]) -> list[Floats]:
        seen = [GroupedRows(draw(side)) for side in sides]
        return [np.array([_measure(each, name, compared) for each in seen]) for name in names]

    values = measured(lambda side: side)
    drawn = [
        measured(lambda side: side.resample(np.random.default_rng([seed, turn])))  # noqa: B023
        for turn in range(_ROW_REPLICATES)
    ]
    # So few replicates give a spread but no tails, so Student's are taken.
    domains = GroupedRows(sides[0]).domains
    fewest = domains.units[compared].min()
    strict = float(special.ndtr(special.stdtrit(max(fewest - 1, 1), tail)))
    return {
        name: _bounded(value, np.array(replicates), strict)
        for name, value, *replicates in zip(names, values, *drawn, strict=True)
    }


def _measure(grouped: GroupedRows, name: str, compared: Bools) -> Floats:
    """Where a gap lies between the groups' rates or means, those; otherwise the measure itself."""
    if name == "r2":
        design = grouped.given.design
        return 1 - divide(design.mean(grouped.losses), design.variance(grouped.outcome))
    parts = NOTIONS[grouped.given.kind][name](grouped)
    levels = [part.sample.value[compared] for part in parts if isinstance(part, LevelComparison)]
    return np.array(levels if len(levels) == len(parts) else point_gap(parts, compared))


def _bounded(value: Floats, replicates: Floats, tail: float) -> tuple[Floats, Interval]:
    usable = (np.isfinite(replicates) | np.isnan(value)).reshape(len(replicates), -1).all(axis=1)
    enough = usable.mean() >= _LEAST_DEFINED
    resampled = Resampled(value, replicates[usable] if enough else value[None])
    if value.ndim > 1:
        changes = GapChanges(resampled)
        value, band = changes.gaps, changes.band(tail)
    else:
        change = resampled.less(0, -1)
        # Taken around the value itself, the error includes the replicates' bias.
        margin = critical_z(tail) * np.sqrt(((change.replicates - change.value) ** 2).mean(axis=0))
        band = Interval(change.value, change.value - margin, change.value + margin)
    return value, band if enough else Interval(band.value, band.low * np.nan, band.high * np.nan)


def _judged(name: str, is_gap: bool, values: Floats, changes: Interval) -> MeasureDifference:
    first, second = (None if np.isnan(value) else float(value) for value in values)
    change = changes.at(1)
    difference = change.estimate("It is not defined for at least one of the two.")
    if difference.value is not None and difference.low is None:
        difference = Estimate(value=difference.value, reason="Too few rows decide it to say more.")
    better = None
    if change.low > _ROUNDING or change.high < -_ROUNDING:
        better = "second" if (change.value < 0) == is_gap else "first"
    return MeasureDifference(
        id=name, is_gap=is_gap, first=first, second=second, difference=difference, better=better
    )
