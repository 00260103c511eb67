"""Taking from successful states every change that they do not need."""

import numpy as np

from forsetiml.individual.recourse.states import States, firsts, spread
from forsetiml.individual.recourse.trials import Trials
from forsetiml.schema import Floats, Ints

_PASSES = 3
_PROBES = 8


def trim(trials: Trials, states: States) -> States:
    space, values = trials.space, states.values.copy()
    open_ = np.arange(len(states))
    for _ in range(_PASSES):
        rows, before = states.rows[open_], values[open_]
        origins, after = space.origins[rows], _without_needless(trials, rows, before)
        sizes = np.abs(after - origins) * space.per_unit
        largest_first, counts = np.argsort(-sizes, kind="stable"), np.count_nonzero(sizes, axis=1)
        for rank in range(counts.max(initial=0)):
            at = np.flatnonzero(counts > rank)
            after[at] = _shortened(trials, rows[at], after[at], largest_first[at, rank])
        values[open_] = after
        open_ = open_[(after != before).any(axis=1) & ((after != origins).sum(axis=1) > 1)]
        if not len(open_):
            break
    return space.states(states.rows, values)


def _without_needless(trials: Trials, rows: Ints, values: Floats) -> Floats:
    """Puts back one lever at a time, and first the one that saves most."""
    values, origins = values.copy(), trials.space.origins[rows]
    open_ = np.arange(len(rows))
    while True:
        moved = values[open_] != origins[open_]
        at, lever = np.nonzero(moved & (moved.sum(axis=1) > 1)[:, None])
        parent = open_[at]
        if not len(parent) or trials.out_of_time(rows[parent]):
            return values
        fewer = values[parent]
        fewer[np.arange(len(parent)), lever] = origins[parent, lever]
        _, success = trials.judge(rows[parent], fewer)
        parent, fewer = parent[success], fewer[success]
        order = np.lexsort((trials.space.efforts(rows[parent], fewer), parent))
        best = order[firsts(parent[order])]
        open_ = parent[best]
        values[open_] = fewer[best]


def _shortened(trials: Trials, rows: Ints, values: Floats, levers: Ints) -> Floats:
    """In each state, one number moved back toward the row's own, as far as success allows."""
    values, open_ = values.copy(), np.arange(len(rows))
    ends = zip(trials.space.origins[rows, levers], values[open_, levers], strict=True)
    steps = [trials.space.levers[at].between(*each) for at, each in zip(levers, ends, strict=True)]
    starts, lengths = np.zeros_like(open_), np.array(list(map(len, steps)))
    while len(open_ := open_[lengths[open_] > 0]) and not trials.out_of_time(rows[open_]):
        counts = np.minimum(lengths[open_], _PROBES)
        at, place = spread(counts)
        parent = open_[at]
        probes = starts[parent] + place * (lengths[parent] - 1) // np.maximum(counts - 1, 1)[at]
        shorter = values[parent]
        shorter[np.arange(len(at)), levers[parent]] = [
            steps[state][step] for state, step in zip(parent.tolist(), probes.tolist(), strict=True)
        ]
        passed = np.flatnonzero(trials.judge(rows[parent], shorter)[1])
        first = passed[firsts(parent[passed])]
        open_ = parent[first]
        values[open_] = shorter[first]
        starts[open_] = probes[first - 1] + 1
        lengths[open_] = np.where(place[first] > 0, probes[first] - starts[open_], 0)
    return values
