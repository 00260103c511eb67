"""How firmly the top of a ranking stands when the weights move a little."""

from collections.abc import Mapping

import numpy as np

from forsetiml.schema import Floats, Result

WOBBLE = 0.2
_DRAWS = 2000
_ROUNDING = 1e-12


class Tipping(Result):
    """The smallest change of one weight at which another run draws level with the leader."""

    criterion: str
    weight: float
    run_id: str


class Stability(Result):
    leader_id: str
    wobble: float
    """Each weight was moved by up to this share of itself, independently of the others."""
    top_shares: dict[str, float]
    """By run, the share of those weightings in which it comes first. Runs that tie share one."""
    tied: list[str]
    """The other runs whose score is the leader's."""
    tipping: Tipping | None
    """None where no change of a single weight dislodges the leader."""


def top_rank_stability(values: Mapping[str, Floats], weights: Mapping[str, float]) -> Stability:
    """`values` holds each run's criteria in the order of `weights`, with the leader first."""
    ids, table = list(values), np.array(list(values.values()))
    given = np.array(list(weights.values()))
    factors = np.random.default_rng(0).uniform(1 - WOBBLE, 1 + WOBBLE, (_DRAWS, len(given)))
    scores = (factors * given) @ table.T
    first = scores >= scores.max(axis=1, keepdims=True) - _ROUNDING
    on_top = (first / first.sum(axis=1, keepdims=True)).mean(axis=0)
    # The score is linear in each weight, so a lead is used up at one exact value of it.
    advantages = table[0] - table
    tippings = [
        (abs(moved / weight - 1), Tipping(criterion=name, weight=moved, run_id=run_id))
        for run_id, advantage in zip(ids, advantages, strict=True)
        for (name, weight), part in zip(weights.items(), advantage, strict=True)
        if part and (moved := weight - float(advantage @ given / part)) > _ROUNDING
    ]
    return Stability(
        leader_id=ids[0],
        wobble=WOBBLE,
        top_shares=dict(zip(ids, on_top.tolist(), strict=True)),
        tied=[ids[at] for at in np.flatnonzero(np.abs(advantages @ given) <= _ROUNDING)[1:]],
        tipping=min(tippings, key=lambda pair: pair[0])[1] if tippings else None,
    )
