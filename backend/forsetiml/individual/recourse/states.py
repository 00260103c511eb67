"""Changed rows, many of them in each array, and the orders in which a search picks among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from forsetiml.individual.recourse.levers import Lever
from forsetiml.schema import Bools, Floats, Ints

_COST_OF_A_COLUMN = 0.25
_BITS = 64


@dataclass(frozen=True)
class States:
    """A state gives each lever of one row a value."""

    rows: Ints
    values: Floats
    kinds: Ints
    """The set of levers that it moves, as a number's bits."""
    costs: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Ints | Bools | slice) -> Self:
        at = np.arange(len(self))[index]
        return type(self)(*(array.take(at, axis=0) for array in vars(self).values()))

    def __add__(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))

    def by(self, *keys: Floats) -> Self:
        """Sorted by row, and then by the keys."""
        return self[np.lexsort((*keys[::-1], self.rows))]

    def ranks(self) -> Ints:
        """Each one's place among those of its row, where they are sorted."""
        return np.arange(len(self)) - self.rows.searchsorted(self.rows)

    def cheapest(self, count: int) -> Self:
        """For each row, without any that moves all the levers of a cheaper one."""
        changed = np.flatnonzero(self.kinds)
        order = changed[np.lexsort((self.costs[changed], self.rows[changed]))]
        return self[self.leading(order, count, covers)]

    def leading(self, order: Ints, count: int, excludes: Callable[[Ints, Ints], Bools]) -> Ints:
        """The first few of each row in this order, of which each excludes some kinds after it."""
        rows, kinds = self.rows[order], self.kinds[order]
        picked, left = np.zeros(len(order), bool), np.arange(len(order))
        for _ in range(count):
            if not len(left):
                break
            first = firsts(rows[left])
            picked[left[first]] = True
            left = left[~excludes(kinds[left], kinds[left[first]][first.cumsum() - 1])]
        return order[picked]


class Space:
    """The rows that are searched together, counted from 0, and the levers that may move."""

    def __init__(self, features: Floats, levers: Sequence[Lever]) -> None:
        self._features, self.levers = features, levers
        self.positions = np.array([[lever.position(row) for lever in levers] for row in features])
        self.origins = np.nan_to_num(self.positions)
        """A blank never moves, so any number can stand for it."""
        self.per_unit = np.array([1 / (lever.deviation or np.inf) for lever in levers])
        self._flat = (self.per_unit == 0) * 1.0
        kind = np.int64 if len(levers) < _BITS else object
        self._bits = np.array([1 << at for at in range(len(levers))], kind)
        self._columns = np.array([lever.column for lever in levers], np.int64)
        self._move_alone = not any(lever.twins for lever in levers)

    def __len__(self) -> int:
        return len(self.origins)

    def states(self, rows: Ints, values: Floats) -> States:
        moved = values != self.origins[rows]
        costs = self.efforts(rows, values) + _COST_OF_A_COLUMN * moved.sum(axis=1)
        return States(rows, values, moved @ self._bits, costs)

    def efforts(self, rows: Ints, values: Floats) -> Floats:
        # A matrix product would round by a row's place in the batch.
        steps = np.abs(values - self.origins[rows])
        return np.asarray((steps * self.per_unit + np.sign(steps) * self._flat).sum(axis=1))

    def features(self, rows: Ints, values: Floats) -> Floats:
        features, moved = self._features.take(rows, axis=0), values != self.origins.take(rows, 0)
        if self._move_alone:
            features[:, self._columns] = np.where(moved, values, features[:, self._columns])
            return features
        for lever, moves, goals in zip(self.levers, moved.T, values.T, strict=True):
            lever.move(features, moves, goals[moves])
        return features

    def single_moves(self) -> States:
        """What each row tries first, sorted by row."""
        goals: list[Floats] = []
        known: dict[tuple[int, float], Floats] = {}
        for positions in self.positions.tolist():
            for key in enumerate(positions):
                if key not in known:
                    known[key] = self.levers[key[0]].first_moves(key[1])
                goals.append(known[key])
        cells = np.repeat(np.arange(len(goals)), list(map(len, goals)))
        rows, levers = np.divmod(cells, max(len(self.levers), 1))
        values = self.origins[rows]
        values[np.arange(len(rows)), levers] = np.concatenate([np.empty(0), *goals])
        return self.states(rows, values)


def covers(kinds: Ints, others: Ints) -> Bools:
    return np.asarray(kinds & others == others)


def firsts(rows: Ints) -> Bools:
    """Where each run of equal numbers begins."""
    first = np.ones(len(rows), bool)
    first[1:] = rows[1:] != rows[:-1]
    return first


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """Each place as often as its count says, beside a number that counts its repeats from 0."""
    places = np.repeat(np.arange(len(counts)), counts)
    return places, np.arange(len(places)) - (counts.cumsum() - counts)[places]
