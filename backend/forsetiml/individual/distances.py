"""How alike two rows are, and which rows are nearest.

Numbers are scaled, so units do not matter. Categories only match or differ, so their names do
not. A missing number stands in the middle of its column, and also differs from every known one.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from forsetiml.errors import InputError
from forsetiml.metrics.design import PLAIN, Design
from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import categorical, compact

Distance = Literal["gower", "euclidean", "manhattan", "mahalanobis"]

_PAIRS_AT_ONCE = 500_000
_TIE = 1e-9
"""Distances closer than this differ by rounding alone."""
_BOUNDING_ROWS = 4000
_COMPARED_PAIRS = 100_000_000
_USUAL_COLUMNS = 20
"""A table with more columns gets fewer pairs in proportion."""
_LEAST_QUERIES = 400
_CACHED_COLUMNS = 100
ALL_ALIKE = "No feature varies, so no row is more similar than another."


def affordable_queries(
    rows: int, columns: int, pairs: int = _COMPARED_PAIRS, least: int = _LEAST_QUERIES
) -> int:
    """How many rows of such a table can each be compared with all the others."""
    return max(pairs * _USUAL_COLUMNS // max(columns, _USUAL_COLUMNS) // rows, least)


@dataclass(frozen=True)
class Points:
    """Rows as a Space sees them."""

    numbers: Floats
    """Shaped (rows, numeric columns)."""
    categories: NDArray[np.integer]
    """Shaped (categorical columns, rows)."""
    blanks: NDArray[np.bool_]
    """Shaped (numeric columns, rows)."""

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Ints | slice) -> "Points":
        # Each column stays in one piece, which halves the time of comparing it.
        categories, blanks = (
            np.ascontiguousarray(each[:, rows]) for each in (self.categories, self.blanks)
        )
        return Points(self.numbers[rows], categories, blanks)


@dataclass(frozen=True)
class Neighbors:
    """Pairs of a query and a near row, by position, in order of query."""

    query: Ints
    row: Ints
    distance: Floats
    weight: Floats
    """Each query's weights sum to 1. Rows that tie for its last places share them equally, and
    then a row's sampling weight multiplies its share."""


