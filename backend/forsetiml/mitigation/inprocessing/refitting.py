"""Fitting the chosen learner many times, and scoring rows that a fit did not see."""

import numpy as np

from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import covering_splits
from forsetiml.schema import Floats, Ints

# From here on half of the rows give nearly the model that all of them give.
TWO_FOLDS_FROM = 10_000
_LEAST_PROBABILITY = 1e-6


def fit_scorer(method: Method, train: TrainingRows) -> Decider:
    """The method's learner, without the second fit that choosing a cutoff would take."""
    scorer: Decider = method.core().set_params(cutoff=DEFAULT_CUTOFF).fit_rows(train)
    return scorer


def cross_fitting_splits(method: Method, train: TrainingRows) -> list[tuple[Ints, Ints]]:
    return covering_splits(train, method.random_state, 2 if len(train) >= TWO_FOLDS_FROM else 3)


def log_losses(scores: Floats, outcome: Floats) -> Floats:
    return -np.log(np.maximum(np.where(outcome == 1, scores, 1 - scores), _LEAST_PROBABILITY))
