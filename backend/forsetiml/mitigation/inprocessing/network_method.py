"""What the network methods share: a plain network, trained on at a chosen strength."""

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from forsetiml.mitigation.inprocessing.inprocessor import InProcessor
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.tuning import MaxGap, tune
from forsetiml.models.linear import Penalty
from forsetiml.models.perceptron import Epochs, HiddenUnits, MultilayerPerceptron
from forsetiml.schema import Floats

if TYPE_CHECKING:
    from forsetiml.models.training import Batch, Trainee

# The second stage only adjusts a trained network, so more rows do not need more steps.
_MOST_BATCHES_PER_EPOCH = 25

Retrain = Callable[[float], MultilayerPerceptron]


class NetworkMethod(InProcessor):
    """Brings its own network. A subclass says how its second stage of training differs."""

    extra = "torch"
    learns_labels: ClassVar[bool] = True
    """False where the second stage imitates the plain network, and so cannot overfit."""

    hidden_units: HiddenUnits = 64
    epochs: Epochs = 10
    penalty: Penalty = 10.0

    def score_rows(self, rows: Rows) -> Floats:
        return self.learner_.predict_score(rows.inputs)

    def _gradients(
        self, trainee: "Trainee", train: TrainingRows, strength: float
    ) -> Callable[["Batch"], None]:
        raise NotImplementedError

    def _retraining(self, train: TrainingRows) -> Retrain:
        """Fit the plain network once, for any number of second stages. Strength 0 has none."""
        from forsetiml.models.training import Trainee

        plain = MultilayerPerceptron(
            problem=self.problem,
            random_state=self.random_state,
            hidden_units=self.hidden_units,
            epochs=self.epochs,
            penalty=self.penalty,
        ).fit(train.features, train.outcome, train.weights)
        if plain.constant_ is not None:
            return lambda _: plain
        matrix = plain.encoder_.transform(train.features)
        outcome = plain.outcome_scale_.apply(train.outcome)

        def retrain(strength: float) -> MultilayerPerceptron:
            learner = copy.copy(plain)
            if strength > 0:
                trainee = Trainee(
                    plain.network_, self.problem, matrix, outcome, train.weights, self.random_state
                )
                gradients = self._gradients(trainee, train, strength)
                steps = self.epochs * min(trainee.batches_per_epoch, _MOST_BATCHES_PER_EPOCH)
                penalty = self.penalty if self.learns_labels else 0.0
                learner.network_ = trainee.train(gradients, steps, plain.learning_rate, penalty)
            return learner

        return retrain

    def _fit_final(self, train: TrainingRows, strength: float, cutoff: float | None) -> None:
        self.learner_ = self._retraining(train)(strength)
        self.cutoff_ = cutoff


class GapNetworkMethod(NetworkMethod):
    """A network method whose strength is chosen by the gap that it leaves."""

    strengths: ClassVar[tuple[float, ...]]

    strength: Annotated[
        float | None,
        Field(
            ge=0,
            le=1000,
            title="Strength",
            description="The weight of fairness against accuracy. "
            "Empty chooses it on validation rows.",
        ),
    ] = None
    max_gap: MaxGap = None

    def _fit(self, train: TrainingRows) -> None:
        stages: dict[int, Retrain] = {}

        def fit_and_score(strength: float, kept: TrainingRows, held: TrainingRows) -> Floats:
            if id(kept) not in stages:
                stages[id(kept)] = self._retraining(kept)
            return stages[id(kept)](strength).predict_score(held.features)

        strengths = (0.0, *self.strengths) if self.strength is None else (self.strength,)
        strength, trial = tune(
            self, train, strengths, fit_and_score, self.max_gap, weakest_first=True
        )
        self._fit_final(train, strength, trial.cutoff)
        self.chosen_["strength"] = strength
