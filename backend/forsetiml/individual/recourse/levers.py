"""The values that each mutable column may take."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forsetiml.causal.layout import lay_out
from forsetiml.errors import InputError
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.columns import use_of
from forsetiml.individual.recourse.spec import Direction, MutableColumn
from forsetiml.metrics.design import Design
from forsetiml.models.encoding import as_matrix
from forsetiml.schema import Bools, Floats
from forsetiml.tables.numerals import format_number
from forsetiml.tables.one_hot import OneHot
from forsetiml.tables.roles.protected import assumed_static
from forsetiml.tables.spelling import is_marker, listing, quote, require

_FEW_VALUES = 12
_MOST_STEPS = 100_000
_TRIED_WHOLE = 30
_SPREAD = np.linspace(0, 1, 11)
_NEARBY_DEVIATIONS = np.outer([-1, 1], [0.05, 0.2, 0.5, 1]).ravel()
_MOST_CATEGORIES = 1000
_WHY_NOT = {
    "sensitive": "it is sensitive",
    "static": "it is static",
    "unused": "the model does not read it",
}


@dataclass(frozen=True)
class Lever:
    column: int
    """Its place among the model's features."""
    ladder: Floats
    """Every allowed number, or category code, ascending."""
    deviation: float | None
    """None for categories."""
    direction: Direction
    landmarks: Floats
    """What to try first: numbers spread over the range and over the rows, or categories."""
    twins: dict[int, Floats] = field(default_factory=dict)
    """The columns that repeat this one, each with its value at every step of the ladder."""

    def position(self, row: Floats) -> float:
        """Where a row of features stands on this lever."""
        return float(row[self.column])

    def move(self, rows: Floats, moved: Bools, goals: Floats) -> None:
        """Writes a goal into each of the moved rows."""
        rows[moved, self.column] = goals
        for column, following in self.twins.items():
            rows[moved, column] = following[self.ladder.searchsorted(goals)]

    def reachable(self, value: float) -> Floats:
        """A blank number has no direction and no effort, so it stays."""
        if np.isnan(value):
            return self.ladder[:0]
        start = self.ladder.searchsorted(value, "right") if self.direction == "up" else 0
        end = self.ladder.searchsorted(value) if self.direction == "down" else None
        return self.ladder[start:end]

    def first_moves(self, value: float) -> Floats:
        steps = self.reachable(value)
        if self.deviation and len(steps) > _TRIED_WHOLE:
            wanted = np.append(self.landmarks, value + self.deviation * _NEARBY_DEVIATIONS)
            steps = steps[np.unique(steps.searchsorted(wanted).clip(max=len(steps) - 1))]
        elif not self.deviation and len(self.landmarks) < len(steps):
            steps = self.landmarks
        return np.asarray(steps[steps != value])

    def between(self, value: float, goal: float) -> Floats:
        """The steps from `value` toward `goal`, without either."""
        low, high = sorted((value, goal))
        steps = self.ladder[self.ladder.searchsorted(low, "right") : self.ladder.searchsorted(high)]
        return steps if value < goal else steps[::-1]


@dataclass(frozen=True, kw_only=True)
class OneHotLever(Lever):
    """Its steps are the set's categories, and `twins` holds all its columns."""

    open_moves: Bools
    """From each category to each other, whether every column that would change may do so."""

    def position(self, row: Floats) -> float:
        patterns = np.column_stack(list(self.twins.values()))
        fitting = np.flatnonzero((patterns == row[list(self.twins)]).all(axis=1))
        return float(fitting[0]) if fitting.size else np.nan

    def reachable(self, value: float) -> Floats:
        return self.ladder[:0] if np.isnan(value) else self.ladder[self.open_moves[int(value)]]


def build_levers(
    cohort: Cohort, mutable: list[MutableColumn], static: Collection[str]
) -> tuple[list[Lever], list[str]]:
    """The levers in the order of the features, and notes on columns that repeat others."""
    train = cohort.decider.schema_.conform(cohort.problem.features.iloc[cohort.train])
    levers: dict[str, Lever] = {}
    for wanted in mutable:
        name = require(wanted.column, list(cohort.table.cells.columns), "column", "mutable")
        if reason := _WHY_NOT.get(use := use_of(cohort, name, static)):
            if use == "static" and assumed_static(
                cohort.problem.columns[[name]], cohort.problem.roles
            ):
                reason += (
                    " by its name or values. If that is wrong, train with it marked as changeable"
                )
            raise InputError(f"{quote(name)} cannot be changed: {reason}.", "mutable")
        if name in levers:
            raise InputError(f"{quote(name)} is listed twice.", "mutable")
        column, known = list(train.columns).index(name), train[name].dropna()
        if known.dtype == float:
            design = cohort.design.take(cohort.train).take(train[name].notna().to_numpy())
            levers[name] = _number_lever(column, known, design, wanted)
        else:
            levers[name] = _category_lever(column, known, wanted)

    notes = []
    sets = {name: each for each in cohort.one_hot for name in each.columns}
    for twin, name in lay_out(cohort.problem).twins.items():
        if twin in sets and sets[twin] is sets.get(name):
            continue
        if twin in levers and name in levers and not {twin, name} & set(sets):
            levers[name] = _joined(levers[name], levers.pop(twin), as_matrix(train[[name, twin]]))
        elif twin in levers or name in levers:
            moving, staying = (twin, name) if twin in levers else (name, twin)
            notes.append(
                f"{quote(moving)} repeats {quote(staying)}, which does not follow. An option that "
                "changes only one of them describes nobody who could exist."
            )
    for each in cohort.one_hot:
        if members := {name: levers.pop(name) for name in each.columns if name in levers}:
            levers[each.columns[0]] = _one_hot_lever(each, members, train)
            if locked := [name for name in each.columns if name not in members]:
                notes.append(
                    f"{listing(each.columns)} name one category. Nobody can move into or out of "
                    f"{listing(locked)}, which may not change."
                )
    return sorted(levers.values(), key=lambda lever: lever.column), notes


