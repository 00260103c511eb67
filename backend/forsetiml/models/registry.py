"""The learners by id."""

from forsetiml.errors import InputError
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.learner import Learner
from forsetiml.models.linear import LinearRegression, LogisticRegression
from forsetiml.models.perceptron import MultilayerPerceptron
from forsetiml.models.support_vectors import SupportVectorMachine
from forsetiml.models.trees import DecisionTree, RandomForest
from forsetiml.schema import ProblemKind

LEARNERS: dict[str, type[Learner]] = {
    learner.id: learner
    for learner in (
        XGBoost,
        LogisticRegression,
        LinearRegression,
        RandomForest,
        DecisionTree,
        SupportVectorMachine,
        MultilayerPerceptron,
    )
}


def find_learner(learner_id: str, problem: ProblemKind) -> type[Learner]:
    fitting = [name for name, learner in LEARNERS.items() if problem in learner.problems]
    if learner_id not in fitting:
        raise InputError(
            f"There is no {problem} model {learner_id!r}. Choose from: {', '.join(fitting)}.",
            field="model",
        )
    return LEARNERS[learner_id]
