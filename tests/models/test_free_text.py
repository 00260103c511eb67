"""A kept column with a text for each row must never be encoded as rows times texts."""

import tracemalloc
from functools import partial

import numpy as np
import pytest

from forsetiml.analyses.audit.run import run_audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.causal.workflow import CAUSAL, CausalRequest
from forsetiml.analyses.in_process import InProcess
from forsetiml.causal.spec import CausalSpec
from forsetiml.individual.counterfactuals import CausalKnowledge, Counterfactuals
from forsetiml.individual.people_map import draw_map
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS
from tests.individual.cohorts import cohort, workers
from tests.mitigation.planted import applicants, build, fit, small_learner

ROWS = 4_000
NOTES = [f"remark number {row}" for row in range(ROWS)]
QUICK = {"hidden_units": 4, "epochs": 1, "n_estimators": 2, "rounds": 10, "max_iterations": 10}


def assert_lean(work):
    tracemalloc.start()
    try:
        work()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < ROWS * ROWS * np.float32().nbytes


def quick(kind):
    return {name: value for name, value in QUICK.items() if hasattr(kind, name)}


@pytest.fixture(scope="module")
def noted():
    import torch.optim  # imported under the trace, it would count

    torch.optim.Adam([torch.zeros(1)])
    return applicants(ROWS, seed=0).with_columns(note=NOTES)


@pytest.mark.parametrize(
    "name", [name for name, learner in LEARNERS.items() if "classification" in learner.problems]
)
def test_learners(noted, name):
    assert_lean(partial(fit, build(estimator=LEARNERS[name](**quick(LEARNERS[name]))), noted))


@pytest.mark.parametrize(
    "name", [name for name, method in METHODS.items() if method.traits.stage != "post"]
)
def test_methods_that_read_the_features(noted, name):
    learner = small_learner().set_params(n_estimators=2)
    assert_lean(
        partial(fit, build(METHODS[name], estimator=learner, **quick(METHODS[name])), noted)
    )


def test_analyses():
    people = cohort(small_learner(), frame=workers(ROWS).assign(note=NOTES), keep=["note"])
    roles = people.problem.roles.model_copy(update={"legitimate": ["note"]})
    assert_lean(lambda: run_audit(people.table, AuditSpec(roles=roles)))
    asked = CausalRequest(roles=people.problem.roles, spec=CausalSpec())
    assert_lean(lambda: InProcess(CAUSAL, people.table, CAUSAL.plan(people.table, asked)).finish())
    assert_lean(lambda: draw_map(people, 30))
    assert_lean(Counterfactuals(people, CausalKnowledge(static=[])).flip_shares)
