"""Seeded splits that keep each outcome's and each group's share, or else the order of time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Floats, Ints

OUTCOME_BINS = 5
VALIDATION_SHARE = 0.25
FOLDS = 4
_FIRST_PERIOD = 0.4
"""The earliest share of the rows, which in the order of time is only ever fitted on."""


def outcome_bins(outcome: Floats) -> Ints:
    """The outcome's values where there are few, and its quantile bands otherwise."""
    values = pd.unique(outcome)
    if len(values) <= OUTCOME_BINS:
        return np.searchsorted(np.sort(values), outcome).astype(np.int64)
    edges = np.quantile(outcome, np.linspace(0, 1, OUTCOME_BINS + 1)[1:-1])
    return np.searchsorted(np.unique(edges), outcome).astype(np.int64)


def _strata(outcome: Floats, groups: Ints) -> Ints:
    """Groups come first, so every group is dealt its share even where its cells are tiny."""
    return groups.astype(np.int64) * OUTCOME_BINS + outcome_bins(outcome)


def stratified_split(
    outcome: Floats, groups: Ints, held_share: float, seed: int, design: Design = PLAIN
) -> tuple[Ints, Ints]:
    """The kept and the held-out positions. Every group keeps at least one person."""
    held = design.split(_strata(outcome, groups), held_share, seed)
    sizes = np.bincount(groups)
    for group in np.flatnonzero((sizes > 0) & (sizes == np.bincount(groups, held))):
        first = (groups == group).argmax()
        held[first if design.people is None else design.people == design.people[first]] = False
    return np.flatnonzero(~held), np.flatnonzero(held)


def stratified_folds(
    outcome: Floats, groups: Ints, folds: int, seed: int, design: Design = PLAIN
) -> Ints:
    """Each row's fold number."""
    return design.folds(_strata(outcome, groups), folds, seed)


def validation_split(train: TrainingRows, seed: int) -> tuple[Ints, Ints]:
    if train.times is not None:
        later = train.split_design.periods(train.times, [1 - VALIDATION_SHARE], seed)
        return np.flatnonzero(later == 0), np.flatnonzero(later)
    return stratified_split(train.outcome, train.groups, VALIDATION_SHARE, seed, train.split_design)


def fold_numbers(train: TrainingRows, seed: int, folds: int = FOLDS) -> Ints:
    """Each row's fold. With times, the folds are periods of equal size, the earliest first."""
    if train.times is not None:
        return train.split_design.periods(train.times, np.arange(1, folds) / folds, seed)
    return stratified_folds(train.outcome, train.groups, folds, seed, train.split_design)


def fold_splits(train: TrainingRows, seed: int, folds: int = FOLDS) -> list[tuple[Ints, Ints]]:
    """The kept and the held-out positions of each fold.

    With times, each fold keeps only what is earlier, so the first period is never held out. The
    latest fold comes first.
    """
    if train.times is not None:
        ends = np.linspace(_FIRST_PERIOD, 1, folds, endpoint=False)
        periods = train.split_design.periods(train.times, ends, seed)
        return [
            (np.flatnonzero(periods < k), np.flatnonzero(periods == k))
            for k in np.unique(periods)[:0:-1]
        ]
    numbers = fold_numbers(train, seed, folds)
    return [
        (np.flatnonzero(numbers != k), np.flatnonzero(numbers == k)) for k in np.unique(numbers)
    ]


def covering_splits(train: TrainingRows, seed: int, folds: int = FOLDS) -> list[tuple[Ints, Ints]]:
    """As `fold_splits`, where every row needs a value from a fit that left it out.

    The first period has no past, so its halves stand in for each other: no fit sees a later one.
    """
    splits = fold_splits(train, seed, folds)
    if train.times is None:
        return splits
    first = splits[-1][0]
    halves = fold_splits(replace(train.take(first), times=None), seed, 2)
    return [*splits, *((first[kept], first[held]) for kept, held in halves)]


def cross_fitted(
    splits: list[tuple[Ints, Ints]],
    train: TrainingRows,
    fit_and_score: Callable[[TrainingRows, TrainingRows], Floats],
) -> Floats:
    """Each row's scores, in row order, from the fit that left it out."""
    scores = [fit_and_score(train.take(kept), train.take(held)) for kept, held in splits]
    return np.concatenate(scores)[np.argsort(np.concatenate([held for _, held in splits]))]


def out_of_fold(
    train: TrainingRows,
    fit_and_predict: Callable[[TrainingRows, TrainingRows], Floats],
    seed: int,
    folds: int = FOLDS,
) -> Floats:
    """For each row, what `fit_and_predict(kept, held)` gives when the row is among the held."""
    return cross_fitted(covering_splits(train, seed, folds), train, fit_and_predict)
