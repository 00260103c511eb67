import subprocess
import sys

import pytest

from forsetiml import mitigation
from forsetiml.analyses.experiment.libraries import load_libraries
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.registry import LEARNERS


@pytest.mark.parametrize("learner", LEARNERS.values())
def test_every_learner_loads_its_libraries_without_being_fitted(learner):
    problem = learner.problems[0]
    decider = Unmitigated(estimator=learner(problem=problem), problem=problem)
    load_libraries(decider)
    assert not hasattr(decider.estimator, "schema_")


@pytest.mark.parametrize(
    "decider", ["Unmitigated(estimator=LEARNERS['mlp']())", "Reweighing(estimator=FairVic())"]
)
def test_a_first_fit_finds_torch_and_its_optimizer_loaded(decider):
    script = f"""
import sys
from forsetiml.analyses.experiment.libraries import load_libraries
from forsetiml.mitigation import FairVic, Reweighing
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.registry import LEARNERS

def loaded():
    return {{name for name in sys.modules if name.split(".")[0] == "torch"}}

assert not loaded()
load_libraries({decider})
before = loaded()
LEARNERS["mlp"]().fit([[row] for row in range(40)], [0, 1] * 20)
assert before and loaded() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_method_can_be_imported_by_its_class_name():
    assert all(getattr(mitigation, method.__name__) is method for method in METHODS.values())
    assert not hasattr(mitigation, "Magic")
