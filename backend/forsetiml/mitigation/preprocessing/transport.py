"""The linear program of optimized pre-processing, over cells of binned features and labels."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from forsetiml.errors import InputError
from forsetiml.schema import Floats, Ints

# Distortion counts 1 for each column that moves to a neighboring bin, and this for a label.
LABEL_DISTORTION = 2.0
# Among maps that keep the distribution equally well, the one that changes least wins.
DISTORTION_PRICE = 0.01
# The discrimination limit gives way, at this price, only where the distortion limit forces it.
EXCESS_PRICE = 100.0


def solve_map(mass: Floats, cells: Ints, max_gap: float, max_distortion: float) -> Floats:
    """P(new cell and label | group, cell and label) as [group, state, state].

    `mass` is the share of rows in each [group, state]. State 2 c + y is the label y in the cell
    whose bins are `cells[c]`.
    """
    group_count, state_count = mass.shape
    labels = np.arange(state_count) % 2
    bins = np.repeat(cells, 2, axis=0)
    steps = np.abs(bins[:, None] - bins)
    distortion = steps.sum(axis=2) + LABEL_DISTORTION * (labels[:, None] != labels)
    overall = mass.sum(axis=0)
    allowed = (steps.max(axis=2) <= 1) & (overall > 0)
    group, source, target = np.nonzero((mass > 0)[:, :, None] & allowed)
    moved, cost = mass[group, source], distortion[source, target]
    origin = np.unique(group * state_count + source, return_inverse=True)[1]

    def sums(values: Floats, into: Ints, count: int) -> sparse.csr_array:
        return sparse.csr_array((values, (into, np.arange(len(into)))), shape=(count, len(into)))

    origins = origin.max() + 1
    cell_rates = np.repeat(overall[1::2] / (overall[::2] + overall[1::2]), 2)
    within_group = moved / mass.sum(axis=1)[group]
    # A model that cannot see the group decides by the cell, so the cells' rates must even out too.
    rates = sparse.vstack(
        [sums(within_group * rate[target], group, group_count) for rate in (labels, cell_rates)]
    )
    levels = np.repeat(np.eye(2), group_count, axis=0)
    excess = sparse.eye_array(2 * group_count)
    # Variables: the map, each state's surplus, the two common levels, and each rate's excess.
    blocks: list[list[Any]] = [
        [sums(moved, target, state_count), -sparse.eye_array(state_count), None, None],
        [sums(cost, origin, origins), None, None, None],
        [rates, None, -levels, -excess],
        [-rates, None, levels, -excess],
    ]
    at_most: Any = sparse.block_array(blocks)
    limits = [overall, np.full(origins, max_distortion), np.full(4 * group_count, max_gap / 2)]
    prices = [DISTORTION_PRICE * moved * cost, np.ones(state_count), np.zeros(2)]
    totals: Any = sums(np.ones(len(origin)), origin, origins)
    totals.resize((origins, at_most.shape[1]))
    solved = linprog(
        np.concatenate([*prices, np.full(2 * group_count, EXCESS_PRICE)]),
        A_ub=at_most,
        b_ub=np.concatenate(limits),
        A_eq=totals,
        b_eq=np.ones(origins),
    )
    if solved.x is None:
        raise InputError(f"Optimized pre-processing found no map: {solved.message}")
    chances = np.zeros((group_count, state_count, state_count))
    chances[group, source, target] = np.maximum(solved.x[: len(origin)], 0)
    empty_group, empty_state = np.nonzero(mass == 0)
    chances[empty_group, empty_state, empty_state] = 1
    return np.asarray(chances / chances.sum(axis=2, keepdims=True))
