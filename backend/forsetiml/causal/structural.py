"""The fitted structural model: what a row would look like had it been in another group.

Abduction finds the row's rank on each number and its draw for the categories, the action changes
its group, and prediction reads the same rank and draw off that group's mechanisms. Data cannot
confirm that ranks carry over. It is the assumption that changes each row least.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Self
from zlib import crc32

import numpy as np
import pandas as pd

from forsetiml.causal.layout import Layout, is_nominal, lay_out
from forsetiml.causal.precision import fitting_weights
from forsetiml.causal.regression import Encoder, Regression
from forsetiml.causal.transport import Exchange, Ladder, RankMap, differs
from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.metrics.problems import design_of
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.one_hot import OneHot, one_hot_sets
from forsetiml.tables.roles.problem import Problem

_MOST_ROWS_PER_GROUP = 10_000


class StructuralModel:
    """Keeps a sample of each group, and fits the change between two groups at its first use."""

    def __init__(
        self,
        frame: pd.DataFrame,
        groups: pd.Categorical,
        layout: Layout,
        unaffected: Iterable[str],
        seed: int,
        design: Design,
        one_hot: Sequence[OneHot] = (),
    ) -> None:
        self.layout, self.seed, self.one_hot = layout, seed, one_hot
        held = {*layout.static, *layout.resolve(unaffected, "unaffected")}
        # A set of one-hot columns is one category: part of the group, held, or free as a whole.
        self.with_group = {n for each in self._group_sets for n in each.columns}
        for each in one_hot:
            members = {layout.twins.get(name, name) for name in each.columns}
            if not members <= set(layout.changeable) - held:
                held |= members & set(layout.changeable)
        self.covariates = sorted(held - self.with_group)
        self.mediators = [name for name in layout.changeable if name not in held]
        shuffled = np.random.default_rng(seed).permutation(len(frame))
        place = pd.Series(groups[shuffled]).groupby(groups.codes[shuffled]).cumcount().to_numpy()
        kept = np.sort(shuffled[place < _MOST_ROWS_PER_GROUP])
        self.frame, self.groups = frame.iloc[kept].reset_index(drop=True), groups[kept]
        self.design = design.take(kept)
        self._changes: dict[tuple[str, str], _Change] = {}

    @classmethod
    def fit(
        cls,
        problem: Problem,
        *,
        unaffected: Iterable[str] = (),
        positions: Ints | None = None,
        seed: int = 0,
    ) -> Self:
        """The group can affect every column but the static and the `unaffected` ones."""
        rows = np.arange(len(problem.groups)) if positions is None else positions
        frame, design = problem.columns.iloc[rows], design_of(problem).take(rows)
        layout, one_hot = lay_out(problem), one_hot_sets(problem)
        return cls(frame, problem.groups[rows], layout, unaffected, seed, design, one_hot)

    def switch_group(
        self, rows: pd.DataFrame, groups: Any, to: Any, keys: Ints | None = None
    ) -> pd.DataFrame:
        """The rows with only their sensitive columns changed, where they have them."""
        return self._move(rows, groups, to, keys, carry=False)

    def counterfactual(
        self, rows: pd.DataFrame, groups: Any, to: Any, keys: Ints | None = None
    ) -> pd.DataFrame:
        """The rows as they would be in the group `to`: one name, or one for each row.

        A row's draws come from its values, so it changes the same way in any batch. To count over
        a table pass `keys`, one integer a row, or identical rows will all share one fate.
        """
        return self._move(rows, groups, to, keys, carry=True)

    def _move(
        self, rows: pd.DataFrame, groups: Any, to: Any, keys: Ints | None, carry: bool
    ) -> pd.DataFrame:
        read = [*self.covariates, *self.mediators]
        for name in read:
            if name not in rows:
                raise InputError(f"The causal model reads the column {name!r}, which rows lack.")
        result = rows.reset_index(drop=True)
        for name in result.columns.intersection(self.frame.columns):
            fitted, column = self.frame[name], result[name]
            if column.dtype is fitted.dtype:
                continue
            if is_nominal(fitted):
                column, known = column.astype("category"), fitted.cat.categories
                result[name] = column.cat.set_categories(column.cat.categories.union(known))
            else:
                result[name] = column.astype(float)
        identities = _hashes(result[read]) if keys is None else keys
        origins, destinations = (
            np.broadcast_to(np.asarray(names, dtype=object), len(rows)) for names in (groups, to)
        )
        for origin, destination in set(zip(origins, destinations, strict=True)):
            if origin == destination:
                continue
            moving = (origins == origin) & (destinations == destination)
            draws = _Draws(identities[moving], self.seed)
            before = result[moving]
            changed = self._sensitive_values(before, origin, destination, draws)
            if carry:
                changed |= self._change(origin, destination)(before, draws)
                changed |= self._twins(before, changed)
            for name, values in changed.items():
                result.loc[values.index, name] = values.to_numpy()
        return result.set_axis(rows.index)

    @property
    def _group_sets(self) -> list[OneHot]:
        return [each for each in self.one_hot if set(each.columns) & set(self.layout.sensitive)]

    def _members(self, group: str) -> Bools:
        members = np.asarray(self.groups == group)
        if not members.any():
            raise InputError(f"The causal model has seen no row of the group {group!r}.", "group")
        return members

    def _change(self, origin: str, destination: str) -> "_Change":
        if (origin, destination) not in self._changes:
            arriving = self._members(destination)
            both = arriving | self._members(origin)
            self._changes[origin, destination] = _Change(
                self.frame[both],
                arriving[both],
                self.covariates,
                self.mediators,
                self.design.take(both),
                [{self.layout.twins.get(n, n) for n in each.columns} for each in self.one_hot],
            )
        return self._changes[origin, destination]

    def _sensitive_values(
        self, rows: pd.DataFrame, origin: str, destination: str, draws: "_Draws"
    ) -> dict[str, pd.Series]:
        """Where a group spans several values, a number keeps its rank and a category is drawn."""
        changed = {}
        sides = self._members(origin), self._members(destination)
        weights = fitting_weights(self.design, len(self.frame))
        for name in rows.columns.intersection(self.layout.sensitive):
            here, there = (Ladder(self.frame[name][s].to_numpy(), weights[s]) for s in sides)
            stuck = rows[name][~rows[name].isin(there.values)]
            rank = draws(name)[~rows[name].isin(there.values)]
            if not is_nominal(rows[name]):
                rank = here.ranks(stuck.to_numpy())
            changed[name] = pd.Series(there.at(rank), stuck.index)
        for each in self._group_sets:
            if set(each.columns) <= set(rows.columns):
                categories = each.categories(self.frame)
                known = sides[1] & (categories >= 0)
                if known.any():
                    there = Ladder(categories[known], weights[known])
                    moves = ~np.isin(each.categories(rows), there.values)
                    drawn = each.patterns().iloc[there.at(draws(each.columns[0])[moves])]
                    changed |= {n: drawn[n].set_axis(rows.index[moves]) for n in each.columns}
        return changed

    def _twins(self, rows: pd.DataFrame, changed: dict[str, pd.Series]) -> dict[str, pd.Series]:
        """A column that repeats another follows it."""
        followed = {}
        for twin, name in self.layout.twins.items():
            if twin in rows and name in changed:
                lookup = self.frame.drop_duplicates(name).set_index(name)[twin]
                moved = changed[name]
                moved = moved[moved.to_numpy(object) != rows[name][moved.index].to_numpy(object)]
                followed[twin] = lookup.reindex(moved).set_axis(moved.index)
        return followed


def _hashes(rows: pd.DataFrame) -> np.ndarray:
    return pd.util.hash_pandas_object(rows.assign(_=0), index=False).to_numpy()


class _Draws:
    """Independent uniform numbers for each row, one for each purpose."""

    def __init__(self, keys: np.ndarray, seed: int) -> None:
        self.keys, self.seed = pd.util.hash_array(keys.astype(np.uint64)), seed

    def __call__(self, purpose: str) -> Floats:
        salt = np.random.SeedSequence([self.seed, crc32(purpose.encode())]).generate_state(1)
        return np.asarray(pd.util.hash_array(self.keys ^ salt) % 2**53 / 2**53)


class _Change:
    """From one group to another. A column that does not differ between them stays as it is."""

    def __init__(
        self,
        frame: pd.DataFrame,
        arriving: Bools,
        covariates: list[str],
        mediators: Sequence[str],
        design: Design,
        together: list[set[str]],
    ) -> None:
        self.encoder = Encoder(frame[covariates])
        inputs = self.encoder(frame)
        surprise = arriving - Regression(inputs, arriving.astype(float), True, design)(inputs)
        affected = [name for name in mediators if differs(frame[name], surprise, design)]
        joined = {name for names in together if not names.isdisjoint(affected) for name in names}
        affected = [name for name in mediators if name in affected or name in joined]
        discrete = [n for n in affected if is_nominal(frame[n]) or frame[n].nunique() <= 2]
        self.exchange = (
            Exchange(frame, discrete, covariates, arriving, design) if discrete else None
        )
        self.rank_maps = {
            name: RankMap(frame[name].to_numpy(), inputs, arriving, design)
            for name in affected
            if name not in discrete
        }

    def __call__(self, rows: pd.DataFrame, draws: _Draws) -> dict[str, pd.Series]:
        inputs = self.encoder(rows)
        changed = {
            name: pd.Series(rank_map(rows[name].to_numpy(), inputs, draws(name)), rows.index)
            for name, rank_map in self.rank_maps.items()
        }
        if self.exchange is not None:
            exchanged = self.exchange(rows, draws("stay"), draws("pick"))
            changed |= {name: exchanged[name] for name in self.exchange.names}
        return changed
