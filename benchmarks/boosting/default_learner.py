"""The default learner beside the fixed trees that it replaced, and beside the linear model."""

from collections.abc import Sequence

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes

import forsetiml
from benchmarks.boosting.cases import ROLES, table_of
from benchmarks.harness import publish, timed
from benchmarks.mitigation.cases import FIXED_TREES
from benchmarks.mitigation.cases import ROLES as MITIGATION_ROLES
from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.libraries import load_libraries
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.running import fit_pipeline, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, RunSpec
from forsetiml.metrics.utility import utility
from forsetiml.schema import Floats
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import Table

_LARGE = 30_000
TABLES = {
    "adult": MITIGATION_ROLES["adult"].model_copy(update={"keep": []}),
    "acs_income": ROLES["acs_income"].model_copy(update={"keep": []}),
    "german": MITIGATION_ROLES["german"].model_copy(update={"keep": []}),
    "compas": MITIGATION_ROLES["compas"].model_copy(update={"keep": []}),
    "law_school": MITIGATION_ROLES["law_school"].model_copy(update={"keep": []}),
    "ricci": Roles(target="Promoted", favorable=["1"], sensitive=["Race"], ignore=["Combine"]),
    "logib": Roles(
        problem="regression",
        target="standardized_salary",
        sensitive=["sex"],
        ignore=["personal_number"],
    ),
    "chicago_wages": Roles(problem="regression", target="ln.real.wage", sensitive=["foreign.born"]),
    "survey": Roles(target="resp2", favorable=["1"], sensitive=["sex"], weight="samp_wgt"),
    "group_probabilities": Roles(target="turnout", favorable=["1"], sensitive=["race"]),
    "lending": Roles(
        target="loan_status",
        favorable=["approved"],
        sensitive=["gender"],
        ignore=["model_score", "model_decision"],
    ),
    # No setting was tuned on these two, which come with scikit-learn.
    "diabetes": Roles(problem="regression", target="target", sensitive=["sex"]),
    "breast_cancer": Roles(target="target", favorable=["1"], sensitive=["half"]),
}


def _table(name: str) -> Table:
    if name == "lending":
        return table_from_frame(forsetiml.fetch(name).frame)
    if name == "diabetes":
        return table_from_frame(load_diabetes(as_frame=True, scaled=False).frame)
    if name == "breast_cancer":  # it has no groups
        rows = load_breast_cancer(as_frame=True).frame
        return table_from_frame(rows.assign(half=rows.index % 2))
    return table_of(name)


def _measured(table: Table, roles: Roles, seed: int) -> Floats:
    """For the default, the fixed trees and the linear model: quality, accuracy and seconds."""
    regresses = roles.problem == "regression"
    spec = ExperimentSpec(roles=roles, seed=seed)
    linear = "linear_regression" if regresses else "logistic_regression"
    split, found = split_for(table, spec), []
    for change in ({}, {"parameters": FIXED_TREES}, {"model": linear}):
        run = RunSpec(experiment=spec.model_copy(update=change))
        load_libraries(build_decider(run))
        pipeline, seconds = timed(lambda run=run: fit_pipeline(table, split, run))  # type: ignore[misc]
        predicted = Predictions.of(pipeline.decider, split.test)
        measures = utility(split.test.observe(predicted.decisions, predicted.scores))
        names = ("r2", "r2") if regresses else ("brier", "accuracy")
        found.append([*(measures[name].value for name in names), seconds])
    return np.array(found, float)


def row(name: str, seeds: Sequence[int] = range(10)) -> list[str]:
    table, roles = _table(name), TABLES[name]
    seeds = seeds[:3] if name == "acs_income" else seeds[:5] if len(table.cells) > _LARGE else seeds
    quality, accuracy, seconds = np.mean([_measured(table, roles, at) for at in seeds], axis=0).T
    regresses = roles.problem == "regression"
    behind = 1 - quality[0] / quality[1:].max() if regresses else quality[0] / quality[1:].min() - 1
    return [
        name.replace("_", " "),
        "R²" if regresses else "Brier",
        *(f"{each:.4f}" for each in quality),
        f"{behind:+.1%}",
        "" if regresses else f"{accuracy[0]:.3f}, {accuracy[1]:.3f}",
        f"{seconds[0]:.2f}, {seconds[1]:.2f}",
    ]


def publish_default_learner() -> None:
    header = ["Table", "Measure", "Default", "Fixed trees", "Linear", "Behind the better"]
    header += ["Accuracy: default, fixed", "Seconds: default, fixed"]
    publish("default-learner", header, map(row, TABLES))
