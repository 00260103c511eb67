"""The score from which a decision is favorable."""

import numpy as np

from forsetiml.schema import Floats

DEFAULT_CUTOFF = 0.5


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
    values, codes = np.unique(scores, return_inverse=True)
    if not starved or len(values) == 1:
        return DEFAULT_CUTOFF
    rejected = np.cumsum(np.bincount(codes, weights))[:-1] / weights.sum()
    last_rejected = np.abs(rejected - (1 - base_rate)).argmin()
    return float(values[last_rejected : last_rejected + 2].mean())
