from dataclasses import replace

import numpy as np

from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.preprocessing.base import Prepared, PreProcessor
from forsetiml.mitigation.preprocessing.cells import Cells
from forsetiml.mitigation.rows import TrainingRows


class Reweighing(PreProcessor):
    """Weights the training rows so that every group has the same rate of good outcomes.

    Kamiran and Calders 2012. A row of group a and outcome y gets the weight
    P(a) P(y) / P(a, y). A numeric outcome is first cut into five bands of equal size.

    A group that lacks an outcome keeps its total weight, spread over the outcomes that it has.
    """

    id = "reweighing"
    title = "Reweighing"
    traits = Traits(
        stage="pre",
        exports=True,
        keeps_monotone=True,
        aims={"classification": ("statistical_parity",), "regression": ("statistical_parity",)},
    )

    def prepare(self, train: TrainingRows) -> Prepared:
        cells = Cells.count(train)
        weights = train.weights * cells.independence_factors()[train.groups, cells.bins]
        moved = np.abs(weights - train.weights).sum() / (2 * train.weights.sum())
        return Prepared(replace(train, weights=weights), float(moved))

    def _fit(self, train: TrainingRows) -> None:
        super()._fit(train)
        self.weights_ = Cells.count(train).independence_factors()
        """The weight of each [group, outcome] cell; NaN where the cell is empty."""
