"""How large a gap measured on validation rows may turn out on new rows.

Two samples stand between the measured gap and the one that will be seen: the validation rows,
which leave the true rates uncertain, and the new rows, which scatter around them. Both are drawn.
"""

import numpy as np

from forsetiml.metrics import confusion
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.grouping import headline_groups
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Floats

_TABLE_DRAWS = 4000
_ROW_DRAWS = 200
_JEFFREYS_PRIOR = 0.5


def gap_bound(
    observed: Observations, notion: str, new_rows: int, confidence: float, seed: int
) -> float | None:
    """What the gap of `new_rows` new rows stays under with this confidence.

    None where it would too often be undefined.
    """
    random = np.random.default_rng(seed)
    of_counts = observed.kind == "classification" and notion in confusion.NOTION_RATES
    gaps = (_from_counts if of_counts else _from_rows)(observed, notion, new_rows, random)
    bound = np.quantile(np.where(np.isnan(gaps), np.inf, gaps), confidence, method="higher")
    return float(bound) if np.isfinite(bound) else None


def _from_counts(
    observed: Observations, notion: str, new_rows: int, random: np.random.Generator
) -> Floats:
    """The posterior predictive distribution of each group's confusion matrix."""
    assert observed.outcome is not None
    assert observed.decisions is not None
    names = [str(name) for name in observed.groups.categories]
    codes = observed.groups.codes.astype(np.int64)
    counts = confusion.tally(codes, len(names), observed.outcome, observed.decisions).reshape(-1, 4)
    sizes = np.rint(counts.sum(axis=1) * new_rows / len(codes)).astype(np.int64)
    compared = headline_groups(names, sizes)
    weights = random.gamma(
        counts[compared] + _JEFFREYS_PRIOR, size=(_TABLE_DRAWS, compared.sum(), 4)
    )
    drawn = random.multinomial(sizes[compared], weights / weights.sum(axis=-1, keepdims=True))
    return confusion.gap(drawn.reshape(_TABLE_DRAWS, -1, 2, 2), notion)


def _from_rows(
    observed: Observations, notion: str, new_rows: int, random: np.random.Generator
) -> Floats:
    """A Bayesian bootstrap of the validation rows, and new rows drawn from it."""
    count = len(observed.groups)
    gaps = []
    for _ in range(_ROW_DRAWS):
        positions = random.choice(count, new_rows, p=random.dirichlet(np.ones(count)))
        gaps.append(notion_gap(observed.take(positions), notion))
    return np.array(gaps, dtype=np.float64)
