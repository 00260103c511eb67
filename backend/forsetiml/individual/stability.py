"""How far and how steeply a score moves around a row. Both are means over sampled rows."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from forsetiml.individual.consistency import consistency
from forsetiml.individual.distances import ALL_ALIKE, Distance, Space, affordable_queries
from forsetiml.individual.variants import MOST_PROBED, Variants
from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.samples import NON_NEGATIVE, Means
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import Rows
from forsetiml.schema import Floats, Ints
from forsetiml.tables.sampling import sample_rows

SAME_PLACE = 1e-9
"""A distance that only rounding keeps from being zero."""
_SMALL_SHARE_OF_RANGE = 0.05
_SMALL_SHARE_OF_DEVIATION = 0.25
_STRIDES = np.array([1, -1, 0.5, -0.5])
_MOVED_CELLS = 4000
_COMPARED_PAIRS = 10_000_000
_NEIGHBORS = 5


def individual_metrics(
    decider: Decider,
    rows: Rows,
    decisions: Floats,
    scores: Floats,
    *,
    sensitive: Sequence[str],
    distance: Distance = "gower",
    seed: int = 0,
    design: Design = PLAIN,
    indicators: Collection[str] = (),
) -> dict[str, Estimate]:
    """`indicators` are numeric columns that stand for categories, and so take no small steps."""
    neutral = rows.features.drop(columns=list(sensitive), errors="ignore")
    space, variants = Space.fit(neutral, distance, design), Variants(decider, rows)
    order = sample_rows(rows.features, scores, len(rows), seed)
    return {
        "consistency": consistency(neutral, decisions, distance=distance, seed=seed, design=design),
        "sensitivity": _sensitivity(variants, scores, space, order, design, indicators),
        "local_lipschitz": _local_lipschitz(variants, scores, space, order, design),
    }


def _sensitivity(
    variants: Variants,
    scores: Floats,
    space: Space,
    order: Ints,
    design: Design,
    indicators: Collection[str],
) -> Estimate:
    """Each number is moved alone, and then all of them along the slope that this showed."""
    movable = ~space.centers.index.isin(indicators)
    if not movable.any():
        return Estimate.undefined("No numeric feature varies, and a new category is no small step.")
    columns = pd.Index(variants.names).get_indexer(space.centers.index[movable])
    projection = space.projection[movable]
    if len(columns) > MOST_PROBED:
        random = np.random.default_rng(variants.decider.random_state)
        kept = variants.strongest(columns[:, None].tolist(), random) or [0]
        columns, projection = columns[kept], projection[kept]
    queries = order[: int(np.clip(_MOVED_CELLS // len(columns), 100, 500))]
    radius = _SMALL_SHARE_OF_RANGE if space.distance == "gower" else _SMALL_SHARE_OF_DEVIATION
    power = 1 if space.distance in ("gower", "manhattan") else 2

    def to_radius(steps: Floats) -> Floats:
        lengths = np.linalg.norm(steps @ projection, power, axis=-1, keepdims=True)
        return np.asarray(steps * radius / np.where(lengths > 0, lengths, np.inf))

    def changes(steps: Floats) -> Floats:
        """Shaped (strides, queries)."""
        moved = np.tile(variants.values[queries], (len(_STRIDES), 1, 1))
        used = np.atleast_2d(steps).any(axis=0)
        moved[:, :, columns[used]] += _STRIDES[:, None, None] * steps[..., used]
        found = variants.scores(np.tile(queries, len(_STRIDES)), moved.reshape(-1, moved.shape[2]))
        return found.reshape(len(_STRIDES), -1) - scores[queries]

    axes = to_radius(np.eye(len(columns)))
    alone = np.array([changes(step) for step in axes])
    # Measured in steps along the axes, so that no column's unit upsets the inverse.
    spans = axes @ projection
    steepest = (alone[:, 0] - alone[:, 1]).T @ np.linalg.pinv(spans @ spans.T) @ axes
    return _mean(
        np.abs([*alone, changes(to_radius(steepest))]).max(axis=(0, 1)), design.take(queries)
    )


def _local_lipschitz(
    variants: Variants, scores: Floats, space: Space, order: Ints, design: Design
) -> Estimate:
    """A neighbor keeps its group and takes the query's draw.

    Equal rows are no neighbors, and neither are a person's other rows.
    """
    features = variants.rows.features
    alike = pd.DataFrame(np.column_stack([variants.values, variants.rows.groups]))
    distinct = np.flatnonzero(~alike.duplicated())
    holders = None if design.people is None else _sole_holders(alike, design.people)[distinct]
    if space.is_flat:
        return Estimate.undefined(ALL_ALIKE)
    points = space.points(features)
    queries = order[
        : min(affordable_queries(len(distinct), features.shape[1], _COMPARED_PAIRS, 100), 1000)
    ]
    found, last = [], min(_NEIGHBORS, len(distinct)) - 1
    for start, distances in space.in_chunks(points.take(queries), points.take(distinct)):
        distances[distances < SAME_PLACE] = np.inf
        if design.people is not None:
            asking = design.people[queries[start : start + len(distances)]]
            distances[asking[:, None] == holders] = np.inf
        farthest = np.partition(distances, last, axis=1)[:, last, None] + SAME_PLACE
        query, row = np.nonzero((distances <= farthest) & np.isfinite(distances))
        found.append((query + start, distinct[row], distances[query, row]))
    query, row, apart = map(np.concatenate, zip(*found, strict=True))
    theirs = scores[row]
    if variants.decider.randomizes:
        theirs = variants.scores(row, variants.values[row], variants.rows.draws[queries[query]])
    steepest = np.zeros(len(queries))
    np.maximum.at(steepest, query, np.abs(theirs - scores[queries[query]]) / apart)
    return _mean(steepest, design.take(queries))


def _sole_holders(rows: pd.DataFrame, people: Ints) -> Ints:
    """Each row's person, or -1 where someone else has an equal row."""
    kinds = rows.groupby(list(rows.columns), dropna=False).ngroup().to_numpy()
    shared = pd.Series(people).groupby(kinds).transform("nunique").to_numpy() > 1
    return np.where(shared, -1, people)


def _mean(values: Floats, design: Design) -> Estimate:
    return Means.overall(values, NON_NEGATIVE, design).estimate("There are too few rows.")
