"""Fairness constraints that are linear in the rows' decisions or losses."""

from dataclasses import dataclass

import numpy as np

from forsetiml.mitigation.groups import adjustable_groups, sampling_weights
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.schema import Bools, Floats, Ints

# The outcomes among which each notion compares the groups' selection rates.
_EVENTS: dict[str, list[tuple[int, ...]]] = {
    "statistical_parity": [(0, 1)],
    "equal_opportunity": [(1,)],
    "equalized_odds": [(0,), (1,)],
}


def outcome_cells(train: TrainingRows) -> Ints:
    """Each row's place in a flattened table of the two outcomes by the groups."""
    return train.outcome.astype(np.int64) * len(train.group_names) + train.groups


def rate_error(rate: float | Floats, counts: Ints | Floats) -> Floats:
    """The standard error of a rate measured on so many rows."""
    return np.asarray(np.sqrt(rate * (1 - rate) / np.maximum(counts, 1)))


def effective_sizes(train: TrainingRows, values: Floats, counted: Bools | None = None) -> Floats:
    """For each group, how many independent rows its `counted` rows' mean of the values is worth."""
    domains = train.design.by(train.groups, len(train.group_names))
    if counted is None:
        return domains.effective_n(values)
    return domains.where(counted).effective_n(values[counted])


@dataclass(frozen=True)
class Constraints:
    """`matrix @ (weighted sum of the values in each cell) - offsets <= bounds`.

    Each is scaled by the root of its cell's share, so that one step size suits groups of any size.
    No bound is tighter than its own standard error, since a model would only chase noise.
    """

    cells: Ints
    weights: Floats
    """The sampling weights, with mean 1."""
    matrix: Floats
    offsets: Floats
    bounds: Floats
    adjusted: Bools
    """The groups that some constraint holds."""

    def measure(self, values: Floats) -> Floats:
        sums = np.bincount(self.cells, self.weights * values, minlength=self.matrix.shape[1])
        return np.asarray(self.matrix @ sums - self.offsets)

    def row_prices(self, multipliers: Floats) -> Floats:
        """What a unit of each row's value adds to the Lagrangian, times the number of rows."""
        return np.asarray(len(self.cells) * (multipliers @ self.matrix)[self.cells] * self.weights)


def rate_constraints(
    train: TrainingRows, notion: str, max_gap: float, decisions: Floats
) -> Constraints:
    """Hold each group's rate near the overall one. `decisions` are the unconstrained model's."""
    cells, weights = outcome_cells(train), sampling_weights(train)
    group_count = len(train.group_names)
    counts = np.bincount(cells, weights, minlength=2 * group_count)
    selected = np.bincount(cells, weights * decisions, minlength=2 * group_count)
    rows, bounds = [np.zeros((0, len(counts)))], [np.zeros(0)]
    adjusted = np.zeros(group_count, dtype=bool)
    for outcomes in _EVENTS[notion]:
        compared = adjustable_groups(train, outcomes if len(outcomes) == 1 else ())
        members = np.kron(np.isin((0, 1), outcomes), np.eye(group_count))[compared]
        if len(members) < 2:
            continue
        adjusted |= compared
        sizes, everyone = members @ counts, members.sum(axis=0)
        scale = np.sqrt(sizes / len(train))
        rows.append(scale[:, None] * (members / sizes[:, None] - everyone / sizes.sum()))
        # Split so that no two groups' bounds add up to more than the largest gap.
        room = 1 - sizes / sizes.sum()
        allowed = max_gap * room / np.sort(room)[-2:].sum()
        effective = effective_sizes(train, decisions, np.isin(train.outcome, outcomes))[compared]
        noise = rate_error(everyone @ selected / sizes.sum(), effective) * np.sqrt(room)
        bounds.append(scale * np.maximum(allowed, noise))
    above, bound = np.vstack(rows), np.concatenate(bounds)
    return Constraints(
        cells,
        weights,
        np.vstack([above, -above]),
        np.zeros(2 * len(bound)),
        np.tile(bound, 2),
        adjusted,
    )


def loss_constraints(train: TrainingRows, max_gap: float, losses: Floats) -> Constraints:
    """Hold each group's mean loss under that of everyone in `losses`, the unconstrained ones."""
    weights, mean = sampling_weights(train), train.design.mean(losses)
    counts = np.bincount(train.groups, weights, len(train.group_names))
    adjusted = adjustable_groups(train)
    members = np.eye(len(counts))[adjusted]
    sizes = members @ counts
    scale = np.sqrt(sizes / len(train))
    noise = np.sqrt(train.design.variance(losses)) / np.sqrt(
        effective_sizes(train, losses)[adjusted]
    )
    return Constraints(
        cells=train.groups,
        weights=weights,
        matrix=(scale / sizes)[:, None] * members,
        offsets=scale * mean,
        bounds=scale * np.maximum(max_gap * mean, noise),
        adjusted=adjusted,
    )
