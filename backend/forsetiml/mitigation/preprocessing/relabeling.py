from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.optimize import brentq

from forsetiml.mitigation.groups import adjustable_groups, members, unadjusted_note
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.preprocessing.base import Prepared, PreProcessor
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import out_of_fold
from forsetiml.schema import Floats

RANKER_FOLDS = 3
LEAST_DOUBT = 1e-9


class Relabeling(PreProcessor):
    """Changes the most doubtful training labels until all groups have the same outcome rate.

    Kamiran and Calders 2012. A group with n rows and rate p_a needs n |p - p_a| labels changed to
    reach the overall rate p. Massaging takes those that a ranker finds likeliest to be wrong.
    The Bayesian variant draws as many in proportion to that probability, and soft labels give
    every such row its chance of being drawn as a fractional label.

    Departures from the paper:

    - The ranker is the chosen learner, scored out of fold.
    - Every group is moved to the overall rate, which for two groups is the paper's number of
      changes.
    - `bayesian` and `soft` are not in the paper. They change as much label mass as massaging does.
    """

    id = "relabeling"
    title = "Relabeling"
    traits = Traits(
        stage="pre",
        exports=True,
        keeps_monotone=True,
        aims={"classification": ("statistical_parity",)},
    )

    variant: Annotated[
        Literal["massaging", "bayesian", "soft"],
        Field(
            title="Variant",
            description="Change the labels nearest the boundary, draw them by the ranker's "
            "probabilities, or change many labels by a fraction.",
        ),
    ] = "massaging"

    def prepare(self, train: TrainingRows) -> Prepared:
        scores = out_of_fold(train, self.core().held_out_scores, self.random_state, RANKER_FOLDS)
        doubt = np.maximum(np.abs(train.outcome - scores), LEAST_DOUBT)
        adjusted = adjustable_groups(train)
        compared = adjusted[train.groups]
        overall = np.average(train.outcome[compared], weights=train.weights[compared])
        random = np.random.default_rng(self.random_state)
        change = np.zeros(len(train))
        for rows in members(train, adjusted).values():
            shortfall = float(train.weights[rows] @ (overall - train.outcome[rows]))
            rows = rows[train.outcome[rows] == (shortfall < 0)]
            rows = rows[np.argsort(-doubt[rows], kind="stable")]
            change[rows] = self._changes(doubt[rows], train.weights[rows], abs(shortfall), random)
        labels = np.abs(train.outcome - change)
        relabeled = self._with_soft_labels(train, labels)
        return Prepared(relabeled, float(change.mean()), chosen=unadjusted_note(train, adjusted))

    def _changes(
        self, doubt: Floats, weights: Floats, needed: float, random: np.random.Generator
    ) -> Floats:
        """How much of each label to change, for rows in falling order of doubt."""
        if self.variant == "massaging":
            return (np.cumsum(weights) - weights / 2 < needed).astype(np.float64)
        if needed >= weights.sum():
            return np.ones(len(doubt))
        scale = brentq(lambda t: weights @ np.minimum(t * doubt, 1) - needed, 0, 2 / LEAST_DOUBT)
        chances = np.minimum(scale * doubt, 1)
        if self.variant == "soft":
            return np.asarray(chances)
        # Systematic sampling gives each row its chance and still draws the needed number.
        passed = np.floor(np.cumsum(np.append(random.random(), chances)))
        return np.asarray(np.diff(passed) > 0, dtype=np.float64)
