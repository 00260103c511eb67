"""How large a gap measured on validation rows may turn out on new rows.

Two samples stand between the measured gap and the one that will be seen: the validation rows,
which leave the true rates uncertain, and the new rows, which scatter around them. Both are drawn.
"""

import numpy as np

from forsetiml.metrics.comparison import LevelComparison
from forsetiml.metrics.confusion import largest_gap
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.grouping import headline_groups
from forsetiml.metrics.intervals import divide
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.samples import Proportions
from forsetiml.metrics.verdict import point_gap
from forsetiml.schema import Floats

_RATE_DRAWS = 4000
_ROW_DRAWS = 200
_JEFFREYS_PRIOR = 0.5


def gap_bound(
    observed: Observations,
    notion: str,
    new_rows: int,
    confidence: float,
    seed: int,
    on_ratio: bool = False,
) -> float | None:
    """What the gap of `new_rows` new rows stays under with this confidence.

    `on_ratio`, for rates, bounds what the lowest over the highest lacks of 1. None where it would
    too often be undefined.
    """
    random, grouped = np.random.default_rng(seed), GroupedRows(observed)
    parts_of, share = NOTIONS[observed.kind][notion], new_rows / grouped.sizes.sum()
    compared = headline_groups(grouped.names, np.rint(grouped.sizes * share))
    if compared.sum() < 2:
        return None
    samples = [part.sample for part in parts_of(grouped) if isinstance(part, LevelComparison)]
    if rates := [sample for sample in samples if isinstance(sample, Proportions)]:
        drawn = np.array([_new_rates(each, share, random)[:, compared] for each in rates])
        scale = np.fmax.reduce(drawn, axis=-1) if on_ratio else 1
        gaps = divide(largest_gap(drawn), scale).max(axis=0)
    else:
        # A replicate of this size is as noisy as the two samples together.
        replicates = (observed.resample(random, share / (1 + share)) for _ in range(_ROW_DRAWS))
        gaps = np.array([point_gap(parts_of(GroupedRows(each)), compared) for each in replicates])
    bound = np.quantile(np.where(np.isnan(gaps), np.inf, gaps), confidence, method="higher")
    return float(bound) if np.isfinite(bound) else None


def _new_rates(rates: Proportions, share: float, random: np.random.Generator) -> Floats:
    """Each group's posterior predictive distribution, on the effective sizes of its interval."""
    shape = _RATE_DRAWS, len(rates.totals)
    hits, misses = rates.successes, rates.totals - rates.successes
    true = random.beta(hits + _JEFFREYS_PRIOR, misses + _JEFFREYS_PRIOR, shape)
    rows = random.poisson(rates.totals * share, shape)
    return divide(random.binomial(rows, true), rows)
