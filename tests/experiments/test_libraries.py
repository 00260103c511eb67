import pytest

from forsetiml import mitigation
from forsetiml.experiments.libraries import load_libraries
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.registry import LEARNERS


@pytest.mark.parametrize("learner", LEARNERS.values())
def test_every_learner_loads_its_libraries_without_being_fitted(learner):
    problem = learner.problems[0]
    decider = Unmitigated(estimator=learner(problem=problem), problem=problem)
    load_libraries(decider)
    assert not hasattr(decider.estimator, "schema_")


def test_every_method_can_be_imported_by_its_class_name():
    assert all(getattr(mitigation, method.__name__) is method for method in METHODS.values())
    assert not hasattr(mitigation, "Magic")
