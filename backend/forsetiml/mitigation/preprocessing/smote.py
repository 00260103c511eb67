"""Synthetic rows between a row and a near neighbor (Chawla et al. 2002)."""

from dataclasses import replace

import numpy as np
from sklearn.neighbors import NearestNeighbors

from forsetiml.mitigation.rows import TrainingRows, row_draws, with_columns
from forsetiml.models.encoding import DenseEncoder
from forsetiml.schema import Ints

NEIGHBORS = 5
# Neighbors are sought among this many of a cell's rows, which keeps the time linear.
MOST_SEARCHED = 2000


def neighbors_in_cell(
    train: TrainingRows, cell: Ints, seeds: Ints, random: np.random.Generator
) -> Ints:
    """For each seed row, one of its nearest other rows in the cell; itself where it is alone.

    Where the rows come in blocks, it is one of the seed's own block.
    """
    if train.blocks is None:
        return _neighbors(train, cell, seeds, random)
    partners = seeds.copy()
    for block in np.unique(train.blocks[seeds]):
        inside = train.blocks[seeds] == block
        partners[inside] = _neighbors(
            train, cell[train.blocks[cell] == block], seeds[inside], random
        )
    return partners


def _neighbors(train: TrainingRows, cell: Ints, seeds: Ints, random: np.random.Generator) -> Ints:
    if len(cell) == 1 or len(seeds) == 0:
        return seeds
    searched = random.permutation(cell)[:MOST_SEARCHED]
    encoder = DenseEncoder().fit(train.features.iloc[searched])
    count = min(NEIGHBORS + 1, len(searched))
    index = NearestNeighbors(n_neighbors=count, algorithm="brute")
    index.fit(encoder.transform(train.features.iloc[searched]))
    queries = encoder.transform(train.features.iloc[seeds])
    nearest = searched[index.kneighbors(queries, return_distance=False)]
    picks = random.integers(count - 1, size=len(seeds)) + (nearest[:, 0] == seeds)
    return np.asarray(nearest[np.arange(len(seeds)), picks])


def blended(train: TrainingRows, first: Ints, second: Ints, seed: int) -> TrainingRows:
    """A row at a random point between each pair, with the categories of the nearer end."""
    way = np.random.default_rng(seed).random(len(first))
    start, end = train.take(first), train.take(second)
    nearer = train.take(np.where(way < 0.5, first, second))
    numbers = nearer.features.select_dtypes("number")
    low, high = start.features[numbers.columns], end.features[numbers.columns]
    between = (low + (high - low).mul(way, axis=0)).fillna(numbers)
    features = with_columns(nearer.features, {name: between[name] for name in numbers.columns})
    outcome = start.outcome + way * (end.outcome - start.outcome)
    return replace(nearer, features=features, outcome=outcome, draws=row_draws(features, seed))
