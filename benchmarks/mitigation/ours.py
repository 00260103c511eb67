"""Our methods with default parameters, fitted as an experiment fits them.

`python -m benchmarks.mitigation.ours [METHOD ...]` runs them ahead of the tables.
"""

import sys

from benchmarks.harness import timed
from benchmarks.mitigation.cache import cached, fitting_code
from benchmarks.mitigation.cases import ROLES, SEEDS, Case, Outcome
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.running import fit_pipeline, mitigated_spec, perform_run
from forsetiml.analyses.experiment.spec import MitigationStep, RunSpec
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.unmitigated import Unmitigated

_MORE_SEEDS = {"quantile_matching": 10}


def methods_for(dataset: str) -> list[str]:
    return [name for name in METHODS if ROLES[dataset].problem in METHODS[name].traits.aims]


def cases_for(dataset: str, method: str) -> list[Case]:
    return [Case(dataset, seed) for seed in range(_MORE_SEEDS.get(method, SEEDS))]


def _baseline(case: Case) -> tuple[Outcome, float | None]:
    """The outcome, and the cutoff that its mitigated runs are given."""

    def compute() -> tuple[Outcome, float | None]:
        done = timed(lambda: perform_run(case.table, RunSpec(experiment=case.spec), "baseline"))[0]
        outcome = Outcome(done.predictions.decisions, done.predictions.scores, done.run.seconds)
        return outcome, mitigated_spec(case.spec, [], done.run).experiment.cutoff

    key = case.fingerprint + fitting_code(Unmitigated.__module__)
    return cached(f"baseline-{case.dataset}-{case.seed}", key, compute)


def baseline(case: Case) -> Outcome:
    return _baseline(case)[0]


def mitigated(case: Case, method: str) -> Outcome:
    def compute() -> Outcome:
        experiment = case.spec.model_copy(update={"cutoff": _baseline(case)[1]})
        spec = RunSpec(experiment=experiment, steps=[MitigationStep(method=method)])
        pipeline, seconds = timed(lambda: fit_pipeline(case.table, case.split, spec))
        predictions = Predictions.of(pipeline.decider, case.split.test)
        return Outcome(predictions.decisions, predictions.scores, seconds)

    key = case.fingerprint + fitting_code(METHODS[method].__module__)
    return cached(f"{method}-{case.dataset}-{case.seed}", key, compute)


if __name__ == "__main__":
    for dataset in ROLES:
        for method in methods_for(dataset):
            if method in (sys.argv[1:] or METHODS):
                for case in cases_for(dataset, method):
                    mitigated(case, method)