def _number_lever(column: int, known: pd.Series, design: Design, wanted: MutableColumn) -> Lever:
    name = quote(str(known.name))
    if wanted.categories:
        raise InputError(f"{name} holds numbers, not categories.", "mutable")
    seen = np.unique(known)
    ladder = seen if len(seen) <= _FEW_VALUES else _possible_numbers(seen)
    low = -np.inf if wanted.low is None else wanted.low
    high = np.inf if wanted.high is None else wanted.high
    ladder = ladder[(ladder >= low) & (ladder <= high)]
    if not ladder.size:
        ends = " to ".join(map(format_number, seen[[0, -1]])) if seen.size else "nothing"
        raise InputError(
            f"No value of {name} lies within its bounds: the training rows have {ends}.", "mutable"
        )
    spread = [np.quantile(values, _SPREAD) for values in (ladder[[0, -1]], seen)]
    deviation = design.variance(known.to_numpy()) ** 0.5 or 1.0
    return Lever(column, ladder, deviation, wanted.direction, np.concatenate(spread))


def _possible_numbers(seen: Floats) -> Floats:
    """The observed range, in steps of the last digit that the column uses."""
    low, high = seen[0], seen[-1]
    finest = int(np.floor(np.log10(_MOST_STEPS / (high - low))))
    fitting = (d for d in range(finest - 5, finest + 1) if np.array_equal(seen.round(d), seen))
    digits = next(fitting, finest)
    counts = np.arange(np.floor(low * 10.0**digits), np.ceil(high * 10.0**digits) + 1)
    steps = (counts / 10.0**digits).round(digits)
    if not np.array_equal(seen.round(digits), seen):
        # One outlier can stretch the range until these steps pass over all the other rows.
        typical = np.quantile(seen, np.linspace(0, 1, 1000), method="nearest")
        steps = np.union1d(steps, [float(f"{value:.3g}") for value in typical])
    return np.asarray(steps[(steps >= low) & (steps <= high)])


def _category_lever(column: int, known: pd.Series, wanted: MutableColumn) -> Lever:
    name, categories = quote(str(known.name)), known.cat.categories
    if wanted.direction != "any" or wanted.low is not None or wanted.high is not None:
        raise InputError(f"{name} holds categories, which have no direction or bounds.", "mutable")
    if wanted.categories:
        what = f"category of {name} named"
        allowed = [require(text, list(categories), what, "mutable") for text in wanted.categories]
    else:
        # Learners read a category of one row as missing, and `?` is nothing to become.
        counts = known.value_counts()
        allowed = list(counts.index[counts > 1][:_MOST_CATEGORIES])
        allowed = list(categories[categories.isin(allowed) & ~is_marker(categories)])
    ladder = np.flatnonzero(categories.isin(allowed)).astype(np.float64)
    return Lever(column, ladder, None, "any", ladder)


def _one_hot_lever(one_hot: OneHot, members: dict[str, Lever], train: pd.DataFrame) -> Lever:
    patterns = one_hot.patterns()
    open_moves, twins = np.ones((len(patterns), len(patterns)), bool), {}
    for name in one_hot.columns:
        values = (patterns[name] == patterns[name].iloc[0]).to_numpy(float)
        if name in train:
            values = as_matrix(patterns[[name]].astype(object).astype(train[name].dtype))[:, 0]
            twins[list(train.columns).index(name)] = values
        for origin, value in enumerate(values):
            others = members[name].reachable(value) if name in members else values[:0]
            open_moves[origin] &= np.isin(values, [value, *others])
    ladder, first = np.arange(len(patterns), dtype=float), min(twins)
    return OneHotLever(first, ladder, None, "any", ladder, twins, open_moves=open_moves)


def _joined(lever: Lever, twin: Lever, pairs: Floats) -> Lever:
    """The two move as one, between the pairs of values that rows have and that both allow."""
    pairs = np.unique(pairs[~np.isnan(pairs).any(axis=1)], axis=0)
    for values, side in zip(pairs.T.copy(), (lever, twin), strict=True):
        if side.deviation:
            ends = side.ladder[[0, -1]]
            pairs[(values < ends[0]) | (values > ends[1])] = np.nan
        else:
            pairs[~np.isin(values, side.ladder)] = np.nan
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    direction = lever.direction
    if twin.direction != "any" and len(pairs) > 1:
        slopes = np.sign(np.diff(pairs[:, 1])) * (1 if twin.direction == "up" else -1)
        direction = "up" if slopes[0] > 0 else "down"
        if np.ptp(slopes) or lever.direction not in ("any", direction) or not lever.deviation:
            raise InputError(
                "Two columns that repeat each other have directions that cannot both hold.",
                "mutable",
            )
    kept = lever.ladder.searchsorted(pairs[:, 0])
    twins = {column: values[kept] for column, values in lever.twins.items()}
    twins[twin.column] = pairs[:, 1]
    return replace(lever, ladder=pairs[:, 0], direction=direction, twins=twins)
