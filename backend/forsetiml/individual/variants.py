"""Changed copies of rows, as plain matrices that a whole pipeline can score."""

from collections.abc import Sequence

import numpy as np

from forsetiml.metrics.design import Design
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import HIGHEST_DRAW, CodedRows, Rows
from forsetiml.models.encoding import Coded
from forsetiml.schema import Floats, Ints

ALL_DRAWS: Floats = np.linspace(0, HIGHEST_DRAW, 1000)
"""Stands for every draw. Its ends are the best and the worst where draws are in order."""
MOST_PROBED = 100
_FIRST_LOOK = 16
_LOOKS_AT_ONCE = 32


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

    def strongest(self, sources: Sequence[list[int]], random: np.random.Generator) -> list[int]:
        """Which of these sets of columns to probe on many rows: all that the model reads.

        Each probe scores whole rows, so a wide table would take quadratic time. There, only
        those are kept whose shuffling moves the score most on a few rows.
        """
        read = self.decider.columns_read()
        kept = [at for at, each in enumerate(sources) if any(self.names[c] in read for c in each)]
        if len(kept) <= MOST_PROBED:
            return kept
        order, donors = random.permutation(len(self.values)), random.permutation(len(self.values))
        scores = self.decider.score_rows(self.rows)

        def looked_at(columns: list[int]) -> tuple[Ints, Floats, float]:
            """Only rows that change are scored, so that a rare value is not missed."""
            own, other = (self.values[:, columns][rows] for rows in (order, donors))
            changed = np.flatnonzero(((own != other) & ~(np.isnan(own) & np.isnan(other))).any(1))
            owners = order[changed[:_FIRST_LOOK]]
            values = self.values[owners]
            values[:, columns] = other[changed[:_FIRST_LOOK]]
            return owners, values, len(changed) / max(len(owners), 1)

        moves = []
        for start in range(0, len(kept), _LOOKS_AT_ONCE):
            looks = [looked_at(sources[at]) for at in kept[start : start + _LOOKS_AT_ONCE]]
            owners, values, scales = zip(*looks, strict=True)
            asked = np.concatenate(owners)
            moved = np.abs(self.scores(asked, np.vstack(values)) - scores[asked])
            each = np.repeat(np.arange(len(looks)), list(map(len, owners)))
            moves += (np.bincount(each, moved, len(looks)) * scales).tolist()
        return sorted(np.array(kept)[np.argsort(moves, kind="stable")[-MOST_PROBED:]].tolist())
