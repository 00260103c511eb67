"""A multilayer perceptron."""

from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit, logit

from forsetiml.models.learner import MatrixLearner
from forsetiml.models.linear import Penalty
from forsetiml.models.network import Network
from forsetiml.schema import Floats

HiddenUnits = Annotated[
    int,
    Field(
        ge=4,
        le=1024,
        title="Hidden units",
        description="The width of the first hidden layer. The second is half as wide.",
    ),
]
Epochs = Annotated[
    int,
    Field(ge=1, le=1000, title="Epochs", description="How often training passes over the rows."),
]


class MultilayerPerceptron(MatrixLearner):
    """A neural network with two hidden layers.

    The second hidden layer is half as wide as the first. Training uses Adam on random batches of
    512 rows, with a rate that falls to zero along a cosine. An epoch has at least ten batches, so
    that a small table is not undertrained. Only training needs torch, since a fitted network is a
    list of NumPy arrays.
    """

    id = "mlp"
    title = "Neural network"
    extra = "torch"

    hidden_units: HiddenUnits = 64
    epochs: Epochs = 15
    learning_rate: Annotated[
        float,
        Field(
            gt=0,
            le=0.1,
            title="Learning rate",
            description="The size of the first steps. It falls to zero as training ends.",
        ),
    ] = 0.01
    penalty: Penalty = 10.0

    def _fit_matrix(self, matrix: Floats, outcome: Floats, weights: Floats) -> None:
        from forsetiml.models.training import Trainee

        mean = np.average(outcome, weights=weights)
        start = Network.random(
            [matrix.shape[1], self.hidden_units, self.hidden_units // 2],
            output_bias=float(mean if self.problem == "regression" else logit(mean)),
            seed=self.random_state,
        )
        trainee = Trainee(start, self.problem, matrix, outcome, weights, self.random_state)
        steps = self.epochs * trainee.batches_per_epoch
        self.network_ = trainee.train(
            trainee.plain_gradients, steps, self.learning_rate, self.penalty
        )

    def _score_matrix(self, matrix: Floats) -> Floats:
        outputs = self.network_.outputs(matrix)
        return outputs if self.problem == "regression" else np.asarray(expit(outputs))
