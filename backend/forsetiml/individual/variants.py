"""Changed copies of rows, as plain matrices that a whole pipeline can score."""

import numpy as np

from forsetiml.metrics.design import Design
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import HIGHEST_DRAW, CodedRows, Rows
from forsetiml.models.encoding import Coded
from forsetiml.schema import Floats, Ints

ALL_DRAWS: Floats = np.linspace(0, HIGHEST_DRAW, 1000)
"""Stands for every draw. Its ends are the best and the worst where draws are in order."""


def representative_rows(rows: int, most: int, design: Design, random: np.random.Generator) -> Ints:
    """A shuffled sample in which plain means hold: a row is in it as often as its weight says."""
    order = random.permutation(rows)
    if design.mass is None:
        return order[:most]
    reached, size = design.mass[order].cumsum(), min(rows, most)
    marks = (np.arange(size) + random.random()) / size * reached[-1]
    return random.permutation(order[reached.searchsorted(marks)])


class Variants:
    """A variant keeps the group and the draw of the row that it was made from, its owner."""

    def __init__(self, decider: Decider, rows: Rows) -> None:
        self.decider, self.rows = decider, rows
        self.names = list(decider.schema_.categories)
        self.values = np.ascontiguousarray(decider.schema_.code(rows.inputs).values)

    def of(
        self, owners: Ints, values: Floats, draws: Floats | None = None, groups: Ints | None = None
    ) -> Rows:
        return CodedRows(
            Coded(self.decider.schema_, values),
            self.rows.groups[owners] if groups is None else groups,
            self.rows.draws[owners] if draws is None else draws,
        )

    def scores(self, owners: Ints, values: Floats, draws: Floats | None = None) -> Floats:
        return self.decider.score_rows(self.of(owners, values, draws))
