"""Loading the libraries that a model imports only when it is first fitted.

Loading torch takes longer than most fits and is no cost of the model, and a limit on threads
reaches only the libraries that are loaded already.
"""

from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.inprocessing.fair_boosting import FairBoosting
from forsetiml.mitigation.inprocessing.network_method import NetworkMethod
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.models.learner import Learner
from forsetiml.models.perceptron import MultilayerPerceptron

_BROUGHT = {NetworkMethod: MultilayerPerceptron, FairBoosting: XGBoost}
_fitted_before: set[type[Learner]] = set()


def load_libraries(decider: Decider) -> None:
    link = decider
    while isinstance(link.estimator, Decider):
        link = link.estimator
    brought = (learner for kind, learner in _BROUGHT.items() if isinstance(link, kind))
    learner = next(brought, type(link.estimator))
    if issubclass(learner, Learner) and learner not in _fitted_before:
        learner(problem=decider.problem).fit([[0], [1], [2], [3]], [0, 1, 0, 1])
        _fitted_before.add(learner)
