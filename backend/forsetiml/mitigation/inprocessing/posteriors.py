"""The chosen learner's estimate of how likely each outcome and group is, given the features."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.inprocessing.refitting import (
    cross_fitting_splits,
    fit_scorer,
)
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.splitting import cross_fitted
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Ints

# Keeps odds finite where a model is certain.
_LEAST_PROBABILITY = 1e-4


@dataclass(frozen=True)
class Posteriors:
    """P(Y, A | x) as P(Y | x) P(A | Y, x), so that no decision needs the row's own group."""

    outcome_model: Decider
    group_models: list[list[Decider | float]]
    """For each outcome, each compared group's model, or its share where there is one class."""
    compares_everyone: bool
    """Whether the compared groups cover all rows, so that the last needs no model."""

    @classmethod
    def fit(cls, method: Method, train: TrainingRows, groups: Ints) -> Self:
        compares_everyone = len(groups) == len(train.group_names)
        modeled = groups[:-1] if compares_everyone else groups
        parts = [train.take(np.flatnonzero(train.outcome == outcome)) for outcome in (0, 1)]
        return cls(
            fit_scorer(method, train),
            [[_group_model(method, part, group) for group in modeled] for part in parts],
            compares_everyone,
        )

    def table(self, rows: Rows) -> Floats:
        """Rows by outcomes by the compared groups, and last all other groups together."""
        favorable = self.outcome_model.score_rows(rows)
        table = np.zeros((len(rows), 2, len(self.group_models[0]) + 1 + self.compares_everyone))
        for outcome, models in enumerate(self.group_models):
            total = np.zeros(len(rows))
            for place, model in enumerate(models):
                table[:, outcome, place] = (
                    model if isinstance(model, float) else model.score_rows(rows)
                )
                total += table[:, outcome, place]
            table[:, outcome, len(models)] = np.maximum(1 - total, 0)
            share = favorable if outcome else 1 - favorable
            table[:, outcome] *= (share / np.maximum(total, 1))[:, None]
        return table


def fit_posteriors(method: Method, train: TrainingRows, groups: Ints) -> tuple[Posteriors, Floats]:
    """The estimate from all rows, and each row's table from a fit that left it out."""
    report_progress(0.0, f"{method.title}: estimating outcomes and groups")
    unseen = cross_fitted(
        cross_fitting_splits(method, train),
        train,
        lambda kept, held: Posteriors.fit(method, kept, groups).table(held),
    )
    report_progress(0.5, f"{method.title}: fitting on all rows")
    return Posteriors.fit(method, train, groups), unseen


def favorable_probability(table: Floats) -> Floats:
    return np.asarray(np.minimum(table[:, 1].sum(axis=1), 1.0))


def shifted_scores(probability: Floats, thresholds: Floats, cutoff: float) -> Floats:
    """Rescale each row's odds so that its own threshold falls on the one `cutoff`."""
    chance, bar, common = (
        np.clip(value, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
        for value in (probability, thresholds, cutoff)
    )
    favorable, unfavorable = chance * (1 - bar) * common, (1 - chance) * bar * (1 - common)
    scores: Floats = favorable / (favorable + unfavorable)
    # Clipping must not carry a row across the cutoff.
    below = np.minimum(scores, np.nextafter(cutoff, 0))
    return np.asarray(np.where(probability >= thresholds, np.maximum(scores, cutoff), below))


def _group_model(method: Method, rows: TrainingRows, group: int) -> Decider | float:
    member = (rows.groups == group).astype(np.float64)
    if not 0 < member.sum() < len(rows):
        return float(member.sum() / max(len(rows), 1))
    return fit_scorer(method, replace(rows, outcome=member))
