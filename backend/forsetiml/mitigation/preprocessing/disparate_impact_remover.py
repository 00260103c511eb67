from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.mitigation.groups import adjustable_groups, members, unadjusted_note
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.preprocessing.base import Prepared, TunedPreProcessor, changed_cells
from forsetiml.mitigation.preprocessing.scales import RankScale, varying_columns
from forsetiml.mitigation.quantiles import LEVELS, level_of, quantile_table
from forsetiml.mitigation.rows import Rows, TrainingRows, further_draws, with_columns
from forsetiml.schema import Floats, Ints


class DisparateImpactRemover(TunedPreProcessor):
    """Shifts each feature so that it is distributed alike in all groups, keeping their own order.

    Feldman et al. 2015, the combinatorial repair. A value at quantile u of its group moves from
    its rank r among all rows to (1 - level) r + level median_a(r_a(u)), where r_a(u) is the rank
    of group a's u-quantile, and takes the value found there. The row's draw breaks ties.

    Departures from the paper:

    - Values move in rank among all rows, so a repaired value is one that training rows had. The
      fitted method therefore holds the sorted values of each column that it repairs.
    - Categories are ordered by their outcome rate and repaired like numbers. Missing values stay
      missing.
    - Ties are broken separately for each column.
    """

    id = "disparate_impact_remover"
    title = "Disparate impact remover"
    traits = Traits(
        stage="pre",
        aims={"classification": ("statistical_parity",), "regression": ("statistical_parity",)},
        needs_group_at_decision=True,
        randomizes=True,
    )
    strength_name = "repair_level"

    repair_level: Annotated[
        float | None,
        Field(
            ge=0,
            le=1,
            title="Repair level",
            description="0 changes nothing, and 1 gives every group the same distribution.",
        ),
    ] = None

    def strengths(self, train: TrainingRows) -> Sequence[float]:
        return (0.5, 0.8, 1.0)

    def prepare(self, train: TrainingRows) -> Prepared:
        adjusted = adjustable_groups(train)
        groups = members(train, adjusted)
        repair = Repair(
            [
                ColumnRepair.learn(train, name, stream, groups)
                for stream, name in enumerate(varying_columns(train))
            ],
            self.strength,
        )
        features = repair(train)
        return Prepared(
            replace(train, features=features),
            changed_cells(train.features, features),
            repair,
            unadjusted_note(train, adjusted),
        )


@dataclass(frozen=True)
class ColumnRepair:
    name: str
    stream: int
    """Each column breaks its ties apart from the others, so that no false link joins them."""
    scale: RankScale
    tables: dict[int, Floats]
    """Each group's quantiles, as positions on the scale."""

    @classmethod
    def learn(cls, train: TrainingRows, name: str, stream: int, groups: dict[int, Ints]) -> Self:
        scale = RankScale.learn(train, name)
        positions = scale.positions(train.features[name], further_draws(train.draws, stream))
        known = {group: rows[~np.isnan(positions[rows])] for group, rows in groups.items()}
        tables = {
            group: quantile_table(positions[rows], train.weights[rows])
            for group, rows in known.items()
            if len(rows)
        }
        return cls(name, stream, scale, tables)

    def repaired(self, rows: Rows, level: float) -> pd.Series:
        column = rows.features[self.name]
        if len(self.tables) < 2 or level == 0:
            return column
        positions = self.scale.positions(column, further_draws(rows.draws, self.stream))
        common = np.median(list(self.tables.values()), axis=0)
        targets = np.full(len(rows), np.nan)
        for group, table in self.tables.items():
            inside = (rows.groups == group) & ~np.isnan(positions)
            targets[inside] = np.interp(level_of(table, positions[inside]), LEVELS, common)
        return self.scale.moved(column, (1 - level) * positions + level * targets)


@dataclass(frozen=True)
class Repair:
    columns: list[ColumnRepair]
    level: float

    def __call__(self, rows: Rows) -> pd.DataFrame:
        repaired = {column.name: column.repaired(rows, self.level) for column in self.columns}
        return with_columns(rows.features, repaired)
