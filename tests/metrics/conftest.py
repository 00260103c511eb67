import numpy as np
import pandas as pd
import pytest

from forsetiml.metrics.assess import assess
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair


def _observations(groups, outcome=None, decisions=None, scores=None, strata=None, kind=None):
    columns = [None if c is None else np.array(c, float) for c in (outcome, decisions, scores)]
    return Observations(
        kind or "classification",
        pd.Categorical(list(groups)),
        *columns,
        scores_are_probabilities=scores is not None and 0 <= min(scores) <= max(scores) <= 1,
        strata=None if strata is None else np.array(strata, np.int64),
    )


@pytest.fixture
def rows():
    """Observations from plain lists."""
    return _observations


@pytest.fixture
def counted():
    """Observations from each group's (TP, FP, FN, TN)."""

    def build(**groups):
        sizes = np.ravel(list(groups.values()))
        outcome, decisions = (
            np.repeat(np.tile(cells, len(groups)), sizes) for cells in ([1, 0, 1, 0], [1, 1, 0, 0])
        )
        return _observations(np.repeat(np.repeat(list(groups), 4), sizes), outcome, decisions)

    return build


@pytest.fixture
def selected():
    """Decisions alone, from each group's (selected, rows)."""

    def build(groups):
        names = [name for name, (_, size) in groups.items() for _ in range(size)]
        decisions = [row < hits for hits, size in groups.values() for row in range(size)]
        return _observations(names, decisions=decisions)

    return build


@pytest.fixture
def assessed():
    def run(observations, unprivileged=None, **options):
        return assess(observations, choose_pair(observations, unprivileged), **options)

    return run


@pytest.fixture
def random_rows():
    def build(kind, size=600, groups=3, seed=0):
        rng = np.random.default_rng(seed)
        codes = rng.integers(0, groups, size)
        merit = rng.normal(size=size) + codes / groups
        truth = merit + rng.normal(size=size)
        names, strata = [f"g{code}" for code in codes], rng.integers(0, 3, size)
        if kind == "regression":
            return _observations(names, truth, merit.round(1), strata=strata, kind=kind)
        scores = (1 / (1 + np.exp(-merit))).round(2)
        return _observations(names, truth > 0, scores > 0.5, scores, strata)

    return build
