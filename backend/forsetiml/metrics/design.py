"""How the rows were sampled. Every total, effective size, split and resample comes from here."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, special

from forsetiml.metrics.intervals import critical_z, divide
from forsetiml.schema import Bools, Floats, Ints

_COUNTED_SINGLY = 4
_FEW_UNITS = 5
"""A variance that rests on fewer units than this is drawn toward the worst case."""
_STUDENT_TAIL = 0.005
"""Where Student's allowance for few people is read: near the tails that corrected tests use."""
_MOST_BUNDLES = 2000
_MOST_WRITTEN_OUT = 2_000_000


@dataclass(frozen=True)
class Design:
    """Without any of the three, each row is one independent person of weight one.

    A unit is what was drawn independently: a person, or else each of a row's counted people.
    """

    weights: Floats | None = None
    """Positive sampling weights, on any scale."""
    counts: Floats | None = None
    """How many like rows each row stands for: whole numbers from 1."""
    people: Ints | None = None
    """Rows with one code, counted from 0, are one person or cluster."""

    @property
    def independent(self) -> bool:
        """Whether plain counting is exact."""
        return self.weights is None and self.people is None

    @cached_property
    def mass(self) -> Floats | None:
        """What each row adds to a total; None where all add 1."""
        if self.weights is None or self.counts is None:
            return self.counts if self.weights is None else self.weights
        return self.weights * self.counts

    def take(self, rows: Ints | Bools) -> Self:
        weights, counts, people = self.weights, self.counts, self.people
        return type(self)(
            None if weights is None else weights[rows],
            None if counts is None else counts[rows],
            None if people is None else people[rows],
        )

    def by(self, codes: ArrayLike, size: int) -> "Domains":
        """The rows divided by their codes, such as those of their groups."""
        return Domains(self, np.asarray(codes, np.int64), size)

    def whole(self, rows: int) -> "Domains":
        return self.by(np.zeros(rows, np.int64), 1)

    def mean(self, values: ArrayLike) -> float:
        return float(np.average(np.asarray(values), weights=self.mass))

    def variance(self, values: Floats) -> float:
        """Of the values themselves, not of their mean."""
        return self.mean((values - self.mean(values)) ** 2)

    def quantiles(self, values: Floats, levels: ArrayLike) -> Floats:
        """Values of the data, so that counted rows give what their expansion does."""
        levels = np.asarray(levels, float)
        if self.mass is None and len(values):
            # One sort is several times quicker than NumPy's partition at each level.
            ordered, places = np.sort(values), np.ceil(len(values) * levels - 1).astype(np.int64)
            if not np.isnan(ordered[-1]):
                return np.asarray(ordered[np.maximum(places, 0)])
        return np.asarray(np.quantile(values, levels, method="inverted_cdf", weights=self.mass))

    def effective_weights(self, values: Floats) -> Floats | None:
        """Row weights that add up to the values' effective n, for what assumes independent rows."""
        if self.independent:
            return self.counts
        everyone = self.whole(len(values))
        unit = everyone.mass[0] / everyone.effective_n(values)[0]
        return np.asarray((np.ones(len(values)) if self.mass is None else self.mass) / unit)

    def rows(self, listed: int) -> int:
        """How many rows the `listed` ones stand for."""
        return listed if self.counts is None else int(self.counts.sum())

    def earlier_visits(self, periods: ArrayLike, count: int) -> Floats:
        """For each period, in how many earlier ones its average person has rows; -1 is in none."""
        if self.people is None:
            return np.zeros(count)
        codes = np.asarray(periods, np.int64)
        visits = np.unique((self.people * count + codes)[codes >= 0])
        before = np.arange(len(visits)) - np.searchsorted(visits, visits // count * count)
        return np.nan_to_num(PLAIN.by(visits % count, count).means(before))

    def locate(self, places: ArrayLike) -> Ints:
        """The row at each of these places, were counted rows written out."""
        if self.counts is None:
            return np.asarray(places, np.int64)
        return np.searchsorted(np.cumsum(self.counts), np.asarray(places), "right").astype(np.int64)

    def split(self, strata: Ints, held_share: float, seed: int) -> Bools:
        """Which rows are held out. A person's rows stay together."""
        turns = self._turns(strata, seed)
        dealt = np.floor(np.arange(turns.max(initial=0) + 2) * held_share + 0.5)
        return np.asarray(np.diff(dealt) > 0)[turns]

    def folds(self, strata: Ints, folds: int, seed: int) -> Ints:
        """Each row's fold number. A person's rows stay together."""
        return self._turns(strata, seed) % folds

    def periods(self, times: Floats, ends: ArrayLike, seed: int) -> Ints:
        """Each row's period, from 0. Each ends at a share of the units, in the order of time.

        A person's rows stay together, in the period of the latest. Equal times are in random order.
        """
        if self.people is not None:
            times = pd.Series(times).groupby(self.people).transform("max").to_numpy()
        turns = self._turns(np.unique(times, return_inverse=True)[1], seed)
        shares = (turns + 0.5) / (turns.max(initial=0) + 1)
        return np.asarray(np.digitize(shares, np.asarray(ends, float)), np.int64)

    def resample(
        self, strata: Ints, rng: np.random.Generator, share: float = 1
    ) -> tuple[Ints, "Design"]:
        """One bootstrap replicate, for point values: the rows drawn, and their design.

        Rows are drawn within their strata. People are drawn from all, since one may span several.
        `share` is the replicate's size, as a share of the sample's.
        """
        if self.people is not None:
            codes, distinct = pd.factorize(self.people, sort=True)
            picks = rng.integers(len(distinct), size=math.ceil(share * len(distinct)))
            drawn = np.bincount(picks, None, len(distinct))
            times = drawn[codes] * (1 if self.counts is None else self.counts)
        else:
            times = np.zeros(len(strata))
            counts = np.ones(len(strata)) if self.counts is None else self.counts
            for rows in pd.Series(strata).groupby(strata).indices.values():
                total = counts[rows].sum()
                times[rows] = rng.multinomial(math.ceil(share * total), counts[rows] / total)
        rows = np.flatnonzero(times)
        return rows, Design(self.take(rows).weights, times[rows].astype(float))

    def _turns(self, strata: Ints, seed: int) -> Ints:
        """Each row's place in a seeded order of the units, stratum after stratum."""
        assert self.counts is None, "Counted rows are expanded before they are split."
        order = np.random.default_rng(seed).permutation(len(strata))
        units = np.arange(len(strata)) if self.people is None else self.people
        if self.people is not None:
            # A random row of each person stands for them, and many rows must not bring them first.
            order = order[np.unique(units[order], return_index=True)[1]]
            order = np.random.default_rng(seed).permutation(order)
        narrow = strata.astype(np.min_scalar_type(strata.max(initial=0)))  # sorts in linear time
        order = order[np.argsort(narrow[order], kind="stable")]
        turns = np.zeros(units.max(initial=0) + 1, np.int64)
        turns[units[order]] = np.arange(len(order))
        return turns[units]


PLAIN = Design()


@dataclass(frozen=True)
class Domains:
    """A design's rows divided into groups, cells or bins. Each method answers for every one."""

    design: Design
    codes: Ints
    size: int

    @cached_property
    def rows(self) -> Floats:
        """Unweighted, with counted rows expanded."""
        return self._sums(self.design.counts)

    @cached_property
    def mass(self) -> Floats:
        return self.rows if self.design.weights is None else self._sums(self.design.mass)

    @cached_property
    def units(self) -> Floats:
        """How many people have a row there."""
        if self.design.people is None:
            return self.rows
        return np.bincount(self._units[1], minlength=self.size).astype(float)

    def where(self, chosen: Bools) -> "Domains":
        return self.design.take(chosen).by(self.codes[chosen], self.size)

    def totals(self, values: ArrayLike) -> Floats:
        mass = self.design.mass
        return self._sums(values if mass is None else mass * np.asarray(values))

    def means(self, values: ArrayLike) -> Floats:
        return divide(self.totals(values), self.mass)

    def residuals(self, values: Floats) -> Floats:
        return values - self.means(values)[self.codes]

    def covariances(self, first: Floats, second: Floats) -> Floats:
        """Of the totals of two sets of residuals, over repeated samples."""
        return self._over_units(self._unit_totals(first) * self._unit_totals(second))

    def variances(self, residuals: Floats) -> Floats:
        """Of the residuals' total, over repeated samples."""
        return self._over_units(self._unit_totals(residuals) ** 2)

    def carriers(self, residuals: Floats) -> Floats:
        """How many units of equal part would make the residuals' variance as steady as it is."""
        return self._carriers(self._unit_totals(residuals) ** 2)

    def skewness(self, residuals: Floats) -> Floats:
        """Of the residuals' total, over repeated samples."""
        totals = self._unit_totals(residuals)
        return np.nan_to_num(
            divide(self._over_units(totals**3), self._over_units(totals**2) ** 1.5)
        )

    def effective_n(self, values: Floats) -> Floats:
        """How many independent rows of equal weight would give the values' mean as precisely."""
        if self.design.independent:
            return self.rows
        residuals = self.residuals(values)
        squares = self._unit_totals(residuals) ** 2
        variances = self._over_units(squares)
        measured = np.nan_to_num(divide(variances, self.totals(residuals**2)))
        # Where a handful of units make all the variance, or none do, the next may be a heavy one.
        doubt = np.maximum(1 - self._carriers(squares) / _FEW_UNITS, 0)
        size = divide(self.mass, measured + doubt * np.maximum(self.heavy_unit - measured, 0))
        allowed = size * divide(self.units - 1, self.units)
        if self.design.people is not None:
            # The variance of few people is itself unsure, but each of them is worth a row.
            even = divide(self.mass**2, self._over_units(self._unit_masses**2))
            student = -special.stdtrit(np.maximum(even - 1, 1), _STUDENT_TAIL)
            allowed *= (critical_z(_STUDENT_TAIL) / student) ** 2
            allowed = np.maximum(allowed, np.minimum(even, size))
        return np.minimum(np.fmax(allowed, 1), self.rows)

    def effective_n_of_shares(self) -> Floats:
        """As `effective_n`, for each domain's share of all rows."""
        if self.design.independent:
            return np.full(self.size, self.rows.sum())
        own = whole = self._unit_masses
        if (people := self.design.people) is not None:
            whole = np.bincount(people, self.design.mass).astype(float)[self._units[2]]
        total, crossed = self.mass.sum(), self._over_units(own * whole)
        shares = self.mass / total
        variances = self._over_units(own**2) - 2 * shares * crossed + shares**2 * crossed.sum()
        sizes = divide(self.mass * (total - self.mass), np.maximum(variances, 0))
        return np.clip(np.nan_to_num(sizes), 1, self.rows.sum())

    def correlations(self, residuals: Floats) -> Floats | None:
        """Between every two domains' totals; None unless some person has rows in two.

        A positive one narrows the interval of a difference, so only its sure part is kept.
        """
        if self.design.people is None:
            return None
        _, domains, people = self._units
        if np.bincount(people).max(initial=0) < 2:
            return None
        totals = self._unit_totals(residuals)
        matrix = sparse.csr_array((totals, (people, domains)), (people.max() + 1, self.size))
        products = (matrix.T @ matrix).toarray()
        spread = np.sqrt(products.diagonal())
        every = np.arange(self.size)
        return self._sure_part(divide(products, np.outer(spread, spread)), totals, every[:, None])

    def correlations_with(self, residuals: Floats, partners: Ints) -> Floats:
        """As `correlations`, between each domain and its partner only: for very many domains."""
        if self.design.people is None:
            return np.zeros(self.size)
        _, domains, people = self._units
        totals, own = self._unit_totals(residuals), pd.Index(people * self.size + domains)
        beside = own.get_indexer(pd.Index(people * self.size + partners[domains]))
        products = self._over_units(totals * np.append(totals, 0)[beside])
        spread = np.sqrt(self._over_units(totals**2))
        return self._sure_part(divide(products, spread * spread[partners]), totals, partners)

    def _sure_part(self, correlations: Floats, totals: Floats, partners: Ints) -> Floats:
        found = np.nan_to_num(correlations)
        unsure = 2 / np.sqrt(np.maximum(self._carriers(totals**2), 1))
        return np.asarray(found - np.clip(found, 0, np.maximum(unsure, unsure[partners])))

    def resampled_mass(self, draws: int, rng: np.random.Generator) -> Floats:
        """`mass` in bootstrap replicates, shaped (draws, size), without touching the rows again."""
        if self.design.independent:
            total = self.rows.sum()
            return rng.multinomial(int(total), self.rows / total, draws).astype(float)
        if self.design.people is None and self.rows.sum() > max(_MOST_WRITTEN_OUT, len(self.codes)):
            # Too many counted rows to write out: a draw with the mean and variance of a replicate.
            unit = np.nan_to_num(divide(self._over_units(self._unit_masses**2), self.mass), nan=1)
            return rng.gamma(self.mass / unit, unit, (draws, self.size))
        bundles = self._bundled(np.ones(len(self.codes)), rng)
        count = bundles.shape[0]
        picks = rng.integers(count, size=(count, draws)) * draws + np.arange(draws)
        times = np.bincount(picks.ravel(), minlength=picks.size).reshape(count, draws)
        return np.asarray(bundles.T @ times, float).T

    def noise(self, residuals: Floats, draws: int, rng: np.random.Generator) -> Floats:
        """Standard normal draws, shaped (draws, size), correlated as the residuals' totals are."""
        apart = rng.standard_normal((draws, self.size))
        if self.design.people is None:
            return apart
        bundles = self._bundled(residuals, rng)
        spread = np.sqrt(bundles.power(2).sum(axis=0))
        together = divide(rng.standard_normal((draws, bundles.shape[0])) @ bundles, spread)
        return np.where(spread > 0, together, apart)

    def _sums(self, values: ArrayLike | None) -> Floats:
        if values is None and self.size <= _COUNTED_SINGLY:
            return np.array([np.count_nonzero(self.codes == at) for at in range(self.size)], float)
        weights = None if values is None else np.asarray(values, float)
        return np.bincount(self.codes, weights, self.size).astype(float)

    @cached_property
    def _units(self) -> tuple[Ints, Ints, Ints]:
        """Each row's unit, and each unit's domain and person. One person may be in two domains."""
        assert self.design.people is not None
        of_row, keys = pd.factorize(self.design.people * self.size + self.codes)
        return of_row, keys % self.size, keys // self.size

    def _unit_totals(self, values: Floats) -> Floats:
        design = self.design
        if design.people is None:
            return values if design.weights is None else design.weights * values
        weighted = values if design.mass is None else design.mass * values
        return np.bincount(self._units[0], weighted).astype(float)

    def _over_units(self, values: Floats) -> Floats:
        if self.design.people is not None:
            return np.bincount(self._units[1], values, self.size).astype(float)
        return self._sums(values if self.design.counts is None else self.design.counts * values)

    def _carriers(self, squares: Floats) -> Floats:
        """How many units of equal part would make a variance as steady as these do."""
        return np.nan_to_num(divide(self._over_units(squares) ** 2, self._over_units(squares**2)))

    @cached_property
    def _unit_masses(self) -> Floats:
        return self._unit_totals(np.ones(len(self.codes)))

    @cached_property
    def heavy_unit(self) -> Floats:
        """A domain's mean unit, raised by how far heavy units exceed the mean in all domains."""
        usual = divide(self.mass, self.units)
        domains = self.codes if self.design.people is None else self._units[1]
        relative = self._unit_masses / usual[domains]
        return usual * divide(*(self._over_units(relative**power).sum() for power in (4, 3)))

    def _bundled(self, values: Floats, rng: np.random.Generator) -> sparse.csr_array:
        """Totals by unit and domain. Random bundles of many units vary as the units do."""
        design, rows = self.design, np.arange(len(self.codes))
        if design.people is None and design.counts is not None:
            rows = np.repeat(rows, design.counts.astype(np.int64))
            design, values = Design(design.take(rows).weights), values[rows]
        units = np.arange(len(rows))
        if design.people is not None:
            units = pd.factorize(design.people, sort=True)[0]
        bundle = rng.permutation(units.max() + 1)[units] % _MOST_BUNDLES
        weighted = values if design.mass is None else design.mass * values
        return sparse.csr_array(
            (weighted, (bundle, self.codes[rows])), (bundle.max() + 1, self.size)
        )
