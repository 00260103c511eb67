"""Whether similar rows get similar outputs."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forsetiml.errors import InputError
from forsetiml.individual.distances import (
    ALL_ALIKE,
    Distance,
    Points,
    Space,
    affordable_queries,
    fewest_others,
)
from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.intervals import Interval
from forsetiml.metrics.samples import UNIT, Means
from forsetiml.schema import Floats, Ints
from forsetiml.tables.sampling import sample_rows


def consistency(
    features: pd.DataFrame,
    outputs: ArrayLike,
    *,
    distance: Distance = "gower",
    k: int = 5,
    seed: int = 0,
    design: Design = PLAIN,
) -> Estimate:
    """1 minus the mean distance of a row's output from that of its k nearest other rows.

    Up to 10,000 rows, or fewer in a table of over 20 columns, each is compared with all others;
    beyond that, a seeded sample of them is. Outputs are divided by their range, so their unit does
    not matter. A person's other rows are not their neighbors.
    """
    values = np.asarray(outputs, dtype=float)
    if values.shape != (len(features),) or not np.isfinite(values).all():
        raise InputError("Consistency needs one known output for each row.", "outputs")
    if fewest_others(len(values), design) < k:
        what = f"more than {k} rows" if design.people is None else f"{k} rows of other people"
        return Estimate.undefined(f"It takes {what} to give each row {k} neighbors.")
    space = Space.fit(features, distance, design)
    if space.is_flat:
        return Estimate.undefined(ALL_ALIKE)
    values = (values - values.min()) / (np.ptp(values) or 1)

    size = affordable_queries(*features.shape)
    queries = sample_rows(features, values, size, seed)
    differences = _from_neighbors(space, space.points(features), values, design, queries, k)
    asked = design.take(queries)
    if len(queries) < len(values):
        asked = Design(asked.mass, people=asked.people)  # a counted row was sampled as one
    value, low, high = Means.overall(1 - np.abs(differences), UNIT, asked)
    # A query that is also a neighbor counts twice, which can make the variance four times as large.
    widening = np.sqrt(1 + 3 * len(queries) / len(values))
    band = Interval(value, value - widening * (value - low), value + widening * (high - value))
    return band.clip(0, 1).estimate("")


def _from_neighbors(
    space: Space, points: Points, values: Floats, design: Design, queries: Ints, k: int
) -> Floats:
    """For each query, its neighbors' mean value less its own. Copies of a row are counted."""
    kinds = _kinds(points, values, design)
    first = np.unique(kinds, return_index=True)[1]
    if len(first) < len(kinds):
        points, values, own = points.take(first), values[first], design.take(first)
        design = Design(own.weights, np.bincount(kinds, design.counts).astype(float), own.people)
    asked, places = np.unique(kinds[queries], return_inverse=True)
    differences = np.zeros(len(asked))
    for near in space.nearest(points.take(asked), points, k, own=asked, design=design):
        apart = values[near.row] - values[asked[near.query]]
        np.add.at(differences, near.query, near.weight * apart)
    return differences[places]


def _kinds(points: Points, values: Floats, design: Design) -> Ints:
    """Numbers the rows in their order, with one number for those that differ in nothing."""
    sampled = [each for each in (design.weights, design.people) if each is not None]
    kinds = np.zeros(len(values), np.int64)
    for column in (values, *sampled, *points.numbers.T, *points.categories, *points.blanks):
        codes, distinct = pd.factorize(column)
        kinds = pd.factorize(kinds * len(distinct) + codes)[0].astype(np.int64)
        if kinds[-1] == len(kinds) - 1:  # all differ already
            break
    return kinds
