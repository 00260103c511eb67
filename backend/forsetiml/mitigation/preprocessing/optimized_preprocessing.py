from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.mitigation.groups import adjustable_groups, group_totals, unadjusted_note
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.preprocessing.base import Prepared, TunedPreProcessor, changed_cells
from forsetiml.mitigation.preprocessing.scales import RankScale, varying_columns
from forsetiml.mitigation.preprocessing.transport import solve_map
from forsetiml.mitigation.rows import UNKNOWN_GROUP, Rows, TrainingRows, further_draws, with_columns
from forsetiml.schema import Floats, Ints

MOST_CELLS = 256


class OptimizedPreprocessing(TunedPreProcessor):
    """Randomly moves a few features and labels by small steps until the groups' outcomes match.

    Calmon et al. 2017. A linear program finds the map P(x', y' | x, y, a) that is closest to the
    data's distribution in total variation, while the groups' P(y' = 1 | a) differ by at most
    the limit and each row's expected distortion is at most `max_distortion`. New rows go through
    P(x' | x, a). It maps the columns that carry most of the outcome gap, in bins.

    Departures from the paper:

    - Only a few columns are mapped, and the others are kept. A value moves by at most one bin, and
      takes a value drawn from that bin. The fitted method holds the sorted values of those columns.
    - The discrimination limit is a difference of rates, where the paper uses a ratio. It also
      applies to the rates that the new bins predict, because the learner does not see the group.
    - Where the distortion limit leaves no solution, the discrimination limit gives way.
    - The program grows with the groups times the cells, so dozens of groups make it slow.
    """

    id = "optimized_preprocessing"
    title = "Optimized pre-processing"
    traits = Traits(
        stage="pre",
        aims={"classification": ("statistical_parity",)},
        needs_group_at_decision=True,
        randomizes=True,
    )
    strength_name = "discrimination_limit"

    discrimination_limit: Annotated[
        float | None,
        Field(
            ge=0,
            le=1,
            title="Discrimination limit",
            description="How far the groups' outcome rates may differ in the mapped training rows.",
        ),
    ] = None
    max_distortion: Annotated[
        float,
        Field(
            ge=0,
            le=10,
            title="Largest distortion",
            description="The most that a row may change on average. A column that moves to the "
            "next bin counts 1, and a changed label 2.",
        ),
    ] = 2.0
    columns: Annotated[
        int, Field(ge=1, le=5, title="Columns", description="How many columns to map.")
    ] = 3
    bins: Annotated[
        int, Field(ge=2, le=16, title="Bins", description="The most bins for each mapped column.")
    ] = 4

    def strengths(self, train: TrainingRows) -> Sequence[float]:
        return (0.1, 0.05, 0.025)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.bins**self.columns > MOST_CELLS:
            raise InputError(
                f"{self.title}: {self.columns} columns of {self.bins} bins make more than "
                f"{MOST_CELLS} cells. Use fewer columns or bins.",
                field="parameters.bins",
            )

    def check_rows(self, train: TrainingRows) -> None:
        super().check_rows(train)
        if not varying_columns(train):
            raise InputError(f"{self.title} needs a feature that varies.", field="mitigation")

    def prepare(self, train: TrainingRows) -> Prepared:
        adjusted = adjustable_groups(train)
        binned = [Binning.learn(train, name, self.bins) for name in varying_columns(train)]
        binned = sorted(binned, key=lambda column: -column.carried_gap(train))[: self.columns]
        cells, cell = np.unique(_bins(binned, train), axis=0, return_inverse=True)
        state = 2 * cell + train.outcome.astype(np.int64)
        mass = np.zeros((len(adjusted), 2 * len(cells)))
        np.add.at(mass, (train.groups, state), train.weights / train.weights.sum())

        chances = np.tile(np.eye(2 * len(cells)), (len(adjusted), 1, 1))
        seen = np.repeat(mass[adjusted].reshape(-1, len(cells), 2).any(axis=(0, 2)), 2)
        chances[np.ix_(adjusted, seen, seen)] = solve_map(
            mass[adjusted][:, seen], cells[seen[::2]], self.strength, self.max_distortion
        )
        flows = (mass[:, :, None] * chances).reshape(-1, len(cells), 2, len(cells), 2)
        cell_map = CellMap(binned, cells, flows.sum(axis=(2, 4)))

        new_state = _drawn(chances, train.groups, state, train.draws)
        features = cell_map.placed(train, cells[new_state // 2])
        outcome = (new_state % 2).astype(np.float64)
        width = features.shape[1]
        changed = changed_cells(train.features, features) * width + np.mean(
            outcome != train.outcome
        )
        return Prepared(
            replace(train, features=features, outcome=outcome),
            float(changed / (width + 1)),
            cell_map,
            {"mapped": [column.name for column in binned], **unadjusted_note(train, adjusted)},
        )


@dataclass(frozen=True)
class Binning:
    name: str
    scale: RankScale
    edges: Floats
    """The bins' limits on the scale, from 0 to 1; no value straddles one."""

    @classmethod
    def learn(cls, train: TrainingRows, name: str, count: int) -> Self:
        scale = RankScale.learn(train, name)
        inner = scale.edges[1:-1]
        nearest = np.abs(inner[:, None] - np.arange(1, count) / count).argmin(axis=0)
        return cls(name, scale, np.unique([0, *inner[nearest], 1]))

    def bins(self, rows: Rows) -> Ints:
        """A missing value counts as the median, and is never changed."""
        positions = np.nan_to_num(self.scale.positions(rows.features[self.name], 0.5), nan=0.5)
        return np.searchsorted(self.edges[1:-1], positions, side="right").astype(np.int64)

    def carried_gap(self, train: TrainingRows) -> float:
        """How much the groups' outcome rates vary when predicted from this column alone."""
        bins = self.bins(train)
        sums = np.bincount(bins, train.weights * train.outcome)
        expected = sums[bins] / np.bincount(bins, train.weights)[bins]
        expected -= np.average(expected, weights=train.weights)
        sizes = group_totals(train)
        return float((group_totals(train, expected)[sizes > 0] ** 2 / sizes[sizes > 0]).sum())


@dataclass(frozen=True)
class CellMap:
    columns: list[Binning]
    cells: Ints
    """The bins of each cell that training rows had."""
    flows: Floats
    """The share of training rows in each [group, cell, new cell]."""

    def __call__(self, rows: Rows) -> pd.DataFrame:
        bins = _bins(self.columns, rows)
        cell = pd.MultiIndex.from_arrays(list(self.cells.T)).get_indexer(
            pd.MultiIndex.from_arrays(list(bins.T))
        )
        known = (cell >= 0) & (rows.groups != UNKNOWN_GROUP)
        known &= self.flows.sum(axis=2)[rows.groups, cell] > 0
        drawn = _drawn(self.flows, rows.groups[known], cell[known], rows.draws[known])
        bins[known] = self.cells[drawn]
        return self.placed(rows, bins)

    def placed(self, rows: Rows, bins: Ints) -> pd.DataFrame:
        """A value that stays in its bin is kept; one that moves is drawn from its new bin."""
        moved = {}
        for stream, (column, new) in enumerate(zip(self.columns, bins.T, strict=True)):
            values = rows.features[column.name]
            low, high = column.edges[new], column.edges[new + 1]
            positions = low + further_draws(rows.draws, stream) * (high - low)
            positions[(new == column.bins(rows)) | values.isna().to_numpy()] = np.nan
            moved[column.name] = column.scale.moved(values, positions)
        return with_columns(rows.features, moved)


def _bins(columns: list[Binning], rows: Rows) -> Ints:
    return np.column_stack([column.bins(rows) for column in columns])


def _drawn(chances: Floats, groups: Ints, sources: Ints, draws: Floats) -> Ints:
    """For each row, a target drawn in proportion to `chances[group, source]`."""
    drawn = np.empty(len(draws), dtype=np.int64)
    for rows in pd.Series(draws).groupby([groups, sources]).indices.values():
        options = chances[groups[rows[0]], sources[rows[0]]]
        targets = np.flatnonzero(options)
        ends = np.cumsum(options[targets]) / options.sum()
        drawn[rows] = targets[np.searchsorted(ends[:-1], draws[rows], side="right")]
    return drawn
