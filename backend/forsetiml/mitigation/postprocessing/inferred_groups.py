"""A guess at each row's group from its features."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.models.encoding import DenseEncoder
from forsetiml.schema import Floats, Ints


@dataclass(frozen=True)
class GroupGuesser:
    """A logistic regression, which is too stiff to remember its training rows' groups."""

    encoder: DenseEncoder
    groups: Ints
    slopes: Floats
    intercepts: Floats

    @classmethod
    def learn(cls, train: TrainingRows) -> Self:
        # Slow to import.
        from sklearn.linear_model import LogisticRegression

        encoder = DenseEncoder().fit(train.features)
        # Without balancing, a minority would hardly ever be guessed.
        model = LogisticRegression(class_weight="balanced", tol=1e-3)
        with warnings.catch_warnings():
            # The thresholds are fitted to the guesses as they are, converged or not.
            warnings.simplefilter("ignore", ConvergenceWarning)
            model.fit(encoder.transform(train.features), train.groups, train.weights)
        return cls(encoder, model.classes_, model.coef_, model.intercept_)

    def __call__(self, rows: Rows) -> Ints:
        odds = self.encoder.transform(rows.inputs) @ self.slopes.T + self.intercepts
        likeliest = odds[:, 0] > 0 if len(self.groups) == 2 else odds.argmax(axis=1)
        return self.groups[np.asarray(likeliest, dtype=np.int64)]
