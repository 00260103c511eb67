"""How well scores order the rows: AUC, and the accuracy of pairs, in n log n."""

import numpy as np

from forsetiml.metrics.design import Design, Domains
from forsetiml.metrics.intervals import divide
from forsetiml.metrics.samples import Proportions
from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import ranked


def dense_ranks(values: Floats | Ints) -> Ints:
    return ranked(values)[0]


def auc(outcome: Floats, scores: Floats, groups: Domains) -> Proportions:
    """Each group's AUC, as a rate on the number of rows that its variance is worth."""
    codes = groups.codes
    right, pairs = _ordered_pairs(
        outcome.astype(np.int64), dense_ranks(scores), codes, groups.design.mass
    )
    products = groups.totals(outcome) * groups.totals(1 - outcome)
    area = divide(groups.totals(right), 2 * products)
    residuals = np.nan_to_num(right - area[codes] * pairs)
    # DeLong's variance vanishes on a few well-ordered rows; Hanley and McNeil's does not.
    observed = divide(groups.variances(residuals), products**2)
    places = np.nan_to_num(divide(right, pairs))
    positives, negatives = (
        groups.where(rows).effective_n(places[rows]) for rows in (outcome == 1, outcome == 0)
    )
    shape = (1 - area) / (2 - area) + area / (1 + area)
    modelled = divide(positives * negatives, 1 + ((positives + negatives) / 2 - 1) * shape)
    size = np.fmin(modelled, divide(area * (1 - area), observed))
    return _as_rate(area, size, groups.correlations(residuals))


def auc_terms(outcome: Floats, scores: Floats, design: Design) -> Floats:
    """A value for each row, whose mean is the AUC and varies as it does (DeLong et al. 1988)."""
    classes = outcome.astype(np.int64)
    places = divide(
        *_ordered_pairs(classes, dense_ranks(scores), np.zeros_like(classes), design.mass)
    )
    area, favorable = design.mean(places), design.mean(outcome)
    return area + (places - area) / np.where(classes, favorable, 1 - favorable)


def pairwise_accuracy(outcome: Floats, scores: Floats, groups: Domains) -> Proportions:
    """Of the pairs with different outcomes and a member in the group, the share in right order."""
    truth, ranks, codes = dense_ranks(outcome), dense_ranks(scores), groups.codes
    right, pairs = _ordered_pairs(truth, ranks, np.zeros_like(codes), groups.design.mass)
    right_inside, pairs_inside = _ordered_pairs(truth, ranks, codes, groups.design.mass)
    total = groups.totals(pairs - pairs_inside / 2)
    accuracy = divide(groups.totals(right - right_inside / 2), total)
    residuals = np.nan_to_num(right - accuracy[codes] * pairs)
    variance = divide(groups.variances(residuals), total**2)
    # Two more rows of the greatest variance keep the interval open where all pairs are right.
    rows = divide(total**2, groups.variances(pairs))
    size = (accuracy * (1 - accuracy) + 2 / rows) / (variance + 2 / rows**2)
    return _as_rate(accuracy, size, groups.correlations(residuals))


def _as_rate(value: Floats, size: Floats, correlations: Floats | None) -> Proportions:
    return Proportions(np.nan_to_num(value * size), np.nan_to_num(size), correlations=correlations)


def _ordered_pairs(
    truth: Ints, ranks: Ints, blocks: Ints, mass: Floats | None
) -> tuple[Floats, Floats]:
    """For each row, its rightly ordered pairs (a tie is half) and all its pairs in its block.

    Two different outcomes first differ at one bit of their ranks. So for each bit, from the
    highest down, rows that agree so far form a run in order of score, and running counts
    compare the run's upper half with its lower half.
    """
    if mass is None and truth.max() == 1 and not blocks.any():
        return _ordered_pairs_of_two(truth, ranks)
    size = len(truth)
    order = np.argsort(blocks * size + ranks)
    runs, truth, ranks = blocks[order], truth[order], ranks[order]
    right, pairs = np.zeros(size), np.zeros(size)
    for bit in reversed(range(int(truth.max()).bit_length())):
        upper = (truth >> bit) & 1 == 1
        uppers = np.concatenate([[0], np.cumsum(upper if mass is None else upper * mass[order])])
        new_run = np.diff(runs, prepend=-1) != 0
        start, end = _extents(new_run)
        tie_start, tie_end = _extents(new_run | (np.diff(ranks, prepend=-1) != 0))
        uppers_below = (uppers[tie_start] + uppers[tie_end]) / 2 - uppers[start]
        uppers_in_run = uppers[end] - uppers[start]
        if mass is not None:
            before = np.concatenate([[0], np.cumsum(mass[order])])
            start, end, tie_start, tie_end = (before[at] for at in (start, end, tie_start, tie_end))
        place = (tie_start + tie_end) / 2
        right += np.where(upper, place - start - uppers_below, uppers_in_run - uppers_below)
        pairs += np.where(upper, end - start - uppers_in_run, uppers_in_run)
        split = np.concatenate([np.flatnonzero(~upper), np.flatnonzero(upper)])
        runs = (2 * runs + upper)[split]
        order, truth, ranks = order[split], truth[split], ranks[split]
        right, pairs = right[split], pairs[split]
    back = np.empty(size, np.int64)
    back[order] = np.arange(size)
    return right[back], pairs[back]


def _ordered_pairs_of_two(truth: Ints, ranks: Ints) -> tuple[Floats, Floats]:
    """Two outcomes in one block need no sorting, only their counts at each rank."""
    cells = 2 * ranks + truth
    lower, upper = np.bincount(cells, minlength=2 * ranks.max() + 2).reshape(-1, 2).T
    uppers_above = upper.sum() - np.cumsum(upper) + upper / 2
    right = np.column_stack([uppers_above, np.cumsum(lower) - lower / 2])
    return right.take(cells), np.array([upper.sum(), lower.sum()], float).take(truth)


def _extents(begins: np.ndarray) -> tuple[Ints, Ints]:
    """For each position, where its stretch starts and ends."""
    edges = np.append(np.flatnonzero(begins), len(begins))
    lengths = np.diff(edges)
    return np.repeat(edges[:-1], lengths), np.repeat(edges[1:], lengths)
