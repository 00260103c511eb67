"""The score from which a decision is favorable."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from forsetiml.schema import Floats

DEFAULT_CUTOFF = 0.5
_LEAST_PROBABILITY = 1e-12


def choose_cutoff(scores: Floats, outcome: Floats, weights: Floats) -> float:
    """0.5, unless the rarer outcome then gets under half its share: then match the base rate.

    At 0.5 a model of a 2% outcome gives nearly everyone one decision and looks perfectly even.
    Pass scores of rows that the model was not fitted on.
    """
    base_rate = np.average(outcome, weights=weights)
    selection_rate = np.average(scores >= DEFAULT_CUTOFF, weights=weights)
    if base_rate <= 0.5:
        starved = selection_rate < base_rate / 2
    else:
        starved = 1 - selection_rate < (1 - base_rate) / 2
    if not starved or np.ptp(scores) == 0:
        return DEFAULT_CUTOFF
    return cutoff_approving(scores, weights, float(base_rate))


def cutoff_approving(scores: Floats, weights: Floats, share: float) -> float:
    """Midway between two scores, where the share that passes is as near as ties allow."""
    values, codes = np.unique(scores, return_inverse=True)
    if len(values) == 1:
        return float(values[0])
    rejected = np.cumsum(np.bincount(codes, weights))[:-1] / weights.sum()
    last_rejected = np.abs(rejected - (1 - share)).argmin()
    return float(values[last_rejected : last_rejected + 2].mean())


def log_odds(chances: ArrayLike) -> Floats:
    """Finite also at 0 and 1."""
    return np.asarray(logit(np.clip(chances, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)))


def shifted(cutoff: float, by_log_odds: float) -> float:
    return float(expit(log_odds(cutoff) + by_log_odds))
