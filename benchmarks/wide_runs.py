"""Judging a run on a wide table, and group recourse with a postal code among the levers."""

import numpy as np
import pandas as pd

from benchmarks.harness import DATA, publish, timed
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.experiment.running import evaluate_run, fit_pipeline, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, RunSpec
from forsetiml.analyses.individuals import cohort_of
from forsetiml.individual.recourse.groups import compare_groups
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import MutableColumn, RecourseSpec
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles

ROWS = 5000
TREES = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.3}


def _spec(target: str, favorable: str) -> RunSpec:
    roles = Roles(target=target, favorable=[favorable], sensitive=["sex"])
    return RunSpec(experiment=ExperimentSpec(roles=roles, parameters=TREES, cutoff=0.5))


def judging(columns: int) -> float:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS, columns)).round(2)).add_prefix("x")
    merit = frame.iloc[:, :10].sum(axis=1) + random.normal(size=ROWS)
    labels = {"sex": random.choice(["F", "M"], ROWS), "ok": np.where(merit > 0, "yes", "no")}
    table = table_from_frame(pd.concat([frame, pd.DataFrame(labels)], axis=1))
    spec = _spec("ok", "yes")
    split = split_for(table, spec.experiment)
    pipeline = fit_pipeline(table, split, spec)
    return timed(lambda: evaluate_run(split, spec, pipeline, "run", 1.0, None))[1]


def group_recourse() -> float:
    frame = pd.read_csv(DATA / "adult.csv").head(ROWS).drop(columns=["race", "native-country"])
    frame["zip"] = [f"{code:05}" for code in np.random.default_rng(0).integers(1000, size=ROWS)]
    table, spec = table_from_frame(frame), _spec("income", ">50K")
    split = split_for(table, spec.experiment)
    pipeline = fit_pipeline(table, split, spec)
    run = RestoredRun(pipeline, split, Predictions.of(pipeline.decider, split.test), None)
    levers = [MutableColumn(column=name) for name in ("zip", "hours-per-week", "occupation")]
    cohort = cohort_of(table, run, 0)
    return timed(lambda: compare_groups(Planner(cohort, RecourseSpec(mutable=levers))))[1]


if __name__ == "__main__":
    seconds = {f"Judging a run of {width:,} columns": judging(width) for width in (250, 1000)}
    seconds["Recourse by group, with 1,000 postal codes as a lever"] = group_recourse()
    lines = [[work, f"{taken:.1f}"] for work, taken in seconds.items()]
    publish("wide-runs", [f"On {ROWS:,} rows", "CPU seconds"], lines)
