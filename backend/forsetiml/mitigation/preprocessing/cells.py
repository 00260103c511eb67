"""Group and outcome cells: their weight, and their weight if the two were independent."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import outcome_bins
from forsetiml.schema import Floats, Ints


@dataclass(frozen=True)
class Cells:
    bins: Ints
    """Each row's outcome, or its band of a numeric outcome."""
    observed: Floats
    """The weight in each cell, as [group, bin]."""

    @classmethod
    def count(cls, train: TrainingRows) -> Self:
        bins = outcome_bins(train.outcome)
        observed = np.zeros((len(train.group_names), bins.max() + 1))
        np.add.at(observed, (train.groups, bins), train.weights)
        return cls(bins, observed)

    def independence_factors(self) -> Floats:
        """P(bin) / P(bin | group) for each cell, and NaN for an empty one.

        A group that lacks a bin keeps its total weight, spread over the bins that it has.
        """
        overall = np.where(self.observed > 0, self.observed.sum(axis=0), np.nan)
        with np.errstate(invalid="ignore"):
            shares = overall / np.nansum(overall, axis=1, keepdims=True)
            return np.asarray(shares * self.observed.sum(axis=1, keepdims=True) / self.observed)
