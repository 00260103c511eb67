"""Finding the cheapest thresholds whose rates stay within a gap."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from forsetiml.schema import Floats, Ints

NARROWEST_WINDOW = 0.001
WIDENING = 1.25
# How finely a window is moved, in steps per width, for notions of one and of two rates.
WINDOW_STEPS = {1: 20, 2: 4}
MOST_ROUNDS = 10


@dataclass(frozen=True)
class Options:
    """What each of one group's thresholds would give."""

    rates: Floats
    """As [threshold, compared rate]."""
    costs: Floats
    selected: Floats
    resolution: float
    """What one row changes a rate by; no narrower window can be asked of this group."""


def best_in_window(
    groups: list[Options], max_gap: float, acceptable: Callable[[Floats], np.ndarray]
) -> tuple[Ints, float] | None:
    """Each group's threshold, and the gap that was met: `max_gap`, or a wider one if need be.

    Rates within a gap share a window of that width. Once the window is placed, each group picks
    its cheapest threshold inside it on its own, so the search is linear in the groups.
    """
    width = max(max_gap, NARROWEST_WINDOW)
    while width < 2:
        centers = _centers(min(groups, key=lambda group: group.resolution), width)
        picks = np.empty((len(centers), 0), dtype=np.int64)
        for group in groups:
            reach = max(width, group.resolution) / 2
            inside = np.abs(group.rates.T[:, None] - centers.T[:, :, None]).max(axis=0) <= reach
            picks = np.column_stack([picks, np.where(inside, group.costs, np.inf).argmin(axis=1)])
            centers, picks = centers[inside.any(axis=1)], picks[inside.any(axis=1)]
        costs = np.sum([g.costs[at] for g, at in zip(groups, picks.T, strict=True)], axis=0)
        selected = np.sum([g.selected[at] for g, at in zip(groups, picks.T, strict=True)], axis=0)
        fine = acceptable(selected)
        if fine.any():
            return picks[fine][costs[fine].argmin()], min(width, 1.0)
        width *= WIDENING
    return None


def _centers(reference: Options, width: float) -> Floats:
    """The places on a grid where a window holds one of the reference group's thresholds."""
    parts = reference.rates.shape[1]
    steps = WINDOW_STEPS[parts]
    defined = reference.rates[~np.isnan(reference.rates).any(axis=1)]
    offsets = np.array(list(product(range(-steps // 2, steps // 2 + 1), repeat=parts)))
    places = (defined * steps / width).round()[:, None] + offsets
    return np.asarray(np.unique(places.reshape(-1, parts), axis=0) * width / steps)


def best_by_descent(counts: Floats, start: int, penalty: Callable[[Floats], Floats]) -> Ints:
    """One threshold for each class of rows, where the classes cut across the compared groups.

    `counts` is [class, threshold, group, outcome, decision]. The largest class and one other move
    together in turn, which is exhaustive for two classes and a local search for more.
    """
    picks = np.full(len(counts), start)
    largest = int(counts[:, 0].sum(axis=(1, 2, 3)).argmax())
    for _ in range(MOST_ROUNDS):
        before = picks.copy()
        for other in sorted(set(range(len(counts))) - {largest}):
            fixed = np.delete(counts[np.arange(len(counts)), picks], [largest, other], axis=0)
            penalties = penalty(fixed.sum(axis=0) + counts[largest][:, None] + counts[other])
            if penalties.min() < penalties[picks[largest], picks[other]]:
                picks[[largest, other]] = np.unravel_index(penalties.argmin(), penalties.shape)
        if (picks == before).all():
            break
    return picks
