"""A single decision tree, and a random forest."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from forsetiml.models.encoding import Coded
from forsetiml.models.learner import MatrixLearner
from forsetiml.schema import Floats

TreeCount = Annotated[
    int, Field(ge=1, le=5000, title="Trees", description="More trees take longer to train.")
]
Depth = Annotated[
    int, Field(ge=1, le=64, title="Tree depth", description="Deeper trees fit finer patterns.")
]
LeafRows = Annotated[
    int,
    Field(
        ge=1,
        le=100_000,
        title="Fewest rows in a leaf",
        description="Higher values keep trees from fitting a few rows.",
    ),
]


# On outcomes of 0 and 1 squared error is half the Gini impurity, and a leaf's mean is its
# probability, so regression trees serve both problems.
class TreeLearner(MatrixLearner):
    exports = True

    @property
    def trees(self) -> list[Any]:
        """The fitted trees, whose mean is the score."""
        raise NotImplementedError

    def contributions(self, rows: Coded) -> Floats:
        """Each step down a tree is credited to the column that was asked about (Saabas 2014)."""
        matrix = self.encoder_.transform(rows).astype(np.float32)
        parts = np.zeros(matrix.shape)
        for tree in self.trees:
            paths, nodes = tree.decision_path(matrix), tree.tree_
            row, means = (
                np.repeat(np.arange(len(rows)), np.diff(paths.indptr)),
                nodes.value[:, 0, 0],
            )
            steps = np.flatnonzero(row[:-1] == row[1:])
            above, below = paths.indices[steps], paths.indices[steps + 1]
            np.add.at(parts, (row[steps], nodes.feature[above]), means[below] - means[above])
        return self._by_column(parts) / len(self.trees)


class DecisionTree(TreeLearner):
    """One tree of yes-or-no questions. Less accurate, but its rules can be read."""

    id = "decision_tree"
    title = "Decision tree"
    keeps_monotone = True

    max_depth: Depth = 8
    min_samples_leaf: LeafRows = 20

    @property
    def trees(self) -> list[Any]:
        return [self.tree_]

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        from sklearn.tree import DecisionTreeRegressor

        self.tree_ = DecisionTreeRegressor(
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            random_state=self.random_state,
            monotonic_cst=self._matrix_signs() if self.monotone else None,
        ).fit(matrix, outcome, sample_weight=weights)

    def _score_matrix(self, matrix: Floats) -> Floats:
        return _within_range(self, self.tree_.predict(matrix))


class RandomForest(TreeLearner):
    """Averages many trees, each grown on a random part of the rows and columns."""

    id = "random_forest"
    title = "Random forest"
    keeps_monotone = True

    n_estimators: TreeCount = 100
    max_depth: Depth = 16
    min_samples_leaf: LeafRows = 10
    max_features: Annotated[
        float,
        Field(
            gt=0,
            le=1,
            title="Share of columns per split",
            description="Lower values make the trees differ more.",
        ),
    ] = 0.3

    @property
    def trees(self) -> list[Any]:
        return list(self.forest_.estimators_)

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        from sklearn.ensemble import RandomForestRegressor

        self.forest_ = RandomForestRegressor(
            n_estimators=self.n_estimators,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            max_features=self.max_features,
            monotonic_cst=self._matrix_signs() if self.monotone else None,
            random_state=self.random_state,
        ).fit(matrix, outcome, sample_weight=weights)
        # Scoring needs no row's weight, and reweighing makes it tell the group and the outcome.
        vars(self.forest_).pop("_sample_weight", None)

    def _score_matrix(self, matrix: Floats) -> Floats:
        return _within_range(self, self.forest_.predict(matrix))


def _within_range(learner: MatrixLearner, means: Floats) -> Floats:
    """Rounding can carry a weighted mean of ones just past 1."""
    return means if learner.problem == "regression" else np.clip(means, 0, 1)