@dataclass(frozen=True)
class Space:
    """A distance with the scales of the rows that it was fitted on.

    Gower is the mean over the columns of a mismatch or a difference as a share of the range.
    The others measure numbers in standard deviations and count a mismatch as one; Mahalanobis
    first removes the correlations between the numeric columns.
    """

    distance: Distance
    centers: pd.Series
    projection: Floats
    levels: dict[str, pd.Index]

    @classmethod
    def fit(
        cls, features: pd.DataFrame, distance: Distance = "gower", design: Design = PLAIN
    ) -> Self:
        if distance not in get_args(Distance):
            known = ", ".join(get_args(Distance))
            raise InputError(f"There is no distance named {distance}. Use: {known}.", "distance")
        varying = features.loc[:, [_varies(column) for _, column in features.items()]]
        numbers = _in_one_block(varying.select_dtypes("number"))
        if np.isinf(numbers.to_numpy()).any():
            raise InputError("An infinite number has no distance to others.", "features")
        ranges = numbers.max() - numbers.min()
        centers, scales = numbers.min() + ranges / 2, ranges
        if distance != "gower":
            moments = [moments_of(column.to_numpy(), design) for _, column in numbers.items()]
            centers, scales = (
                pd.Series([m[at] for m in moments], numbers.columns) for at in (0, 1)
            )
        projection = np.diag(1 / scales.where(ranges > 0, 1).to_numpy(dtype=float))
        if distance == "mahalanobis" and len(centers):
            projection = projection @ _whitening(_centered(numbers, centers) @ projection, design)
        levels = {
            name: pd.Index(_coded(varying[name])[1], dtype=object)
            for name in varying.columns.difference(numbers.columns)
        }
        return cls(distance, centers, projection, levels)

    @property
    def is_flat(self) -> bool:
        return self.centers.empty and not self.levels

    def points(self, features: pd.DataFrame) -> Points:
        """A category that the fitted rows lack counts as missing."""
        numbers = _in_one_block(features[self.centers.index])
        codes = []
        for name, known in self.levels.items():
            own, distinct = _coded(features[name])
            codes.append(np.append(known.get_indexer(pd.Index(distinct, dtype=object)), -1)[own])
        # Narrow codes compare several times faster.
        narrow = np.min_scalar_type(-max(map(len, self.levels.values()), default=1) - 1)
        centered, projection = _centered(numbers, self.centers), self.projection
        if self.distance == "mahalanobis":
            scaled = centered @ projection
        else:
            scaled = np.multiply(centered, projection.diagonal(), order="C")
        return Points(
            numbers=np.ascontiguousarray(scaled),
            categories=np.array(codes, dtype=narrow).reshape(len(codes), len(features)),
            blanks=np.ascontiguousarray(numbers.isna().to_numpy(dtype=bool).T),
        )

    def between(self, first: Points, second: Points) -> Floats:
        """The distance of every row of `first` to every row of `second`."""
        summed = self.distance in ("gower", "manhattan")
        total = _apart(first.numbers, second.numbers, "cityblock" if summed else "sqeuclidean")
        total += _mismatches(first.categories, second.categories)
        with_blanks = first.blanks.any(axis=1) | second.blanks.any(axis=1)
        if with_blanks.any():
            blanks = _mismatches(first.blanks[with_blanks], second.blanks[with_blanks])
            # Half the range from the middle, and half for the blank, keep a column within 1.
            total += blanks / 2 if self.distance == "gower" else blanks
        if self.distance == "gower":
            total *= 1 / max(len(self.centers) + len(self.levels), 1)
        return np.asarray(total if summed else np.sqrt(total, out=total))

    def in_chunks(self, queries: Points, rows: Points) -> Iterator[tuple[int, Floats]]:
        """The distances of a few queries at a time, each with the position of the first."""
        step = max(_PAIRS_AT_ONCE // len(rows), 1)
        for start in range(0, len(queries), step):
            yield start, self.between(queries.take(slice(start, start + step)), rows)

    def nearest(
        self, queries: Points, rows: Points, k: int, own: Ints | None = None, design: Design = PLAIN
    ) -> Iterator[Neighbors]:
        """Each query's k nearest rows and all that tie with the last, a few queries at a time.

        `own` gives each query's position among the rows, so that neither it nor another row of
        its person is its neighbor. The like people whom its row also stands for are.
        """
        others = len(rows) if own is None else fewest_others(len(rows), design)
        if not 1 <= k <= others:
            raise InputError(f"The number of neighbors must be between 1 and {others}.", "k")
        for start, distances in self.in_chunks(queries, rows):
            selves = None if own is None else own[start : start + len(distances)]
            if selves is not None and design.people is not None:
                distances[design.people[selves, None] == design.people] = np.inf
            elif selves is not None:
                alone = True if design.counts is None else design.counts[selves] == 1
                distances[np.arange(len(selves)), selves] = np.where(alone, np.inf, 0)
            yield _closest(distances, k, start, design, selves)


def fewest_others(rows: int, design: Design) -> int:
    """How many rows of other people every row has, at least."""
    total = int(design.whole(rows).rows[0])
    if design.people is None:
        return total - 1
    return total - int(np.bincount(design.people, design.counts).max(initial=0))


def _coded(column: pd.Series) -> tuple[Ints, list[Hashable]]:
    """Each row's place among the values that occur, or -1 for a blank, and those values."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = pd.factorize(column)
        return codes, distinct.tolist()
    values = compact(categorical(column))
    return values.codes.astype(np.int64), values.categories.tolist()


def _varies(column: pd.Series) -> bool:
    """A blank counts as a value."""
    if column.dtype == "float64":
        values = column.to_numpy()
        return not (np.isnan(values).all() or (values == values[0]).all())
    codes, _ = _coded(column)
    return bool((codes != codes[:1]).any())


def _in_one_block(numbers: pd.DataFrame) -> pd.DataFrame:
    """pandas otherwise works column by column, at a fixed cost for each."""
    return pd.DataFrame(numbers.to_numpy(dtype=float), columns=numbers.columns, copy=False)


def _centered(numbers: pd.DataFrame, centers: pd.Series) -> Floats:
    apart = numbers.to_numpy() - centers.to_numpy()
    apart[np.isnan(apart)] = 0.0
    return np.asarray(apart)


def moments_of(values: Floats, design: Design) -> tuple[float, float]:
    """The mean and standard deviation of the values that are not blank."""
    known = ~np.isnan(values)
    values, design = values[known], design.take(known)
    return design.mean(values), design.variance(values) ** 0.5


def _whitening(standardized: Floats, design: Design) -> Floats:
    """Directions without variance, as from a repeated column, are dropped."""
    mass = np.ones(len(standardized)) if design.mass is None else design.mass
    variances, directions = np.linalg.eigh(standardized.T * mass @ standardized / mass.sum())
    kept = variances > 1e-10
    return np.asarray(directions[:, kept] / np.sqrt(variances[kept]))


def _apart(few: Floats, many: Floats, metric: Literal["cityblock", "sqeuclidean"]) -> Floats:
    if few.shape[1] <= _CACHED_COLUMNS:
        return np.asarray(cdist(few, many, metric))
    # SciPy goes through its second rows again for each first one, so they should fit the cache.
    return np.ascontiguousarray(cdist(many, few, metric).T)


def _mismatches(first: np.ndarray, second: np.ndarray) -> NDArray[np.integer]:
    counts = np.zeros((first.shape[1], second.shape[1]), np.min_scalar_type(len(first)))
    for left, right in zip(first, second, strict=True):
        counts += (left[:, None] != right).view(np.uint8)
    return counts


def _closest(
    distances: Floats, k: int, first_query: int, design: Design, selves: Ints | None
) -> Neighbors:
    # The k-th distance among some of the rows bounds that among all, and rules most of them out.
    some = distances[:, :: max(distances.shape[1] // max(_BOUNDING_ROWS, k + 1), 1)]
    place = min(k, some.shape[1]) - 1
    bound = np.partition(some, place, axis=1)[:, place, None]
    query, row = np.divmod(np.flatnonzero(distances <= bound + _TIE), distances.shape[1])
    found = distances[query, row]
    sizes = np.ones(len(row)) if design.counts is None else design.counts[row]
    if design.counts is not None and selves is not None:
        sizes = sizes - (row == selves[query])
    order = np.lexsort((found, query))
    reached = np.append(0, np.cumsum(sizes[order]))
    starts = np.searchsorted(query, np.arange(len(distances)))
    last = found[order][reached.searchsorted(reached[starts] + k) - 1][query]
    nearer, kept = found < last - _TIE, found <= last + _TIE
    left, tied = (
        k - np.bincount(query, nearer * sizes),
        np.bincount(query, (kept & ~nearer) * sizes),
    )
    weight = np.where(nearer, 1, (left / tied)[query]) * sizes * kept / k
    if design.weights is not None:
        weight *= design.weights[row]
        weight /= np.bincount(query, weight)[query]
    return Neighbors(query[kept] + first_query, row[kept], found[kept], weight[kept])
