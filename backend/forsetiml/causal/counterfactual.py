"""Counterfactual fairness (Kusner et al. 2017): how much changes for a row in the other group."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from forsetiml.causal.layout import Layout, recorded_outcome
from forsetiml.causal.precision import critical_t, effective_n, group_sizes, variance_of_mean
from forsetiml.causal.regression import Encoder, Regression
from forsetiml.causal.sample import Sample
from forsetiml.causal.structural import StructuralModel
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.problems import design_of
from forsetiml.schema import Floats, Ints
from forsetiml.tables.one_hot import one_hot_sets
from forsetiml.tables.roles.problem import Problem

Decide = Callable[[pd.DataFrame, np.ndarray, Ints], Floats]
"""Decides rows in the given groups. The positions say which of the problem's rows they were, so
that a randomized method can hold each one's draw fixed."""

_REFITS = 6
_MOST_FITTED_ROWS = 12_000
_MOST_JUDGED_ROWS = 2_500


def counterfactual_change(
    problem: Problem,
    layout: Layout,
    fitted: Sample,
    judged: Sample,
    pair: GroupPair,
    covariates: list[str],
    decide: Decide | None,
    seed: int,
) -> Estimate:
    """The share of `judged` rows whose decision flips; for regression the mean absolute change.

    A recorded outcome cannot be decided again, so it takes the change in a fitted probability: the
    fewest flips that agree with it. The interval adds the spread of refits on random halves of
    the people, which is that of a fit on all of them, to the sampling error.
    """
    random = np.random.default_rng(seed)
    judged = judged.take(random.permutation(len(judged))[:_MOST_JUDGED_ROWS])
    rows, design = judged.positions, design_of(problem)
    actual = problem.columns.iloc[rows].reset_index(drop=True)
    own = np.asarray(problem.groups[rows], dtype=object)
    other = np.where(own == pair.unprivileged, pair.privileged, pair.unprivileged)
    one_hot = one_hot_sets(problem)

    def changes(training: Ints) -> Floats:
        frame, groups = problem.columns.iloc[training], problem.groups[training]
        model = StructuralModel(
            frame, groups, layout, covariates, seed, design.take(training), one_hot
        )
        moved = model.counterfactual(actual, own, other, np.arange(len(rows)))
        output = decide or _outcome_model(problem, training, model, pair)
        return np.abs(output(moved, other, rows) - output(actual, own, rows))

    # A small group keeps its rows where a large one is thinned.
    sides = [
        random.permutation(fitted.positions[side])[: _MOST_FITTED_ROWS // 2]
        for side in (fitted.unprivileged, fitted.privileged)
    ]
    training, strata = np.concatenate(sides), np.repeat([0, 1], [len(side) for side in sides])
    changed = changes(training)
    value = judged.design.mean(changed)
    halves = (design.take(training).split(strata, 0.5, seed + turn) for turn in range(_REFITS))
    # Noise in the mechanisms only ever adds change, so deviations are taken from the full fit.
    deviations = np.array([judged.design.mean(changes(training[half])) - value for half in halves])
    refit_variance = np.mean(deviations**2)
    # Half the people add √2 times as much, which tells how much of the value may be noise.
    from_noise = max(float(deviations.mean()), 0) / (math.sqrt(2) - 1)
    sizes = group_sizes(fitted.design, fitted.unprivileged, fitted.outcome)
    margin = np.hypot(
        stats.t.isf(pair.tail, _REFITS) * np.sqrt(refit_variance),
        critical_t(pair.tail, sizes) * np.sqrt(variance_of_mean(judged.design, changed)),
    )
    low = max(value - from_noise - margin, 0)
    if not fitted.binary:
        return Estimate(value=value, low=low, high=value + margin)
    # No flip among n rows still leaves room for a share of about 3 / n.
    high = min(value + max(margin, 3 / effective_n(judged.design, changed)), 1)
    return Estimate(value=value, low=low, high=high)


def _outcome_model(
    problem: Problem, training: Ints, model: StructuralModel, pair: GroupPair
) -> Decide:
    def inputs(rows: pd.DataFrame, groups: np.ndarray) -> pd.DataFrame:
        read = rows[[*model.covariates, *model.mediators]].copy()
        read[model.layout.sensitive[0]] = (groups == pair.unprivileged) * 1.0
        return read

    seen = inputs(problem.columns.iloc[training], np.asarray(problem.groups[training]))
    encoder = Encoder(seen)
    outcome = recorded_outcome(problem)[1][training]
    binary, design = problem.roles.problem == "classification", design_of(problem).take(training)
    regression = Regression(encoder(seen), outcome, binary, design)
    return lambda rows, groups, _: regression(encoder(inputs(rows, groups)))
